#ifndef COPSE_PREDICT_SUM_H_
#define COPSE_PREDICT_SUM_H_

#include <cstddef>

#include "base/context.h"
#include "base/span.h"
#include "data/table.h"
#include "predict/leaf_reading.h"
#include "tree/tree.h"

namespace copse {

// Trees whose leaves are added up, as in boosting.
struct TreeSum {
  View<TreeView> trees;
  size_t outputs = 1;
  LeafReading reading = LeafReading::kAsIs;
  // A factor for each tree, or empty.
  View<double> factors = {};
};

// Adds the trees to `sums`, which has a column for each output.
void add_trees(const TreeSum& ensemble, const Table& table, Span<double> sums,
               Context& context);

}  // namespace copse

#endif  // COPSE_PREDICT_SUM_H_
