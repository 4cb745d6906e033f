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
constexpr double kLargestExponent = 300;

class LogisticLoss : public Loss {
 public:
  explicit LogisticLoss(bool avx2) : avx2_(avx2) {}

  // It uses the wrong class's probability, which stays precise when it is tiny.
  void differentiate(const ScoredRows& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    for_each_odds(scored, from, to, [&](size_t row, double odds) {
      const double wrong = 1 / (1 + odds);
      derivatives[row] = {-margin(scored.truth(row), wrong),
                          odds * wrong * wrong};
    });
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    double sum = 0;
    for_each_odds(scored, from, to, [&](size_t row, double odds) {
      const double own = margin(scored.truth(row), scored.score(row));
      sum += scored.weight(row) * std::max(std::log1p(1 / odds), -own);
    });
    return sum;
  }

  double max_step() const override { return kMaxLogStep; }
  std::vector<double> best_constant(const Response& response) const override {
    return {log_odds(response)};
  }

 private:
  // Calls visit(row, the odds on its true class).
  template <class Visit>
  void for_each_odds(const ScoredRows& scored, size_t from, size_t to,
                     Visit visit) const {
    std::array<double, kExponentBatch> odds;
    for (; from < to; from += kExponentBatch) {
      const size_t count = std::min(kExponentBatch, to - from);
      for (size_t i = 0; i < count; ++i) {
        const double own =
            margin(scored.truth(from + i), scored.score(from + i));
        odds[i] = std::min(std::max(own, -kLargestExponent), kLargestExponent);
      }
      exponentiate({odds.data(), count}, avx2_);
      for (size_t i = 0; i < count; ++i) visit(from + i, odds[i]);
    }
  }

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

  // All classes step at once, so each takes (K - 1) / K of its own Newton step.
  void differentiate(const ScoredRows& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    const double factor =
        static_cast<double>(classes_) / static_cast<double>(classes_ - 1);
    Batch batch;
    for (size_t first = from; first < to; first += kExponentBatch) {
      const size_t count = std::min(kExponentBatch, to - first);
      fill(scored, first, count, batch);
      for (size_t k = 0; k < classes_; ++k) {
        Derivative* of_class = &derivatives[k * scored.rows() + first];
        for (size_t i = 0; i < count; ++i) {
          const double p =
              batch.odds[k * count + i] * batch.max_probabilities[i];
          of_class[i] = {p, factor * p * (1 - p)};
        }
      }
    }
    for (size_t row = from; row < to; ++row) {
      derivatives[scored.response.label(row) * scored.rows() + row].gradient -=
          1;
    }
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    Batch batch;
    double sum = 0;
    for (size_t row = from; row < to; ++row) {
      const size_t i = (row - from) % kExponentBatch;
      if (i == 0) fill(scored, row, std::min(kExponentBatch, to - row), batch);
      const double own = scored.score(row, scored.response.label(row));
      sum += scored.weight(row) *
             (batch.max_scores[i] - own - std::log(batch.max_probabilities[i]));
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
  struct Batch {
    // For each row, the score and the probability of its top class.
    std::array<double, kExponentBatch> max_scores;
    std::array<double, kExponentBatch> max_probabilities;
    // Each class's odds against the top one, class by class.
    std::vector<double> odds;
  };

  void fill(const ScoredRows& scored, size_t first, size_t count,
            Batch& batch) const {
    const auto for_each_cell = [&](auto visit) {
      for (size_t k = 0; k < classes_; ++k) {
        const double* scores = &scored.scores[k * scored.rows() + first];
        double* odds = &batch.odds[k * count];
        for (size_t i = 0; i < count; ++i) visit(i, scores[i], odds[i]);
      }
    };
    batch.odds.resize(classes_ * count);
    batch.max_scores.fill(-std::numeric_limits<double>::infinity());
    batch.max_probabilities.fill(0);
    for_each_cell([&](size_t i, double score, double /*odds*/) {
      batch.max_scores[i] = std::max(batch.max_scores[i], score);
    });
    for_each_cell([&](size_t i, double score, double& odds) {
      odds = std::max(score - batch.max_scores[i], -kLargestExponent);
    });
    exponentiate(batch.odds, avx2_);
    for_each_cell([&](size_t i, double /*score*/, double odds) {
      batch.max_probabilities[i] += odds;
    });
    for (size_t i = 0; i < count; ++i) {
      batch.max_probabilities[i] = 1 / batch.max_probabilities[i];
    }
  }

  size_t classes_;
  bool avx2_;
};

}  // namespace copse

#endif  // COPSE_LOSS_CLASSIFICATION_H_
