#ifndef COPSE_TREE_GROUPS_H_
#define COPSE_TREE_GROUPS_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "base/sort.h"
#include "base/span.h"
#include "data/sampling.h"
#include "tree/code_reader.h"

namespace copse {

// Three ways to group a node's rows by their code in one column. All offer:
//
//   fill(criterion, codes, counted, last_code)   groups the rows
//   ids()                        the groups, in ascending order of code
//   code(id)                     a group's code
//   rows(id)                     its total count, if `counted` had the rows
//   add_to(criterion, sum, id)   adds its rows to statistics
//   release(criterion)           must come before the next fill()

// For codes that are not many more than the rows. Costs little for the bins
// that the node leaves empty.
class Histogram {
 public:
  template <class Criterion>
  void fill(const Criterion& criterion, View<uint32_t> codes,
            View<DrawnRow> counted, uint32_t last_code) {
    const size_t width = criterion.width();
    reserve(last_code / 64 * 64 + 64, width);
    if (codes.size() >= 4 * (last_code + 16)) {
      add_many(criterion, codes, last_code + 1);
    } else {
      add_each(criterion, codes);
    }
    for (size_t i = 0; i < counted.size(); ++i) {
      rows_[codes[i]] += counted[i].count;
    }
    list_occupied(last_code);
  }

  // The same, given only the rows that lack the `common` code. There must be
  // some that have it, and its group is what the others leave of the node.
  template <class Criterion>
  void fill_around(const Criterion& criterion, View<CodedRow> others,
                   uint32_t common, View<DrawnRow> counted, size_t node_rows,
                   uint32_t last_code) {
    const size_t width = criterion.width();
    reserve(last_code / 64 * 64 + 64, width);
    double* cells = cells_.data();
    for (const CodedRow other : others) {
      criterion.add_row(cells + other.code * width, other.place);
      occupied_[other.code] = Flag::kSet;
    }
    for (size_t i = 0; !counted.empty() && i < others.size(); ++i) {
      rows_[others[i].code] += counted[others[i].place].count;
      node_rows -= counted[others[i].place].count;
    }
    rows_[common] = node_rows;
    occupied_[common] = Flag::kSet;
    list_occupied(last_code);
    for (size_t k = 0; k < width; ++k) {
      double sum = 0;
      for (const uint32_t id : ids()) sum += cells[id * width + k];
      cells[common * width + k] = criterion.rest(k, sum);
    }
  }

  View<uint32_t> ids() const { return {ids_.data(), size_}; }
  static uint32_t code(uint32_t id) { return id; }
  size_t rows(uint32_t id) const { return rows_[id]; }

  template <class Criterion>
  void add_to(const Criterion& criterion, double* sum, uint32_t id) const {
    const size_t width = criterion.width();
    for (size_t k = 0; k < width; ++k) sum[k] += cells_[id * width + k];
  }

  template <class Criterion>
  void release(const Criterion& criterion) {
    for (const uint32_t id : ids()) {
      std::fill_n(&cells_[id * criterion.width()], criterion.width(), 0.0);
      occupied_[id] = Flag::kClear;
      rows_[id] = 0;
    }
  }

 private:
  // Unlike a char, this cannot alias the pointers in the loop that sets it.
  enum class Flag : uint8_t { kClear, kSet };

  template <class Criterion>
  void add_each(const Criterion& criterion, View<uint32_t> codes) {
    const size_t width = criterion.width();
    const size_t count = codes.size();
    Flag* occupied = occupied_.data();
    double* cells = cells_.data();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      const uint32_t code = codes[i];
      criterion.add_row(cells + code * width, i);
      occupied[code] = Flag::kSet;
    }
  }

  // Rows take turns between two histograms, so that those with one code need
  // not wait for each other.
  template <class Criterion>
  void add_many(const Criterion& criterion, View<uint32_t> codes, size_t bins) {
    const size_t width = criterion.width();
    const size_t count = codes.size();
    reserve(2 * bins, width);
    double* even = cells_.data();
    double* odd = even + bins * width;
#pragma GCC unroll 2
    for (size_t i = 1; i < count; i += 2) {
      criterion.add_row(even + codes[i - 1] * width, i - 1);
      criterion.add_row(odd + codes[i] * width, i);
    }
    if (count % 2 != 0)
      criterion.add_row(even + codes.back() * width, count - 1);
    for (size_t code = 0; code < bins; ++code) {
      double size = 0;
      for (size_t k = code * width; k < (code + 1) * width; ++k) {
        even[k] += std::exchange(odd[k], 0);
        size += std::abs(even[k]);
      }
      occupied_[code] = static_cast<Flag>(size > 0);
    }
  }

  void reserve(size_t bins, size_t width) {
    if (cells_.size() < bins * width) cells_.resize(bins * width);
    if (ids_.size() >= bins) return;
    occupied_.resize(bins);
    rows_.resize(bins);
    ids_.resize(bins);
  }

  // Eight flags as eight bits. The product gathers each byte's lowest bit.
  uint64_t flag_bits(uint32_t first) const {
    const Flag* flags = &occupied_[first];
    const auto flag = [&](int i) {
      return static_cast<uint64_t>(flags[i]) << (8 * i);
    };
    const uint64_t bytes = flag(0) | flag(1) | flag(2) | flag(3) | flag(4) |
                           flag(5) | flag(6) | flag(7);
    return bytes * 0x0102040810204080 >> 56;
  }

  void list_occupied(uint32_t last_code) {
    size_t size = 0;
    for (uint32_t first = 0; first <= last_code; first += 64) {
      const auto half = [&](uint32_t i) {
        return flag_bits(i) | flag_bits(i + 8) << 8 | flag_bits(i + 16) << 16 |
               flag_bits(i + 24) << 24;
      };
      uint64_t bits = half(first);
      if (first + 32 <= last_code) bits |= half(first + 32) << 32;
      for (; bits != 0; bits &= bits - 1) {
        ids_[size++] = first + __builtin_ctzll(bits);
      }
    }
    size_ = size;
  }

  std::vector<double> cells_;
  std::vector<Flag> occupied_;
  std::vector<size_t> rows_;
  std::vector<uint32_t> ids_;
  size_t size_ = 0;
};

// For the small nodes, which are most. A row's cell is the number of rows with
// a lower code, which takes no sorting and no branch to find.
class FewRows {
 public:
  static constexpr size_t kMostRows = 32;
  static constexpr uint32_t kLastCode = INT16_MAX;

  template <class Criterion>
  void fill(const Criterion& criterion, View<uint32_t> codes,
            View<DrawnRow> counted, uint32_t /*last_code*/) {
    const size_t width = criterion.width();
    if (cells_.size() < kMostRows * width) cells_.resize(kMostRows * width);
    if (codes.size() <= kLanes) {
      rank<1>(codes);
    } else if (codes.size() <= 2 * kLanes) {
      rank<2>(codes);
    } else {
      rank<kMostRows / kLanes>(codes);
    }
    double* cells = cells_.data();
    uint32_t occupied = 0;
    for (size_t i = 0; i < codes.size(); ++i) {
      const size_t id = ranks_[i];
      criterion.add_row(cells + id * width, i);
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
  void add_to(const Criterion& criterion, double* sum, uint32_t id) const {
    const size_t width = criterion.width();
    for (size_t k = 0; k < width; ++k) sum[k] += cells_[id * width + k];
  }

  template <class Criterion>
  void release(const Criterion& criterion) {
    for (const uint32_t id : ids()) {
      std::fill_n(&cells_[id * criterion.width()], criterion.width(), 0.0);
    }
  }

 private:
  // Every 64-bit processor has vectors of this size.
  static constexpr size_t kLanes = 8;
  using Lanes = int16_t __attribute__((vector_size(2 * kLanes)));

  template <size_t kVectors>
  void rank(View<uint32_t> codes) {
    // The codes have room to be read this far, and the excess is never used.
    using Wide = uint32_t
        __attribute__((vector_size(4 * kLanes), aligned(4), may_alias));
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

  std::vector<double> cells_;
  std::array<uint16_t, kMostRows> ranks_{};
  std::array<uint32_t, kMostRows> codes_{};
  std::array<size_t, kMostRows> rows_{};
  std::array<uint32_t, kMostRows> ids_{};
  size_t size_ = 0;
};

// For any codes: the rows sorted by code, so that a group is a run of them.
class SortedRows {
 public:
  template <class Criterion>
  void fill(const Criterion& /*criterion*/, View<uint32_t> codes,
            View<DrawnRow> counted, uint32_t /*last_code*/) {
    const size_t count = codes.size();
    if (keys_.size() < count) reserve(count);
    counted_ = counted;
    for (uint32_t i = 0; i < count; ++i) keys_[i] = pair_key(codes[i], i);
    sorter_.sort({keys_.data(), count});
    size_t last = 0;
    for (uint32_t i = 1; i < count; ++i) {
      starts_[last + 1] = i;
      last += major_of(keys_[i]) != major_of(keys_[i - 1]) ? 1 : 0;
    }
    size_ = last + 1;
    starts_[size_] = static_cast<uint32_t>(count);
  }

  View<uint32_t> ids() const { return {ids_.data(), size_}; }
  uint32_t code(uint32_t id) const { return major_of(keys_[starts_[id]]); }

  size_t rows(uint32_t id) const {
    size_t rows = 0;
    for (const uint64_t key : run(id)) rows += counted_[minor_of(key)].count;
    return rows;
  }

  template <class Criterion>
  void add_to(const Criterion& criterion, double* sum, uint32_t id) const {
    for (const uint64_t key : run(id)) criterion.add_row(sum, minor_of(key));
  }

  template <class Criterion>
  void release(const Criterion& /*criterion*/) {}

 private:
  View<uint64_t> run(uint32_t id) const {
    return View<uint64_t>(keys_).slice(starts_[id], starts_[id + 1]);
  }

  void reserve(size_t count) {
    keys_.resize(count);
    starts_.resize(count + 1);
    ids_.resize(count);
    std::iota(ids_.begin(), ids_.end(), 0);
  }

  KeySorter sorter_;
  std::vector<uint64_t> keys_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> ids_;
  View<DrawnRow> counted_;
  size_t size_ = 0;
};

}  // namespace copse

#endif  // COPSE_TREE_GROUPS_H_
