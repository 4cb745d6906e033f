#ifndef COPSE_BOOST_SETTINGS_H_
#define COPSE_BOOST_SETTINGS_H_

#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "grow/settings.h"

namespace copse {

// The trees of gradient boosting. A node always draws its columns at random.
struct BoostedTreeSettings : GrowthSettings {
  double l1 = 0;
  double l2 = 0;
  double min_gain = 0;
  // Below 1: about what share of the rows a tree draws by their gradients, to
  // choose its splits from.
  double gradient_share = 1;
  // For how many rounds the cuts are random, whatever `random_cuts` says.
  size_t random_rounds = 0;
  // Whether one tree serves all the outputs, with a value for each in a leaf.
  bool vector_leaves = false;
  // Whether to split on factors of too many levels for a byte.
  bool large_factors = true;
  // For each column: 1 if the score must rise with it, -1 if fall, or else 0.
  // Empty if all are 0.
  std::vector<int32_t> monotone;
  // If so, columns share a path only if one of these ascending lists has them.
  bool limits_interactions = false;
  std::vector<std::vector<uint32_t>> interactions;

  bool bins_as(const BoostedTreeSettings& other) const {
    return max_bins == other.max_bins && large_factors == other.large_factors;
  }
  size_t trees_per_round(size_t outputs) const {
    return vector_leaves ? 1 : outputs;
  }
};

// How a round's members are fitted and added.
struct StepSettings {
  double learning_rate = 0;
  // Whether members are fitted to the gradients by least squares, as Friedman's
  // are, and not by the second-order gain.
  bool least_squares = false;
};

// A config stops once `patience` rounds have passed without a new best, for
// which the loss must fall by the share `tolerance`, and in its sum over the
// rows by `least_total` as well.
struct StoppingRule {
  size_t patience = 0;
  double tolerance = 0;
  double least_total = 0;
};

struct BoostSettings {
  using Clock = std::chrono::steady_clock;

  // The most rounds to run.
  size_t rounds = 0;
  // How many rounds the model that is being continued already has.
  size_t first_round = 0;
  // Whether folds may run on other threads, which they may not if they call R.
  bool side_by_side = false;
  // Whether the last fold has all the rows, and none to stop on.
  bool ends_in_refit = false;
  // The time limit, counted from `started`.
  double seconds = std::numeric_limits<double>::infinity();
  Clock::time_point started = Clock::now();

  bool has_time_limit() const { return std::isfinite(seconds); }
  bool is_out_of_time() const {
    return Clock::now() - started > std::chrono::duration<double>(seconds);
  }
};

}  // namespace copse

#endif  // COPSE_BOOST_SETTINGS_H_
