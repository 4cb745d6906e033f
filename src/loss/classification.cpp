#include <algorithm>
#include <cmath>
#include <numeric>

#include "loss/row_loss.h"

namespace copse {
namespace {

std::vector<double> log_class_weights(const Response& response) {
  const Scored rows{response, {}};
  std::vector<double> logs(response.classes);
  for (size_t row = 0; row < rows.rows(); ++row) {
    logs[static_cast<size_t>(rows.truth(row))] += rows.weight(row);
  }
  // A fold may lack a class.
  const double least = *std::max_element(logs.begin(), logs.end()) * 1e-15;
  for (double& weight : logs) weight = std::log(std::max(weight, least));
  return logs;
}

// The score, signed so that more is better for the true class.
double margin(double truth, double score) { return (2 * truth - 1) * score; }

template <class Self>
class TwoClassLoss : public RowLoss<Self> {
 public:
  double longest_step() const override { return kLongestLogStep; }

  std::vector<double> best_constant(const Response& response) const override {
    const std::vector<double> logs = log_class_weights(response);
    return {(logs[1] - logs[0]) * Self::kScorePerLogOdds};
  }
};

class Logistic : public TwoClassLoss<Logistic> {
 public:
  static constexpr double kScorePerLogOdds = 1;

  // From the chance of the wrong class, which keeps its digits when it is tiny.
  static Derivative derivative(double truth, double score, size_t /*output*/) {
    const double odds = std::exp(std::min(margin(truth, score), 300.0));
    const double wrong = 1 / (1 + odds);
    return {-margin(truth, wrong), odds * wrong * wrong};
  }
  static double value(double truth, double score, size_t /*output*/) {
    return std::max(-margin(truth, score), 0.0) +
           std::log1p(std::exp(-std::abs(score)));
  }
};

class Exponential : public TwoClassLoss<Exponential> {
 public:
  static constexpr double kScorePerLogOdds = 0.5;

  static Derivative derivative(double truth, double score, size_t output) {
    const double loss = value(truth, score, output);
    return {-margin(truth, loss), loss};
  }
  static double value(double truth, double score, size_t /*output*/) {
    return std::exp(std::min(-margin(truth, score), 300.0));
  }
};

class Softmax : public Loss {
 public:
  explicit Softmax(size_t classes) : classes_(classes) {}

  size_t outputs() const override { return classes_; }

  // All classes step at once, so each takes (K - 1) / K of its own Newton step.
  void differentiate(const Scored& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    const double caution =
        static_cast<double>(classes_) / static_cast<double>(classes_ - 1);
    std::vector<double> odds(classes_);
    for (size_t row = from; row < to; ++row) {
      fill_odds(scored, row, odds);
      const double share = 1 / std::accumulate(odds.begin(), odds.end(), 0.0);
      for (size_t k = 0; k < classes_; ++k) {
        const double p = odds[k] * share;
        derivatives[k * scored.rows() + row] = {p, caution * p * (1 - p)};
      }
      derivatives[static_cast<size_t>(scored.truth(row)) * scored.rows() + row]
          .gradient -= 1;
    }
  }

  double total(const Scored& scored, size_t from, size_t to) const override {
    std::vector<double> odds(classes_);
    double sum = 0;
    for (size_t row = from; row < to; ++row) {
      const double top = fill_odds(scored, row, odds);
      const double own =
          scored.score(row, static_cast<size_t>(scored.truth(row)));
      sum += scored.weight(row) *
             (top - own +
              std::log(std::accumulate(odds.begin(), odds.end(), 0.0)));
    }
    return sum;
  }

  double longest_step() const override { return kLongestLogStep; }

  std::vector<double> best_constant(const Response& response) const override {
    std::vector<double> logs = log_class_weights(response);
    const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) /
                        static_cast<double>(classes_);
    for (double& log : logs) log -= mean;
    return logs;
  }

 private:
  // The odds against the top class, whose score it returns.
  double fill_odds(const Scored& scored, size_t row,
                   std::vector<double>& odds) const {
    for (size_t k = 0; k < classes_; ++k) odds[k] = scored.score(row, k);
    const double top = *std::max_element(odds.begin(), odds.end());
    for (double& value : odds) value = std::exp(value - top);
    return top;
  }

  size_t classes_;
};

}  // namespace

std::unique_ptr<Loss> logistic_loss() { return std::make_unique<Logistic>(); }

std::unique_ptr<Loss> exponential_loss() {
  return std::make_unique<Exponential>();
}

std::unique_ptr<Loss> softmax_loss(size_t classes) {
  return std::make_unique<Softmax>(classes);
}

}  // namespace copse
