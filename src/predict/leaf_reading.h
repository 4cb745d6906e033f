#ifndef COPSE_PREDICT_LEAF_READING_H_
#define COPSE_PREDICT_LEAF_READING_H_

#include <algorithm>
#include <cmath>

#include "tree/tree.h"

namespace copse {

// What a leaf gives to an ensemble: its values, one vote for its largest class
// (the first, in a tie), or the log of each class's share.
enum class LeafReading : uint8_t { kAsIs, kVote, kLogShare };

// The log is shifted to be 0 at a share of 0, so absent classes need no entry.
inline double log_share(double share) {
  constexpr double kMinShare = 1e-15;
  return std::log(std::max(share / kMinShare, 1.0));
}

// Calls visit(output, value) for what the leaf gives.
template <class Visit>
void read_leaf(const TreeView& tree, size_t leaf, size_t outputs,
               LeafReading reading, Visit visit) {
  if (reading != LeafReading::kVote) {
    for_each_entry(tree, leaf, outputs, [&](size_t k, double value) {
      visit(k, reading == LeafReading::kAsIs ? value : log_share(value));
    });
    return;
  }
  size_t best = 0;
  double top = 0;
  for_each_entry(tree, leaf, outputs, [&](size_t k, double value) {
    if (value > top || (value == top && k < best)) {
      best = k;
      top = value;
    }
  });
  visit(best, 1.0);
}

}  // namespace copse

#endif  // COPSE_PREDICT_LEAF_READING_H_
