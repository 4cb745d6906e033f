#ifndef COPSE_LOSS_REGRESSION_H_
#define COPSE_LOSS_REGRESSION_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "loss/loss.h"

namespace copse {

inline double mean_of(const Response& response, size_t column = 0) {
  double sum = 0;
  for (size_t row = 0; row < response.rows; ++row) {
    sum += response.weight(row) * response.value(row, column);
  }
  return sum / response.total_weight();
}

// It is reported as the squared error, which is twice what is differentiated.
class SquaredLoss : public RowLoss<SquaredLoss> {
 public:
  explicit SquaredLoss(size_t columns) : columns_(columns) {}

  size_t outputs() const override { return columns_; }

  static Derivative derivative(double truth, double score, size_t /*output*/) {
    return {score - truth, 1};
  }
  static double value(double truth, double score, size_t /*output*/) {
    return (score - truth) * (score - truth);
  }
  std::vector<double> best_constant(const Response& response) const override {
    std::vector<double> means(columns_);
    for (size_t k = 0; k < columns_; ++k) means[k] = mean_of(response, k);
    return means;
  }

 private:
  size_t columns_;
};

// The pinball loss, times `scale`.
class QuantileLoss : public RowLoss<QuantileLoss> {
 public:
  QuantileLoss(std::vector<double> quantiles, double scale)
      : quantiles_(std::move(quantiles)), scale_(scale) {
    require_intact(!quantiles_.empty(), "its loss has no quantiles");
  }

  size_t outputs() const override { return quantiles_.size(); }

  Derivative derivative(double truth, double score, size_t k) const {
    const double slope = score > truth ? 1 - quantiles_[k] : -quantiles_[k];
    return {score == truth ? 0 : scale_ * slope, 1};
  }
  double value(double truth, double score, size_t k) const {
    return derivative(truth, score, k).gradient * (score - truth);
  }

  bool steps_by_residuals() const override { return true; }
  bool has_unitless_gradient() const override { return true; }
  double step_from_residuals(
      size_t k, std::vector<WeightedValue>& residuals) const override {
    return weighted_quantile(residuals, quantiles_[k]);
  }

 private:
  std::vector<double> quantiles_;
  double scale_;
};

// Squared up to the 90% quantile of the absolute residuals in each round, and
// linear beyond. Since that point moves, it is reported as the absolute error.
class HuberLoss : public RowLoss<HuberLoss> {
 public:
  void prepare(const ScoredRows& scored, Context& /*context*/) override {
    delta_ = absolute_residual_quantile(scored, 0, 0.9);
  }

  Derivative derivative(double truth, double score, size_t /*output*/) const {
    return {std::clamp(score - truth, -delta_, delta_), 1};
  }
  static double value(double truth, double score, size_t /*output*/) {
    return std::abs(score - truth);
  }

  bool steps_by_residuals() const override { return true; }

  // Friedman's one step from the median.
  double step_from_residuals(
      size_t /*output*/, std::vector<WeightedValue>& residuals) const override {
    // The quantile reorders a copy, since the order of the sum below must not
    // depend on the standard library.
    std::vector<WeightedValue> reordered = residuals;
    const double median = weighted_quantile(reordered, 0.5);
    double sum = 0;
    double weight = 0;
    for (const WeightedValue& residual : residuals) {
      sum += residual.weight *
             std::clamp(residual.value - median, -delta_, delta_);
      weight += residual.weight;
    }
    return median + sum / weight;
  }

 private:
  double delta_ = 0;
};

// With a log link, and reported as the deviance. Power 1 is the Poisson loss
// and power 2 the gamma loss.
class TweedieLoss : public RowLoss<TweedieLoss> {
 public:
  explicit TweedieLoss(double power) : power_(power) {}

  Derivative derivative(double truth, double score, size_t /*output*/) const {
    const double observed = truth * mean_power(1 - power_, score);
    const double expected = mean_power(2 - power_, score);
    return {expected - observed,
            (2 - power_) * expected + (power_ - 1) * observed};
  }

  double value(double truth, double score, size_t /*output*/) const {
    const auto log_likelihood = [&](double at) {
      return (truth > 0 ? truth * integral(1 - power_, at) : 0) -
             integral(2 - power_, at);
    };
    const double saturated = truth > 0 ? log_likelihood(std::log(truth)) : 0;
    return 2 * (saturated - log_likelihood(score));
  }

  // This is the exact best step, since Newton's overshoots on a log link. The
  // penalty `l2` is added to the observed and the expected totals alike.
  double step(Derivative sum, double l2) const override {
    const double observed =
        std::max(sum.hessian - (2 - power_) * sum.gradient, 0.0);
    const double expected =
        std::max(sum.hessian + (power_ - 1) * sum.gradient, 0.0);
    return std::clamp(log_ratio(observed + l2, expected + l2), -kMaxLogStep,
                      kMaxLogStep);
  }
  double max_step() const override { return kMaxLogStep; }

  std::vector<double> best_constant(const Response& response) const override {
    return {std::log(std::max(mean_of(response), 1e-100))};
  }

 private:
  static double mean_power(double exponent, double score) {
    return exponent == 0 ? 1 : std::exp(std::min(exponent * score, 300.0));
  }
  // The integral of exp(exponent * score) over the score.
  static double integral(double exponent, double score) {
    return exponent == 0 ? score : mean_power(exponent, score) / exponent;
  }

  double power_;
};

}  // namespace copse

#endif  // COPSE_LOSS_REGRESSION_H_
