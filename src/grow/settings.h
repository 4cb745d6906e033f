#ifndef COPSE_GROW_SETTINGS_H_
#define COPSE_GROW_SETTINGS_H_

#include <cstddef>
#include <cstdint>
#include <limits>

namespace copse {

enum class Criterion : uint8_t {
  kSquaredError,
  kGini,
  kEntropy,
  kGainRatio,
  kLogRank,
  kFastLogRank
};

inline bool is_for_classes(Criterion criterion) {
  return criterion == Criterion::kGini || criterion == Criterion::kEntropy ||
         criterion == Criterion::kGainRatio;
}

constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

// The limits on a tree's growth. Sizes count rows, each as often as it was
// drawn, whatever its weight.
struct GrowthSettings {
  size_t max_depth = kUnlimited;
  size_t max_leaves = kUnlimited;
  size_t min_split = 2;
  size_t min_leaf = 1;
  size_t max_bins = 255;
  // How many columns a node searches.
  size_t mtry = kUnlimited;
  // Whether a column offers one random cut, as in extra trees, or all of them.
  bool random_cuts = false;
  // Whether a factor competes with other columns on its gain less what its many
  // levels would gain by chance.
  bool handicap_levels = false;

  bool allows_split(size_t depth, size_t rows) const {
    return depth < max_depth && rows >= min_split && rows / 2 >= min_leaf;
  }
};

struct CartSettings : GrowthSettings {
  Criterion criterion = Criterion::kSquaredError;
  // Whether a node draws its `mtry` columns at random, or takes the first.
  bool random_columns = false;
  // Whether each leaf of a regression keeps one of its responses.
  bool draws_responses = false;
  // The impurity that a leaf must remove from the whole tree to be kept.
  double prune = 0;
};

}  // namespace copse

#endif  // COPSE_GROW_SETTINGS_H_
