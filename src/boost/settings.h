#ifndef COPSE_BOOST_SETTINGS_H_
#define COPSE_BOOST_SETTINGS_H_

#include <chrono>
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
  // For each column: 1 if the score must rise with it, -1 if fall, or else 0.
  // Empty if all are 0.
  std::vector<int32_t> monotone;
  // If so, columns share a path only if one of these ascending lists has them.
  bool limits_interactions = false;
  std::vector<std::vector<uint32_t>> interactions;
};

struct BoostSettings {
  using Clock = std::chrono::steady_clock;

  double learning_rate = 0;
  // Whether members are fitted to the gradients by least squares, as Friedman's
  // are, and not by the second-order gain.
  bool least_squares = false;
  // The most rounds to run, and how many may pass without a new best.
  size_t rounds = 0;
  size_t patience = 0;
  // How many rounds the model that is being continued already has.
  size_t first_round = 0;
  // Whether folds may run on other threads, which they may not if they call R.
  bool side_by_side = false;
  // The time limit, counted from `started`.
  double seconds = std::numeric_limits<double>::infinity();
  Clock::time_point started = Clock::now();

  bool is_out_of_time() const {
    return Clock::now() - started > std::chrono::duration<double>(seconds);
  }
};

}  // namespace copse

#endif  // COPSE_BOOST_SETTINGS_H_
