#ifndef COPSE_KERNELS_MARKS_H_
#define COPSE_KERNELS_MARKS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/span.h"

namespace copse {

// Notes which cells of a histogram are in use, so that a small node costs
// little for those that it leaves empty.
class Marks {
 public:
  // Unlike a char, this cannot alias the pointers in the loop that sets it.
  enum class Mark : uint8_t { kClear, kSet };

  void reserve(size_t count) {
    if (marks_.size() >= count + kBlock) return;
    marks_.resize(count + kBlock);
    places_.resize(count + kBlock);
  }

  Mark* data() { return marks_.data(); }

  // Clears the marks, which must all lie below `count`, and returns their
  // places, ascending.
  Span<uint32_t> take(size_t count, bool avx2);

 private:
  // The kernels work this far past the end.
  static constexpr size_t kBlock = 32;

  std::vector<Mark> marks_;
  std::vector<uint32_t> places_;
};

}  // namespace copse

#endif  // COPSE_KERNELS_MARKS_H_
