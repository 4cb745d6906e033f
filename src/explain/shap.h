#ifndef COPSE_EXPLAIN_SHAP_H_
#define COPSE_EXPLAIN_SHAP_H_

#include "base/context.h"
#include "base/span.h"
#include "data/table.h"
#include "explain/shap_tree.h"
#include "tree/tree.h"

namespace copse {

// Arrays as R has them, with the first index running fastest. They start at 0.
struct ShapValues {
  // How many columns have values. These are the sources of the table's.
  size_t columns;
  // By quantity.
  Span<double> baseline;
  // By row, column and quantity.
  Span<double> values;
  // By row, column, column and quantity, with no diagonal. Or empty.
  Span<double> pairs;
};

// Adds the exact Shapley values of the sum of the trees, each times its factor.
// At a split on an unknown column, a row is divided as the training weight was.
// The table's columns with the same source are known or unknown together.
void add_shap_values(View<TreeView> trees, View<double> factors,
                     const LeafMix& mix, const Table& table,
                     View<int32_t> sources, const ShapValues& shap,
                     Context& context);

}  // namespace copse

#endif  // COPSE_EXPLAIN_SHAP_H_
