#ifndef COPSE_GROW_SPLIT_H_
#define COPSE_GROW_SPLIT_H_

#include <vector>

#include "data/table.h"

namespace copse {

// Splitting normal noise at its mean explains 2 / pi of its variance. So that
// is what each level gains by chance, in units of one row's variance.
constexpr double kChanceGainPerLevel = 0.6366197723675814;

enum class MissingSide : uint8_t { kNoneSeen, kLeft, kRight };

// The best split of a node so far, in terms of a binned column's codes.
struct Split {
  static constexpr double kNoGain = -1;

  double gain = kNoGain;
  uint32_t column = 0;
  MissingSide missing = MissingSide::kNoneSeen;

  // For numbers: the node's codes on either side of the cut, and the threshold
  // that was drawn for it, if any. If first_right is the missing code, the
  // split separates the missing values from all others.
  uint32_t last_left = 0;
  uint32_t first_right = 0;
  double drawn_threshold = kMissing;

  // For factors: the node's levels, those that go left first.
  std::vector<uint32_t> levels;
  size_t left_levels = 0;

  bool found() const { return gain >= 0; }

  // Writes 1 or 0 for each of the node's levels, and leaves the others alone.
  void mark_levels(uint8_t* goes_left) const {
    for (size_t k = 0; k < levels.size(); ++k) {
      goes_left[levels[k]] = k < left_levels ? 1 : 0;
    }
  }
};

// A threshold with left <= threshold < right: `wanted` if it qualifies, else
// the midpoint, else (for neighbouring doubles and infinities) `left`.
inline double threshold_between(double left, double right, double wanted) {
  for (const double threshold : {wanted, left / 2 + right / 2}) {
    if (left <= threshold && threshold < right) return threshold;
  }
  return left;
}

}  // namespace copse

#endif  // COPSE_GROW_SPLIT_H_
