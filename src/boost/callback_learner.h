#ifndef COPSE_BOOST_CALLBACK_LEARNER_H_
#define COPSE_BOOST_CALLBACK_LEARNER_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "boost/round.h"

namespace copse {

// What a learner other than our trees is to fit, for each drawn row.
struct WorkingResponse {
  std::vector<double> targets;
  std::vector<double> weights;
};

// Each row's own Newton step, weighted by its hessian, or with `least_squares`
// its negative gradient.
inline WorkingResponse working_response(const Round& round, size_t output) {
  const ScoredRows scored = round.training.scored();
  const View<uint32_t> rows = round.sample.drawn_rows;
  const double unit = round.loss.has_unitless_gradient()
                          ? absolute_residual_quantile(scored, output, 0.75)
                          : 1;
  WorkingResponse working;
  for (const uint32_t row : rows) {
    const Derivative derivative = round.derivatives_of(output)[row];
    const double weight = scored.weight(row);
    // A row with hardly any curvature must not ask for an unbounded step.
    const double min_hessian =
        std::abs(derivative.gradient) / round.loss.max_step();
    const double hessian =
        round.least_squares
            ? weight
            : std::max({derivative.hessian, min_hessian, 1e-200});
    working.targets.push_back(-unit * derivative.gradient / hessian);
    working.weights.push_back(hessian);
  }
  return working;
}

// The multiple of the `predictions` that one Newton step finds best.
inline double line_search(const Round& round, size_t output,
                          View<double> predictions) {
  const double largest = max_abs(predictions);
  if (largest == 0 || round.loss.steps_by_residuals()) return 1;
  Derivative along;
  for (const uint32_t row : round.sample.drawn_rows) {
    const Derivative derivative = round.derivatives_of(output)[row];
    const double change = predictions[row] / largest;
    along +=
        {derivative.gradient * change, derivative.hessian * change * change};
  }
  return round.loss.newton_step(along) / largest;
}

// Boosts any learner, through a function that fits it.
class CallbackLearner : public WeakLearner {
 public:
  // Fits a member to the drawn rows and columns. Returns its predictions for
  // all the training rows and then for the validation rows.
  using Fit = std::function<std::vector<double>(const RoundSample&,
                                                const WorkingResponse&)>;

  // Each member's multiplier is appended to `factors`.
  CallbackLearner(const Fit& fit, std::vector<double>& factors)
      : fit_(fit), factors_(factors) {}

  void add_round(const Round& round, Context& /*context*/) override {
    for (size_t k = 0; k < round.loss.outputs(); ++k) {
      const std::vector<double> predictions =
          fit_(round.sample, working_response(round, k));
      const double factor =
          round.learning_rate *
          (round.least_squares ? line_search(round, k, predictions) : 1);
      factors_.push_back(factor);
      const double* next = predictions.data();
      for (BoostedRows* rows : {&round.training, &round.validation}) {
        for (double& score : rows->scores_of(k)) score += factor * *next++;
      }
    }
  }

 private:
  const Fit& fit_;
  std::vector<double>& factors_;
};

}  // namespace copse

#endif  // COPSE_BOOST_CALLBACK_LEARNER_H_
