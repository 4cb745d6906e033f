#ifndef COPSE_KERNELS_ROW_BITS_H_
#define COPSE_KERNELS_ROW_BITS_H_

// A small tree takes a batch of rows as sets of bits, so that a split costs a
// few instructions for all of them together.

#include <array>
#include <vector>

#include "base/span.h"

namespace copse {

constexpr size_t kBatchRows = 256;
constexpr size_t kMaxBatchLeaves = 256;

// A byte for each row of a batch.
struct alignas(32) BatchBytes : std::array<uint8_t, kBatchRows> {};

// A set of a batch's rows. Each byte has a row of every 32, so that vectors of
// BatchBytes turn into bits, and back, without moving across lanes.
struct alignas(32) RowBits : std::array<uint8_t, kBatchRows / 8> {
  void add(size_t row) {
    (*this)[row % size()] |= static_cast<uint8_t>(1U << row / size());
  }
};

// Adds to each set those before it.
void accumulate_rows(Span<RowBits> sets, bool avx2);

// Unions of sets, each of the `terms` since the last one's end.
struct RowUnions {
  struct Union {
    uint32_t end;
    bool complemented;
  };

  // Terms go so many at a time, which makes the loops easier to predict.
  static constexpr size_t kStep = 4;

  // Ends the union of the latest terms.
  void finish(bool complemented) {
    while (terms.size() % kStep != 0) terms.push_back(terms.back());
    unions.push_back({static_cast<uint32_t>(terms.size()), complemented});
  }

  std::vector<uint32_t> terms;
  std::vector<Union> unions;
};

void unite_rows(const RowUnions& plan, const RowBits* sets, RowBits* results,
                bool avx2);

// Passes the bytes of a column up to `last` or, if `by_set`, those in `set`.
struct ByteTest {
  uint32_t column = 0;
  uint8_t last = 0;
  bool by_set = false;
  std::array<uint8_t, 32> set{};

  void add_to_set(uint32_t byte) {
    by_set = true;
    set[byte / 8] |= static_cast<uint8_t>(1U << byte % 8);
  }
};

void test_bytes(View<ByteTest> tests, const BatchBytes* columns,
                RowBits* passed, bool avx2);

struct BitSplit {
  // The set of the rows that would go left, if they came here.
  uint32_t left_set;
  // The leaves below it, and the first of those below its right child.
  uint8_t first_leaf;
  uint8_t first_right_leaf;
  uint8_t last_leaf;
};

// The splits of a tree with these valid `links` (see tree/tree.h), each of
// which has the set of its own number.
std::vector<BitSplit> bit_splits(View<int32_t> links);

// Finds each row's leaf in a tree, given its splits in preorder.
void find_leaves_of_batch(View<BitSplit> splits, const RowBits* sets,
                          BatchBytes& leaves, bool avx2);

}  // namespace copse

#endif  // COPSE_KERNELS_ROW_BITS_H_
