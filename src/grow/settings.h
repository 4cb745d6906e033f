#ifndef COPSE_GROW_SETTINGS_H_
#define COPSE_GROW_SETTINGS_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace copse {

enum class Criterion : uint8_t { kSquaredError, kGini, kEntropy, kGainRatio };

constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

// Sizes count rows, each as often as it was drawn, whatever its weight.
struct TreeSettings {
  Criterion criterion = Criterion::kSquaredError;
  size_t max_depth = kUnlimited;
  size_t max_leaves = kUnlimited;
  size_t min_split = 2;
  size_t min_leaf = 1;
  // How many columns a node searches, and whether it draws them at random.
  size_t mtry = 1;
  bool random_columns = false;
  // Whether a column offers one random cut, as in extra trees, or all of them.
  bool random_cuts = false;
  // Whether a factor competes with other columns on its gain less what its many
  // levels would gain by chance.
  bool handicap_levels = false;
  // Whether each leaf of a regression keeps one of its responses.
  bool draws_responses = false;
  // The impurity that a leaf must remove from the whole tree to be kept.
  double prune = 0;
};

// The trees of gradient boosting.
struct BoostedTreeSettings {
  size_t max_depth = kUnlimited;
  size_t max_leaves = kUnlimited;
  size_t min_split = 2;
  size_t min_leaf = 1;
  size_t max_bins = 255;
  // As in TreeSettings, though columns are always drawn at random.
  size_t mtry = kUnlimited;
  bool random_cuts = false;
  bool handicap_levels = false;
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

}  // namespace copse

#endif  // COPSE_GROW_SETTINGS_H_
