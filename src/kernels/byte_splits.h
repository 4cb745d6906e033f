#ifndef COPSE_KERNELS_BYTE_SPLITS_H_
#define COPSE_KERNELS_BYTE_SPLITS_H_

#include <array>

#include "base/span.h"

namespace copse {

// A byte for each row of a batch.
struct alignas(32) ByteColumn : std::array<uint8_t, 256> {};

// A split of a small tree, as a test of one ByteColumn.
struct ByteSplit {
  uint32_t byte_column = 0;
  // The leftmost leaves below it, and below its right child.
  uint8_t first_leaf = 0;
  uint8_t first_right_leaf = 0;
  // Bytes above this go right. For a factor, those with no bit in `left_set`.
  uint8_t last_left = 0;
  bool by_level = false;
  std::array<uint8_t, 32> left_set{};
};

// Finds each row's leaf in a tree, given its splits in preorder. It needs AVX2,
// without which the caller must use a TreeWalker.
void find_leaves_of_batch(View<ByteSplit> byte_splits,
                          const ByteColumn* byte_columns, ByteColumn& leaves);

}  // namespace copse

#endif  // COPSE_KERNELS_BYTE_SPLITS_H_
