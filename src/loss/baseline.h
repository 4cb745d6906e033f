#ifndef COPSE_LOSS_BASELINE_H_
#define COPSE_LOSS_BASELINE_H_

#include <vector>

#include "base/context.h"
#include "data/response.h"

namespace copse {

// What turns one score into a survival curve. From knot j on, a row has
// x = exp(logs[j] + factor * score), which is its cumulative hazard or, if
// `as_odds`, the odds that it has had its event.
struct Baseline {
  bool as_odds = false;
  std::vector<double> logs;
  double factor = 1;
};

// That of Cox's model or, if `as_odds`, of the log-logistic one.
Baseline fit_baseline(const Response& response, View<double> scores,
                      bool as_odds, bool avx2);

// Writes a column of restricted mean times, and then one of survival after each
// of the `counts` of knots. `lengths` has the time before the first knot, and
// from each to the next or to the horizon.
void write_curves(const Baseline& baseline, View<double> lengths,
                  View<int32_t> counts, View<double> scores,
                  Span<double> curves, Context& context);

}  // namespace copse

#endif  // COPSE_LOSS_BASELINE_H_
