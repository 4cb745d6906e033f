#ifndef COPSE_KERNELS_BYTE_SPLITS_H_
#define COPSE_KERNELS_BYTE_SPLITS_H_

#include <algorithm>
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

  void send_left(uint32_t code) {
    left_set[code / 8] |= static_cast<uint8_t>(1U << code % 8);
  }
  void send_up_to_last_left() {
    std::fill_n(left_set.begin(), last_left / 8, 0xFF);
    left_set[last_left / 8] = static_cast<uint8_t>((2U << last_left % 8) - 1);
  }
};

// Sets the leaves of a tree's splits, from its valid `links` (see tree/tree.h).
inline void link_byte_splits(View<int32_t> links, Span<ByteSplit> byte_splits) {
  const auto first_leaf = [&](int32_t link) {
    return link < 0 ? static_cast<uint8_t>(~link)
                    : byte_splits[link].first_leaf;
  };
  for (size_t split = byte_splits.size(); split-- > 0;) {
    byte_splits[split].first_leaf = first_leaf(links[3 * split + 1]);
    byte_splits[split].first_right_leaf = first_leaf(links[3 * split + 2]);
  }
}

// Finds each row's leaf in a tree, given its splits in preorder. It needs AVX2,
// without which the caller must use a TreeWalker.
void find_leaves_of_batch(View<ByteSplit> byte_splits,
                          const ByteColumn* byte_columns, ByteColumn& leaves);

}  // namespace copse

#endif  // COPSE_KERNELS_BYTE_SPLITS_H_
