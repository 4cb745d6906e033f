#ifndef COPSE_PREDICT_QUANTILES_H_
#define COPSE_PREDICT_QUANTILES_H_

#include "base/context.h"
#include "base/span.h"
#include "data/table.h"
#include "tree/tree.h"

namespace copse {

// Writes a column for each of the `shares`: that quantile of the draws in the
// leaves that each row reaches.
void quantiles_of_draws(View<TreeView> trees, const Table& table,
                        View<double> shares, Span<double> quantiles,
                        Context& context);

}  // namespace copse

#endif  // COPSE_PREDICT_QUANTILES_H_
