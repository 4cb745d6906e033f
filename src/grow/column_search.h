#ifndef COPSE_GROW_COLUMN_SEARCH_H_
#define COPSE_GROW_COLUMN_SEARCH_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/random.h"
#include "base/sort.h"
#include "base/span.h"
#include "data/binned.h"
#include "grow/criterion.h"
#include "grow/settings.h"
#include "grow/split.h"

namespace copse {

// What the searches of one node's columns share.
struct SearchState {
  Split best;
  // The gain that a split must exceed to replace the best.
  double gain_to_beat = Split::kNoGain;
  Tolerance tolerance{};
  // The penalty on a factor's gain for each of its levels beyond two.
  double level_penalty = 0;

  // Scratch space, with room for every group of the column.
  std::vector<double> gains;
  std::vector<uint32_t> order;
  std::vector<uint64_t> keys;
  KeySorter sorter;
};

// Searches one column of one node. Every candidate is a cut in some order of
// the column's groups (see groups.h), with the missing values as one group.
template <class Criterion, class Groups>
class ColumnSearch {
 public:
  ColumnSearch(Criterion& criterion, const Groups& groups,
               const BinnedColumn& column, const CartSettings& settings,
               SearchState& state)
      : criterion_(criterion),
        groups_(groups),
        ids_(groups.ids()),
        column_(column),
        settings_(settings),
        state_(state),
        has_missing_(groups.code(ids_.back()) == column.missing_code()) {}

  // Returns whether the column gave a new best split.
  bool run(Random& random) {
    const double gain_to_beat = state_.gain_to_beat;
    if (column_.is_factor()) {
      search_levels(random);
    } else {
      search_thresholds(random);
    }
    return state_.gain_to_beat != gain_to_beat;
  }

 private:
  // Up to here, trying all 2^(levels - 1) - 1 splits is affordable.
  static constexpr size_t kMaxLevelsToEnumerate = 10;

  void search_thresholds(Random& random) {
    const size_t present = ids_.size() - (has_missing_ ? 1 : 0);
    size_t from = 1;
    size_t to = present;
    if (settings_.random_cuts && present > 1) {
      from = draw_cut(random, present);
      to = from + 1;
    }
    if (!has_missing_) {
      try_cuts(ids_, from, to);
      return;
    }
    const bool adjoining = to == present;
    try_cuts(ids_, from, adjoining ? present + 1 : to);
    if (!adjoining) try_cuts(ids_, present, present + 1);
    const Span<uint32_t> missing_first = scratch_order();
    std::rotate_copy(ids_.begin(), ids_.end() - 1, ids_.end(),
                     missing_first.begin());
    try_cuts(missing_first, from + 1, to + 1);
  }

  // Draws a threshold within the node's range, and returns the cut it makes.
  size_t draw_cut(Random& random, size_t present) {
    const double share = random.uniform();
    drawn_threshold_ = (1 - share) * column_.lowest(groups_.code(ids_[0])) +
                       share * column_.highest(groups_.code(ids_[present - 1]));
    if (!std::isfinite(drawn_threshold_)) {
      return 1 + random.below(static_cast<uint32_t>(present - 1));
    }
    const auto lies_left = [&](uint32_t id) {
      return column_.highest(groups_.code(id)) <= drawn_threshold_;
    };
    return std::partition_point(&ids_[1], &ids_[present - 1], lies_left) -
           ids_.begin();
  }

  void search_levels(Random& random) {
    const size_t count = ids_.size();
    if (count == 2) {
      try_cuts(ids_, 1, 2);
    } else if (settings_.random_cuts) {
      try_random_subset(random);
    } else {
      penalty_ = state_.level_penalty * static_cast<double>(count - 2);
      try_best_subset();
    }
  }

  void try_best_subset() {
    const size_t count = ids_.size();
    if (count <= kMaxLevelsToEnumerate &&
        (settings_.min_leaf > 1 || !criterion_.orders_exactly())) {
      try_all_subsets();
    } else {
      for (size_t ordering = 0; ordering < criterion_.orderings(); ++ordering) {
        try_cuts(ranked(ordering), 1, count);
      }
    }
  }

  View<uint32_t> ranked(size_t ordering) {
    const Span<uint64_t> keys(state_.keys.data(), ids_.size());
    for (size_t i = 0; i < ids_.size(); ++i) {
      auto sum = criterion_.new_sum();
      groups_.add_to(criterion_, sum.data(), ids_[i]);
      // Ranks within a millionth of each other may keep the order of the ids.
      const uint64_t rank = number_key(criterion_.rank(sum.data(), ordering));
      keys[i] = pair_key(major_of(rank), ids_[i]);
    }
    state_.sorter.sort(keys);
    const Span<uint32_t> order = scratch_order();
    std::transform(keys.begin(), keys.end(), order.begin(), minor_of);
    return order;
  }

  void try_random_subset(Random& random) {
    size_t left = 0;
    while (left == 0 || left == ids_.size()) {
      left = arrange([&](size_t /*i*/) { return random.next() >> 63 != 0; });
    }
    try_cuts(scratch_order(), left, left + 1);
  }

  void try_all_subsets() {
    for (uint32_t subset = 1; subset < 1U << (ids_.size() - 1); ++subset) {
      const size_t left =
          arrange([&](size_t i) { return (subset >> i & 1) != 0; });
      try_cuts(scratch_order(), left, left + 1);
    }
  }

  // Puts the chosen groups first in the scratch order, and counts them.
  template <class Chosen>
  size_t arrange(Chosen chosen) {
    size_t left = 0;
    size_t right = ids_.size();
    for (size_t i = 0; i < ids_.size(); ++i) {
      state_.order[chosen(i) ? left++ : --right] = ids_[i];
    }
    return left;
  }

  Span<uint32_t> scratch_order() { return {state_.order.data(), ids_.size()}; }

  // Tries sending the first k groups left, for each k in [from, to).
  void try_cuts(View<uint32_t> order, size_t from, size_t to) {
    if (settings_.min_leaf > 1) keep_large_leaves(order, from, to);
    if (from >= to) return;
    auto left = criterion_.new_sum();
    for (size_t k = 1; k < from; ++k) {
      groups_.add_to(criterion_, left.data(), order[k - 1]);
    }
    double* gains = state_.gains.data();
    double top = Split::kNoGain;
    for (size_t k = from; k < to; ++k) {
      groups_.add_to(criterion_, left.data(), order[k - 1]);
      gains[k] = criterion_.gain(left.data());
      top = std::max(top, gains[k]);
    }
    const double penalized = top > 0 ? std::max(top - penalty_, 0.0) : top;
    if (penalized <= state_.gain_to_beat) return;
    size_t first_top = from;
    while (!(state_.tolerance.above(gains[first_top]) >= top)) ++first_top;
    record(order, first_top, penalized);
  }

  void keep_large_leaves(View<uint32_t> order, size_t& from, size_t& to) const {
    const size_t min_leaf = settings_.min_leaf;
    size_t first = 0;
    for (size_t rows = 0; rows < min_leaf; ++first) {
      rows += groups_.rows(order[first]);
    }
    size_t last = order.size();
    for (size_t rows = 0; rows < min_leaf; --last) {
      rows += groups_.rows(order[last - 1]);
    }
    from = std::max(from, first);
    to = std::min(to, last + 1);
  }

  void record(View<uint32_t> order, size_t left, double gain) {
    Split& best = state_.best;
    best.gain = gain;
    state_.gain_to_beat = state_.tolerance.above(gain);
    best.missing = MissingSide::kNoneSeen;
    if (has_missing_) {
      const uint32_t* position =
          std::find(order.begin(), order.end(), ids_.back());
      best.missing =
          position < &order[left] ? MissingSide::kLeft : MissingSide::kRight;
    }
    if (!column_.is_factor()) {
      best.last_left = groups_.code(order[left - 1]);
      best.first_right = groups_.code(order[left]);
      best.drawn_threshold = drawn_threshold_;
      return;
    }
    best.levels.clear();
    for (const uint32_t id : order) {
      const uint32_t code = groups_.code(id);
      if (code != column_.missing_code()) best.levels.push_back(code);
    }
    best.left_levels = left - (best.missing == MissingSide::kLeft ? 1 : 0);
  }

  Criterion& criterion_;
  const Groups& groups_;
  View<uint32_t> ids_;
  const BinnedColumn& column_;
  const CartSettings& settings_;
  SearchState& state_;
  bool has_missing_;
  double penalty_ = 0;
  double drawn_threshold_ = kMissing;
};

}  // namespace copse

#endif  // COPSE_GROW_COLUMN_SEARCH_H_
