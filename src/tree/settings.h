#ifndef COPSE_TREE_SETTINGS_H_
#define COPSE_TREE_SETTINGS_H_

#include <cstddef>
#include <cstdint>
#include <limits>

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
  // The impurity that a leaf must remove from the whole tree to be kept.
  double prune = 0;
};

}  // namespace copse

#endif  // COPSE_TREE_SETTINGS_H_
