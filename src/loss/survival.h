#ifndef COPSE_LOSS_SURVIVAL_H_
#define COPSE_LOSS_SURVIVAL_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/find_root.h"
#include "loss/loss.h"
#include "loss/partial_likelihood.h"

namespace copse {

// Held-out rows are compared only with each other.
class CoxLoss : public Loss {
 public:
  explicit CoxLoss(bool avx2) : avx2_(avx2) {}

  void prepare(const ScoredRows& scored, Context& /*context*/) override {
    if (!training_) training_.emplace(scored.response, avx2_);
    training_->evaluate(scored.scores);
  }

  // These are Poisson's derivatives, given the baseline hazard.
  void differentiate(const ScoredRows& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    if (!training_) return;
    const View<double> expected = training_->expected();
    for (size_t row = from; row < to; ++row) {
      const double events = scored.response.has_event(row) ? 1 : 0;
      derivatives[row] = {expected[row] - events, expected[row]};
    }
  }

  void prepare_total(const ScoredRows& scored) override {
    if (!held_out_) held_out_.emplace(scored.response, avx2_);
    held_out_->evaluate(scored.scores);
    losses_ = held_out_->losses();
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    return scored.weighted_sum(losses_, from, to);
  }

  // Without a penalty, a leaf with no event would step without bound.
  double step(Derivative sum, double l2) const override {
    const double observed = std::max(sum.hessian - sum.gradient, 0.0);
    return std::clamp(log_ratio(observed + l2, sum.hessian + l2), -max_step(),
                      max_step());
  }

  double max_step() const override { return 5; }

  std::vector<double> best_constant(
      const Response& /*response*/) const override {
    return {0};
  }

 private:
  bool avx2_;
  std::optional<PartialLikelihood> training_;
  std::optional<PartialLikelihood> held_out_;
  std::vector<double> losses_;
};

// The log-logistic model of accelerated failure times: the log of the time is
// the score, plus logistic noise of some scale.
class LogLogistic {
 public:
  explicit LogLogistic(const Response& response) : response_(response) {
    require_intact(response.task == Task::kSurvival,
                   "its response does not match its task");
    // A time of 0 has no logarithm, so it counts as half the first knot after.
    const View<double> knots = response.knots;
    const double* first = std::upper_bound(knots.begin(), knots.end(), 0);
    least_time_ = (first == knots.end() ? response.horizon : *first) / 2;
    for (size_t row = 0; row < response.rows; ++row) {
      log_times_.push_back(log_time(response.time(row)));
      log_entries_.push_back(log_time(response.entry(row)));
    }
  }

  double log_time(double time) const {
    return std::log(time > 0 ? time : least_time_);
  }
  double scale() const { return scale_; }

  // Takes these scores, and the scale that is then most likely.
  void evaluate(View<double> scores) {
    constexpr double kMaxLogScale = 3;
    scores_ = scores;
    const auto step_at = [&](double log_scale) {
      scale_ = std::exp(log_scale);
      return scale_step();
    };
    scale_ = std::exp(std::clamp(find_root(step_at, kMaxLogScale),
                                 -2 * kMaxLogScale, kMaxLogScale));
  }

  // The negative log likelihood of the log time.
  double loss(size_t row) const {
    const double z = standardized(log_times_, row);
    return (response_.has_event(row) ? std::log(scale_) + softplus(-z) : 0) +
           softplus(z) -
           (enters_late(row) ? softplus(standardized(log_entries_, row)) : 0);
  }

  // Both are times the squared scale, so that `l2` counts rows. The hessian is
  // Jaakkola and Jordan's upper bound, with which no step overshoots.
  Derivative derivative(size_t row) const {
    const double z = standardized(log_times_, row);
    const double events = response_.has_event(row) ? 1 : 0;
    const double ended = logistic(z);
    const double entered =
        enters_late(row) ? logistic(standardized(log_entries_, row)) : 0;
    const double bound = std::abs(z) < 1e-4 ? 0.25 : (ended - 0.5) / z;
    return {scale_ * (events - (1 + events) * ended + entered),
            (1 + events) * bound};
  }

 private:
  static double logistic(double z) { return 1 / (1 + std::exp(-z)); }
  static double softplus(double z) {
    return std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z)));
  }

  bool enters_late(size_t row) const { return response_.entry(row) > 0; }
  double standardized(const std::vector<double>& logs, size_t row) const {
    return (logs[row] - scores_[row]) / scale_;
  }

  // Newton's step in the log of the scale, with the curvature at the optimum.
  double scale_step() const {
    double slope = 0;
    double curvature = 0;
    double events = 0;
    const auto add = [&](double weight, double z) {
      const double ended = logistic(z);
      slope += weight * z * ended;
      curvature += weight * z * z * ended * (1 - ended);
    };
    for (size_t row = 0; row < response_.rows; ++row) {
      const double weight = response_.weight(row);
      const double own = response_.has_event(row) ? weight : 0;
      const double z = standardized(log_times_, row);
      events += own;
      slope -= own * (1 + z);
      add(weight + own, z);
      if (enters_late(row)) add(-weight, standardized(log_entries_, row));
    }
    return events > 0 ? slope / (events + std::max(curvature, 0.0)) : 0;
  }

  Response response_;
  double least_time_;
  std::vector<double> log_times_;
  std::vector<double> log_entries_;
  View<double> scores_;
  double scale_ = 1;
};

// The training rows and the held-out ones each have a scale of their own, since
// overfitting shrinks the former's.
class AftLoss : public Loss {
 public:
  void prepare(const ScoredRows& scored, Context& /*context*/) override {
    if (!training_) training_.emplace(scored.response);
    training_->evaluate(scored.scores);
  }

  void differentiate(const ScoredRows& /*scored*/, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    for (size_t row = from; training_ && row < to; ++row) {
      derivatives[row] = training_->derivative(row);
    }
  }

  void prepare_total(const ScoredRows& scored) override {
    if (!held_out_) held_out_.emplace(scored.response);
    held_out_->evaluate(scored.scores);
    losses_.resize(scored.rows());
    for (size_t row = 0; row < losses_.size(); ++row) {
      losses_[row] = held_out_->loss(row);
    }
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    return scored.weighted_sum(losses_, from, to);
  }

  double max_step() const override { return kMaxLogStep; }

  // Censoring puts the best constant above the mean log time.
  std::vector<double> best_constant(const Response& response) const override {
    constexpr int kSteps = 30;
    LogLogistic model(response);
    std::vector<double> scores(response.rows, model.log_time(response.horizon));
    for (int step = 0; step < kSteps; ++step) {
      model.evaluate(scores);
      Derivative sum;
      for (size_t row = 0; row < response.rows; ++row) {
        sum += Derivative::of(model.derivative(row).lanes() *
                              response.weight(row));
      }
      scores.assign(response.rows, scores[0] + newton_step(sum));
    }
    return {scores[0]};
  }

 private:
  std::optional<LogLogistic> training_;
  std::optional<LogLogistic> held_out_;
  std::vector<double> losses_;
};

}  // namespace copse

#endif  // COPSE_LOSS_SURVIVAL_H_
