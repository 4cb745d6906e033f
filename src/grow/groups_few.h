#ifndef COPSE_GROW_GROUPS_FEW_H_
#define COPSE_GROW_GROUPS_FEW_H_

#include <array>
#include <cstring>

#include "base/span.h"
#include "data/sampling.h"
#include "grow/groups.h"

namespace copse {

// Groups the rows of a small node, as most nodes are. A row's cell is the
// number of rows with a lower code, which needs no sorting and no branch.
class FewRows : public GroupCells {
 public:
  static constexpr size_t kMaxRows = 32;
  static constexpr uint32_t kLastCode = INT16_MAX;

  template <class Criterion>
  void fill(const Criterion& criterion, View<uint32_t> codes,
            View<DrawnRow> counted, uint32_t /*last_code*/) {
    const size_t width = criterion.width();
    reserve_cells(kMaxRows, width);
    if (codes.size() <= kLanes) {
      rank<1>(codes);
    } else if (codes.size() <= 2 * kLanes) {
      rank<2>(codes);
    } else {
      rank<kMaxRows / kLanes>(codes);
    }
    double* sums = cells();
    uint32_t occupied = 0;
    for (size_t i = 0; i < codes.size(); ++i) {
      const size_t id = ranks_[i];
      criterion.add_row(sums + id * width, i);
      codes_[id] = codes[i];
      occupied |= 1U << id;
    }
    if (!counted.empty()) rows_.fill(0);
    for (size_t i = 0; i < counted.size(); ++i) {
      rows_[ranks_[i]] += counted[i].count;
    }
    size_t size = 0;
    for (; occupied != 0; occupied &= occupied - 1) {
      ids_[size++] = __builtin_ctz(occupied);
    }
    size_ = size;
  }

  View<uint32_t> ids() const { return {ids_.data(), size_}; }
  uint32_t code(uint32_t id) const { return codes_[id]; }
  size_t rows(uint32_t id) const { return rows_[id]; }

  template <class Criterion>
  void release(const Criterion& criterion) {
    for (const uint32_t id : ids()) clear_cells(criterion, id);
  }

 private:
  // Every 64-bit processor has vectors of this size.
  static constexpr size_t kLanes = 8;
  using Lanes = int16_t __attribute__((vector_size(2 * kLanes)));

  template <size_t kVectors>
  void rank(View<uint32_t> codes) {
    // The codes are padded to be read this far, and the excess is never used.
    using Wide __attribute__((vector_size(4 * kLanes), aligned(4), may_alias)) =
        uint32_t;
    static_assert(alignof(Wide) == 4);
    Lanes own[kVectors];         // NOLINT(modernize-avoid-c-arrays)
    Lanes lower[kVectors] = {};  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 4
    for (size_t v = 0; v < kVectors; ++v) {
      own[v] = __builtin_convertvector(
          reinterpret_cast<const Wide*>(codes.data())[v], Lanes);
    }
    for (const uint32_t code : codes) {
#pragma GCC unroll 4
      for (size_t v = 0; v < kVectors; ++v) {
        lower[v] -= own[v] > static_cast<int16_t>(code);
      }
    }
    std::memcpy(ranks_.data(), &lower, sizeof lower);
  }

  std::array<uint16_t, kMaxRows> ranks_{};
  std::array<uint32_t, kMaxRows> codes_{};
  std::array<size_t, kMaxRows> rows_{};
  std::array<uint32_t, kMaxRows> ids_{};
  size_t size_ = 0;
};

}  // namespace copse

#endif  // COPSE_GROW_GROUPS_FEW_H_
