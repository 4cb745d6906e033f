#ifndef COPSE_KERNELS_USED_CELLS_H_
#define COPSE_KERNELS_USED_CELLS_H_

#include <vector>

#include "base/span.h"

namespace copse {

// Flags the cells of a histogram that are in use, so that a small node spends
// little time on those that it leaves empty.
class UsedCells {
 public:
  // Unlike a char, this cannot alias the pointers in the loop that sets it.
  enum class Flag : uint8_t { kClear, kSet };

  void reserve(size_t count) {
    if (flags_.size() >= count + kBlock) return;
    flags_.resize(count + kBlock);
    indices_.resize(count + kBlock);
  }

  Flag* data() { return flags_.data(); }

  // Clears the flags, which must all lie below `count`, and returns the indices
  // of those that were set, ascending.
  Span<uint32_t> take(size_t count, bool avx2);

 private:
  // The kernels work this far past the end.
  static constexpr size_t kBlock = 32;

  std::vector<Flag> flags_;
  std::vector<uint32_t> indices_;
};

}  // namespace copse

#endif  // COPSE_KERNELS_USED_CELLS_H_
