#ifndef COPSE_LOSS_LOSS_H_
#define COPSE_LOSS_LOSS_H_

#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

#include "base/span.h"
#include "data/response.h"

namespace copse {

struct Derivative {
  double gradient = 0;
  double hessian = 0;

  void operator+=(const Derivative& other) {
    gradient += other.gradient;
    hessian += other.hessian;
  }
};

// A row's response less its score.
struct WeightedValue {
  double value;
  double weight;
};

// Rows with their raw scores, which have a column for each output.
struct ScoredRows {
  const Response& response;
  View<double> scores;

  size_t rows() const { return response.values.size(); }
  double truth(size_t row) const { return response.values[row]; }
  double score(size_t row, size_t output = 0) const {
    return scores[output * rows() + row];
  }
  double weight(size_t row) const { return response.weight(row); }
};

// What gradient boosting minimizes.
class Loss {
 public:
  virtual ~Loss() = default;

  virtual size_t outputs() const { return 1; }

  // Comes before differentiate() in each round, on the main thread if the loss
  // is the user's.
  virtual void prepare(const ScoredRows& /*scored*/) {}

  // Writes the unweighted derivatives of rows [from, to), laid out as the
  // scores.
  virtual void differentiate(const ScoredRows& scored, size_t from, size_t to,
                             Span<Derivative> derivatives) const = 0;

  // Likewise comes before total() on the validation rows.
  virtual void prepare_total(const ScoredRows& /*scored*/) {}

  // The weighted sum over rows [from, to) of the loss as it is reported.
  virtual double total(const ScoredRows& scored, size_t from,
                       size_t to) const = 0;

  virtual double max_step() const {
    return std::numeric_limits<double>::infinity();
  }

  double newton_step(Derivative sum) const;

  // What to add to the scores of rows with these summed derivatives.
  virtual double step(Derivative sum, double l2) const {
    return newton_step({sum.gradient, sum.hessian + l2});
  }

  // A loss with no curvature finds its step from the residuals instead, which
  // it may reorder.
  virtual bool steps_by_residuals() const { return false; }
  virtual double step_from_residuals(
      size_t /*output*/, std::vector<WeightedValue>& /*residuals*/) const {
    return 0;
  }

  // Whether gradients have only a sign, and so lack the response's units.
  virtual bool has_unitless_gradient() const { return false; }

  // The best constant scores, if there is a formula for them. Otherwise empty.
  virtual std::vector<double> best_constant(
      const Response& /*response*/) const {
    return {};
  }
};

// The least value with at least `share` of the weight at or below it. If that
// is exactly the share, it is the midpoint to the next value.
double weighted_quantile(std::vector<WeightedValue>& residuals, double share);

// That quantile of the absolute residuals. Rows that are fitted exactly are
// left out, as they would shrink it to nothing.
double absolute_residual_quantile(const ScoredRows& scored, size_t output,
                                  double share);

// Reported as the squared error, which is twice what is differentiated.
std::unique_ptr<Loss> squared_loss();
std::unique_ptr<Loss> absolute_loss();
// Squared up to the 90% quantile of the absolute residuals in each round, and
// linear beyond. Since that point moves, it is reported as the absolute error.
std::unique_ptr<Loss> huber_loss();
std::unique_ptr<Loss> quantile_loss(std::vector<double> quantiles);
// With a log link. Power 1 is Poisson and 2 is gamma. Reported as the deviance.
std::unique_ptr<Loss> tweedie_loss(double power);

std::unique_ptr<Loss> logistic_loss(bool avx2);
// Scores are half the log odds.
std::unique_ptr<Loss> exponential_loss();
std::unique_ptr<Loss> softmax_loss(size_t classes, bool avx2);

}  // namespace copse

#endif  // COPSE_LOSS_LOSS_H_
