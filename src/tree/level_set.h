#ifndef COPSE_TREE_LEVEL_SET_H_
#define COPSE_TREE_LEVEL_SET_H_

#include <algorithm>
#include <vector>

#include "base/damage.h"
#include "base/span.h"

namespace copse {

// The levels, counted from 0, that a split sends left. In a tree's
// `level_sets`, a set is a length and then that many words of bits, or a
// negated length and then that many ascending levels. Lists keep the deep
// nodes of a factor with very many levels small.
class LevelSet {
 public:
  // Appends a set to `sets`, and returns its offset.
  static size_t append(View<uint32_t> levels, std::vector<int32_t>& sets) {
    // Bits are faster to test, so they are used up to this size regardless.
    constexpr size_t kFewWords = 8;
    size_t words = 0;
    for (const uint32_t level : levels) {
      words = std::max<size_t>(words, level / kWordBits + 1);
    }
    const size_t offset = sets.size();
    if (words > std::max(kFewWords, levels.size())) {
      sets.push_back(-static_cast<int32_t>(levels.size()));
      sets.insert(sets.end(), levels.begin(), levels.end());
      std::sort(sets.data() + offset + 1, sets.data() + sets.size());
      return offset;
    }
    sets.push_back(static_cast<int32_t>(words));
    sets.resize(sets.size() + words);
    for (const uint32_t level : levels) {
      sets[offset + 1 + level / kWordBits] |=
          static_cast<int32_t>(1U << level % kWordBits);
    }
    return offset;
  }

  LevelSet(View<int32_t> sets, double offset) {
    constexpr const char* kDamage = "a split's levels lie outside its tree";
    require_intact(offset >= 0 && offset < static_cast<double>(sets.size()),
                   kDamage);
    const size_t first = static_cast<size_t>(static_cast<int64_t>(offset)) + 1;
    const int64_t length = sets[first - 1];
    listed_ = length < 0;
    const size_t last = first + static_cast<size_t>(listed_ ? -length : length);
    require_intact(last <= sets.size(), kDamage);
    items_ = sets.slice(first, last);
  }

  size_t size() const {
    if (listed_) return items_.size();
    size_t count = 0;
    for (const int32_t word : items_) count += __builtin_popcount(word);
    return count;
  }

  bool contains(uint32_t level) const {
    if (listed_) {
      // A binary search without branches.
      const auto wanted = static_cast<int32_t>(level);
      const int32_t* item = items_.data();
      for (size_t left = items_.size(); left > 1; left -= left / 2) {
        item += left / 2 * static_cast<size_t>(item[left / 2] <= wanted);
      }
      return *item == wanted;
    }
    // Without a branch: a level past the end reads the set's length instead.
    const size_t word = level / kWordBits;
    const auto within = static_cast<size_t>(word < items_.size());
    const auto bits =
        static_cast<uint32_t>((items_.data() - 1)[(word + 1) * within]);
    return (bits >> level % kWordBits & within) != 0;
  }

  // The levels from 64 * `index` on, as bits.
  uint64_t word(size_t index) const {
    uint64_t bits = 0;
    for (uint32_t i = 0; listed_ && i < 64; ++i) {
      bits |=
          static_cast<uint64_t>(contains(static_cast<uint32_t>(64 * index) + i))
          << i;
    }
    for (size_t i = 2 * index; !listed_ && i < 2 * index + 2; ++i) {
      if (i >= items_.size()) break;
      bits |= uint64_t{static_cast<uint32_t>(items_[i])} << i % 2 * kWordBits;
    }
    return bits;
  }

  // Takes a level as a table has it, counted from 1.
  bool contains_value(double level) const {
    return level >= 1 && level <= INT32_MAX &&
           contains(static_cast<uint32_t>(level) - 1);
  }

  // Calls visit(level) for each, ascending.
  template <class Visit>
  void for_each(Visit visit) const {
    for (uint32_t i = 0; i < items_.size(); ++i) {
      auto item = static_cast<uint32_t>(items_[i]);
      if (listed_) visit(item);
      for (; !listed_ && item != 0; item &= item - 1) {
        visit(i * kWordBits + __builtin_ctz(item));
      }
    }
  }

  std::vector<int32_t> levels() const {
    std::vector<int32_t> levels;
    for_each(
        [&](uint32_t one) { levels.push_back(static_cast<int32_t>(one)); });
    return levels;
  }

 private:
  static constexpr uint32_t kWordBits = 32;

  View<int32_t> items_;
  bool listed_;
};

}  // namespace copse

#endif  // COPSE_TREE_LEVEL_SET_H_
