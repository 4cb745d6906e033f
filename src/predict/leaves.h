#ifndef COPSE_PREDICT_LEAVES_H_
#define COPSE_PREDICT_LEAVES_H_

#include "base/context.h"
#include "data/table.h"
#include "tree/tree.h"

namespace copse {

// Writes a column for each tree: the leaf that each row reaches, counted from 1
// through all the trees.
void find_all_leaves(View<TreeView> trees, const Table& table,
                     Span<int32_t> leaves, Context& context);

// For each row of such `leaves`, writes the k other rows that share most of
// them, counted from 1, and how many they share. Both have k cells for each
// row, which stay 0 if too few rows share any.
void find_nearest_by_leaves(View<int32_t> leaves, size_t rows,
                            Span<int32_t> nearest, Span<int32_t> shared,
                            Context& context);

}  // namespace copse

#endif  // COPSE_PREDICT_LEAVES_H_
