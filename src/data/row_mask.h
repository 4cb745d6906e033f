#ifndef COPSE_DATA_ROW_MASK_H_
#define COPSE_DATA_ROW_MASK_H_

#include "base/span.h"

namespace copse {

// A bit for each member of an ensemble and each row, in bytes that the caller
// owns. Members share no byte, so threads can fill them in parallel.
class RowMask {
 public:
  static size_t bytes_needed(size_t members, size_t rows) {
    return members * ((rows + 7) / 8);
  }

  RowMask() = default;
  RowMask(Span<uint8_t> bytes, size_t rows)
      : bytes_(bytes), stride_(bytes_needed(1, rows)) {}

  bool empty() const { return bytes_.empty(); }

  bool has(size_t member, size_t row) const {
    return (bytes_[member * stride_ + row / 8] >> (row % 8) & 1) != 0;
  }

  // Sets the member's bit for those of the first `rows` rows that pass `test`.
  template <class Test>
  void fill(size_t member, size_t rows, Test test) {
    for (size_t byte = 0; byte < stride_; ++byte) {
      unsigned bits = 0;
      for (size_t bit = 0; bit < 8 && byte * 8 + bit < rows; ++bit) {
        bits |= static_cast<unsigned>(test(byte * 8 + bit)) << bit;
      }
      bytes_[member * stride_ + byte] = static_cast<uint8_t>(bits);
    }
  }

 private:
  Span<uint8_t> bytes_;
  size_t stride_ = 0;
};

}  // namespace copse

#endif  // COPSE_DATA_ROW_MASK_H_
