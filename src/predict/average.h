#ifndef COPSE_PREDICT_AVERAGE_H_
#define COPSE_PREDICT_AVERAGE_H_

#include <cstddef>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/response.h"
#include "data/row_mask.h"
#include "data/table.h"
#include "predict/leaf_reading.h"
#include "tree/tree.h"

namespace copse {

// Trees whose leaves are averaged.
struct TreeAverage {
  View<TreeView> trees;
  size_t outputs = 1;
  LeafReading reading = LeafReading::kAsIs;
  // Unless this is empty, a row gets the mean of the trees that mark it, or NaN
  // if none does.
  RowMask mask;
};

// Where to write the means of the first `trees`, a column for each output.
struct Stage {
  size_t trees;
  Span<double> means;
};

// Fills the stages, which ascend to all the trees, in one pass.
void average_trees(const TreeAverage& average, const Table& table,
                   View<Stage> stages, Context& context);

// Writes the means of all the trees, and returns the mean squared error (for
// classes, the Brier score) after each, over the rows that have a mean by then.
std::vector<double> average_trees_with_curve(const TreeAverage& average,
                                             const Table& table,
                                             const Response& response,
                                             Span<double> means,
                                             Context& context);

}  // namespace copse

#endif  // COPSE_PREDICT_AVERAGE_H_
