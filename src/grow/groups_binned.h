#ifndef COPSE_GROW_GROUPS_BINNED_H_
#define COPSE_GROW_GROUPS_BINNED_H_

#include <cmath>
#include <utility>
#include <vector>

#include "base/span.h"
#include "data/sampling.h"
#include "grow/code_reader.h"
#include "grow/groups.h"
#include "kernels/used_cells.h"

namespace copse {

// Groups by a histogram, which suits columns with not many more codes than the
// node has rows. The bins that the node leaves empty cost little.
class Histogram : public GroupCells {
 public:
  explicit Histogram(bool avx2) : avx2_(avx2) {}

  template <class Criterion>
  void fill(const Criterion& criterion, View<uint32_t> codes,
            View<DrawnRow> counted, uint32_t last_code) {
    const size_t width = criterion.width();
    reserve(last_code + 1, width);
    if (codes.size() >= 4 * (last_code + 16)) {
      add_many(criterion, codes, last_code + 1);
    } else {
      add_each(criterion, codes);
    }
    for (size_t i = 0; i < counted.size(); ++i) {
      rows_[codes[i]] += counted[i].count;
    }
    ids_ = occupied_.take(last_code + 1, avx2_);
  }

  // The same, given only the rows that lack the `common` code. Some rows must
  // have it, and their sums come by subtraction from the node's.
  template <class Criterion>
  void fill_except_common(const Criterion& criterion, View<CodedRow> others,
                          uint32_t common, View<DrawnRow> counted,
                          size_t node_rows, uint32_t last_code) {
    const size_t width = criterion.width();
    reserve(last_code + 1, width);
    double* sums = cells();
    for (const CodedRow other : others) {
      criterion.add_row(sums + other.code * width, other.position);
      occupied_.data()[other.code] = Flag::kSet;
    }
    for (size_t i = 0; !counted.empty() && i < others.size(); ++i) {
      rows_[others[i].code] += counted[others[i].position].count;
      node_rows -= counted[others[i].position].count;
    }
    rows_[common] = node_rows;
    occupied_.data()[common] = Flag::kSet;
    ids_ = occupied_.take(last_code + 1, avx2_);
    for (size_t k = 0; k < width; ++k) {
      double sum = 0;
      for (const uint32_t id : ids()) sum += sums[id * width + k];
      sums[common * width + k] = criterion.rest(k, sum);
    }
  }

  View<uint32_t> ids() const { return ids_; }
  static uint32_t code(uint32_t id) { return id; }
  size_t rows(uint32_t id) const { return rows_[id]; }

  template <class Criterion>
  void release(const Criterion& criterion) {
    for (const uint32_t id : ids()) {
      clear_cells(criterion, id);
      rows_[id] = 0;
    }
  }

 private:
  using Flag = UsedCells::Flag;

  template <class Criterion>
  void add_each(const Criterion& criterion, View<uint32_t> codes) {
    const size_t width = criterion.width();
    const size_t count = codes.size();
    Flag* occupied = occupied_.data();
    double* sums = cells();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      const uint32_t code = codes[i];
      criterion.add_row(sums + code * width, i);
      occupied[code] = Flag::kSet;
    }
  }

  // Rows alternate between two histograms, so that successive additions to one
  // cell need not wait for each other.
  template <class Criterion>
  void add_many(const Criterion& criterion, View<uint32_t> codes, size_t bins) {
    const size_t width = criterion.width();
    const size_t count = codes.size();
    reserve(2 * bins, width);
    double* even = cells();
    double* odd = even + bins * width;
#pragma GCC unroll 2
    for (size_t i = 1; i < count; i += 2) {
      criterion.add_row(even + codes[i - 1] * width, i - 1);
      criterion.add_row(odd + codes[i] * width, i);
    }
    if (count % 2 != 0) {
      criterion.add_row(even + codes.back() * width, count - 1);
    }
    for (size_t code = 0; code < bins; ++code) {
      double size = 0;
      for (size_t k = code * width; k < (code + 1) * width; ++k) {
        even[k] += std::exchange(odd[k], 0);
        size += std::abs(even[k]);
      }
      occupied_.data()[code] = static_cast<Flag>(size > 0);
    }
  }

  void reserve(size_t bins, size_t width) {
    reserve_cells(bins, width);
    if (rows_.size() < bins) rows_.resize(bins);
    occupied_.reserve(bins);
  }

  bool avx2_;
  UsedCells occupied_;
  std::vector<size_t> rows_;
  View<uint32_t> ids_;
};

}  // namespace copse

#endif  // COPSE_GROW_GROUPS_BINNED_H_
