#ifndef COPSE_PREDICT_QUANTILES_H_
#define COPSE_PREDICT_QUANTILES_H_

#include <cstdint>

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

// For each row of `predictions`, which has a column for each member: the median
// by the weights `alphas` of the first so many, for each of the ascending
// `counts`. `medians` has a column for each count.
void weighted_medians(View<double> predictions, View<double> alphas,
                      View<int32_t> counts, Span<double> medians,
                      Context& context);

}  // namespace copse

#endif  // COPSE_PREDICT_QUANTILES_H_
