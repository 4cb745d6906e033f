#ifndef COPSE_BOOST_ROUND_H_
#define COPSE_BOOST_ROUND_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/settings.h"
#include "data/response.h"
#include "data/table.h"
#include "loss/loss.h"

namespace copse {

inline double max_abs(View<double> values) {
  double largest = 0;
  for (const double value : values) {
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

// Rows, and their raw scores so far, with a column for each output.
struct BoostedRows {
  Table table;
  Response response;
  // They begin as the offsets, or as what earlier rounds gave.
  std::vector<double> scores;

  ScoredRows scored() const { return {response, scores}; }
  Span<double> scores_of(size_t output) {
    return Span<double>(scores).slice(output * table.rows,
                                      (output + 1) * table.rows);
  }
};

// The rows and columns of one round of boosting. All lists ascend.
struct RoundSample {
  std::vector<uint32_t> drawn_rows;
  // These are only sent down the splits, so that their scores can be updated.
  std::vector<uint32_t> other_rows;
  std::vector<uint8_t> has_column;
  // The seed for the trees' random columns and cuts.
  uint64_t seed = 0;
};

// What the members of one round learn from, and whose scores they add to.
struct Round : StepSettings {
  // Counted from 0.
  size_t number;
  const Loss& loss;
  // Weighted, and laid out as the scores.
  View<Derivative> derivatives;
  const RoundSample& sample;
  BoostedRows& training;
  BoostedRows& validation;

  // So many rows' derivatives stay in the cache while they are worked on.
  size_t block_rows() const {
    constexpr size_t kBlockScores = 2048;
    constexpr size_t kStep = 128;
    return std::max<size_t>(kBlockScores / loss.outputs() / kStep, 2) * kStep;
  }

  View<Derivative> derivatives_of(size_t output) const {
    const size_t rows = training.table.rows;
    return derivatives.slice(output * rows, (output + 1) * rows);
  }
};

// The kind of model that is boosted.
class WeakLearner {
 public:
  virtual ~WeakLearner() = default;

  // These come first in each round, if it cares: before the derivatives are
  // found, and then on any thread as soon as each block of them is.
  virtual void start_round(const Round& /*round*/) {}
  virtual void read_block(const Round& /*round*/, size_t /*from*/,
                          size_t /*to*/) {}

  virtual void add_round(const Round& round, Context& context) = 0;
};

}  // namespace copse

#endif  // COPSE_BOOST_ROUND_H_
