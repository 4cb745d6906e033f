#ifndef COPSE_EXPLAIN_IMPORTANCE_H_
#define COPSE_EXPLAIN_IMPORTANCE_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "grow/settings.h"
#include "tree/tree.h"

namespace copse {

// Each column's share of the impurity that the trees remove. Given `weights`,
// every tree's credits are first scaled to sum to its weight. All zeros if no
// tree removes any. Unless `normalize`, credits are not scaled to shares, and
// with `weights` are for one unit of a tree's rows.
std::vector<double> impurity_importance(View<TreeView> trees,
                                        View<double> weights, size_t columns,
                                        size_t outputs, Criterion criterion,
                                        bool normalize, Context& context);

// Whether any tree splits on each column.
std::vector<bool> columns_in_use(View<TreeView> trees, size_t columns);

}  // namespace copse

#endif  // COPSE_EXPLAIN_IMPORTANCE_H_
