#ifndef COPSE_PREDICT_AVERAGE_H_
#define COPSE_PREDICT_AVERAGE_H_

#include <cstddef>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/row_mask.h"
#include "data/table.h"
#include "tree/bag.h"
#include "tree/tree.h"

namespace copse {

// Writes the mean of the trees' leaves to `means`, a column for each output.
// Unless the mask is empty, a row gets the mean of the trees that mark it, or
// NaN if none does.
void average_trees(View<TreeView> trees, const Table& table,
                   const RowMask& mask, size_t outputs, Span<double> means,
                   Context& context);

// The same, and also returns the mean squared error (for classes, the Brier
// score) after each tree, over the rows that have a prediction by then.
std::vector<double> average_trees_with_curve(
    View<TreeView> trees, const Table& table, const RowMask& mask,
    const Response& response, Span<double> means, Context& context);

}  // namespace copse

#endif  // COPSE_PREDICT_AVERAGE_H_
