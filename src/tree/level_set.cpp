#include "tree/level_set.h"

namespace copse {

size_t LevelSet::append(View<uint32_t> levels, std::vector<int32_t>& sets) {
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

std::vector<int32_t> LevelSet::levels() const {
  if (listed_) return {items_.begin(), items_.end()};
  std::vector<int32_t> levels;
  for (size_t level = 0; level < items_.size() * kWordBits; ++level) {
    if (contains(static_cast<uint32_t>(level))) {
      levels.push_back(static_cast<int32_t>(level));
    }
  }
  return levels;
}

}  // namespace copse
