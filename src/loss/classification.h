#ifndef COPSE_LOSS_CLASSIFICATION_H_
#define COPSE_LOSS_CLASSIFICATION_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "kernels/exponential.h"
#include "loss/loss.h"

namespace copse {

inline std::vector<double> log_class_weights(const Response& response) {
  std::vector<double> logs(response.classes);
  for (size_t row = 0; row < response.rows; ++row) {
    logs[response.label(row)] += response.weight(row);
  }
  // A fold may lack a class.
  const double least = *std::max_element(logs.begin(), logs.end()) * 1e-15;
  for (double& weight : logs) weight = std::log(std::max(weight, least));
  return logs;
}

// The score, signed so that more is better for the true class.
inline double margin(double truth, double score) {
  return (2 * truth - 1) * score;
}

inline double log_odds(const Response& response) {
  const std::vector<double> logs = log_class_weights(response);
  return logs[1] - logs[0];
}

// Rows are taken in batches, so that their exponentials are found together.
constexpr size_t kExponentBatch = 128;

// With several columns of 0 and 1, it is reported as their mean.
class LogisticLoss : public Loss {
 public:
  LogisticLoss(size_t columns, bool avx2) : columns_(columns), avx2_(avx2) {}

  size_t outputs() const override { return columns_; }

  void differentiate(const ScoredRows& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    for (size_t k = 0; k < columns_; ++k) {
      const size_t first = k * scored.rows() + from;
      logistic_derivatives(
          scored.response.values.slice(first, first + to - from),
          &scored.scores[first], &derivatives[first].gradient, avx2_);
    }
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    double sum = 0;
    for (size_t k = 0; k < columns_; ++k) sum += total_of(scored, k, from, to);
    return sum / static_cast<double>(columns_);
  }

  double max_step() const override { return kMaxLogStep; }

  std::vector<double> best_constant(const Response& response) const override {
    std::vector<double> constants(columns_);
    for (size_t k = 0; k < columns_; ++k) {
      Response column = response;
      column.values =
          response.values.slice(k * response.rows, (k + 1) * response.rows);
      column.classes = 2;
      constants[k] = log_odds(column);
    }
    return constants;
  }

 private:
  double total_of(const ScoredRows& scored, size_t k, size_t from,
                  size_t to) const {
    std::array<double, kExponentBatch> odds;
    double sum = 0;
    for (; from < to; from += kExponentBatch) {
      const size_t count = std::min(kExponentBatch, to - from);
      for (size_t i = 0; i < count; ++i) {
        const double own =
            margin(scored.truth(from + i, k), scored.score(from + i, k));
        sum += scored.weight(from + i) * std::max(-own, 0.0);
        odds[i] = std::max(-std::abs(own), -kLargestExponent);
      }
      exponentiate({odds.data(), count}, avx2_);
      // Rows of equal weight can share one logarithm.
      double product = 1;
      for (size_t i = 0; i < count; ++i) {
        if (scored.response.weights.empty()) {
          product *= 1 + odds[i];
        } else {
          sum += scored.weight(from + i) * std::log1p(odds[i]);
        }
      }
      sum += std::log(product);
    }
    return sum;
  }

  size_t columns_;
  bool avx2_;
};

// Its scores are half the log odds.
class ExponentialLoss : public RowLoss<ExponentialLoss> {
 public:
  double max_step() const override { return kMaxLogStep; }
  std::vector<double> best_constant(const Response& response) const override {
    return {log_odds(response) / 2};
  }

  static Derivative derivative(double truth, double score, size_t output) {
    const double loss = value(truth, score, output);
    return {-margin(truth, loss), loss};
  }
  static double value(double truth, double score, size_t /*output*/) {
    return std::exp(std::min(-margin(truth, score), kLargestExponent));
  }
};

class SoftmaxLoss : public Loss {
 public:
  SoftmaxLoss(size_t classes, bool avx2) : classes_(classes), avx2_(avx2) {
    require_intact(classes > 1, "its loss does not match its response");
  }

  size_t outputs() const override { return classes_; }
  bool has_relative_outputs() const override { return true; }

  // All classes step at once, so each takes (K - 1) / K of its own Newton step.
  void differentiate(const ScoredRows& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    const double factor =
        static_cast<double>(classes_) / static_cast<double>(classes_ - 1);
    softmax_derivatives(scores_of(scored, from, to), factor,
                        &derivatives[from].gradient, avx2_);
    for (size_t row = from; row < to; ++row) {
      derivatives[scored.response.label(row) * scored.rows() + row].gradient -=
          1;
    }
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    std::vector<double> tops(to - from);
    std::vector<double> odds(to - from);
    sum_softmax_odds(scores_of(scored, from, to), tops.data(), odds.data(),
                     avx2_);
    double sum = 0;
    for (size_t row = from; row < to; ++row) {
      const double own = scored.score(row, scored.response.label(row));
      sum += scored.weight(row) *
             (tops[row - from] - own + std::log(odds[row - from]));
    }
    return sum;
  }

  double max_step() const override { return kMaxLogStep; }

  std::vector<double> best_constant(const Response& response) const override {
    std::vector<double> logs = log_class_weights(response);
    const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) /
                        static_cast<double>(classes_);
    for (double& log : logs) log -= mean;
    return logs;
  }

 private:
  ClassScores scores_of(const ScoredRows& scored, size_t from,
                        size_t to) const {
    return {&scored.scores[from], to - from, classes_, scored.rows()};
  }

  size_t classes_;
  bool avx2_;
};

}  // namespace copse

#endif  // COPSE_LOSS_CLASSIFICATION_H_
