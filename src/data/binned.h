#ifndef COPSE_DATA_BINNED_H_
#define COPSE_DATA_BINNED_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/sampling.h"
#include "data/table.h"

namespace copse {

// A predictor as small codes: one bin for each level of a factor or stretch
// of numbers, ascending, and then one for the missing values.
class BinnedColumn {
 public:
  static constexpr uint32_t kByteCodes = 256;

  BinnedColumn() = default;
  // Keeps a view of a sparse column's rows.
  BinnedColumn(const Column& column, size_t rows, size_t max_bins,
               Context& context);

  bool is_factor() const { return is_factor_; }
  uint32_t missing_code() const { return missing_code_; }
  bool fits_bytes() const { return missing_code_ < kByteCodes; }

  // Whether the training rows have more than one code.
  bool varies() const { return varies_; }

  // The extremes of the training values in a numeric column's bin.
  double lowest(uint32_t code) const { return ranges_[code].lowest; }
  double highest(uint32_t code) const { return ranges_[code].highest; }

  // Writes the codes of the given ascending rows. Returns whether they vary.
  bool gather(View<DrawnRow> rows, uint32_t* codes) const {
    return fits_bytes() ? gather(byte_codes_, rows, codes)
                        : gather(wide_codes_, rows, codes);
  }

  // A byte for every row, or empty if the column is sparse or needs more.
  View<uint8_t> dense_bytes() const {
    return sparse_ ? View<uint8_t>() : View<uint8_t>(byte_codes_);
  }

  // The code of a sparse column's zeros, or else the commonest one in a sample
  // of the rows, and the share of them that it has.
  std::pair<uint32_t, double> commonest() const;

  // Calls visit(row, code) for every row but a sparse column's unstored ones.
  template <class Visit>
  void for_each_stored(Visit visit) const {
    for (size_t i = 0; i < byte_codes_.size() + wide_codes_.size(); ++i) {
      visit(sparse_ ? static_cast<size_t>(stored_rows_[i]) : i, stored_code(i));
    }
  }

  // Calls use(pointer to a code for every row).
  template <class Use>
  void with_all_codes(size_t rows, std::vector<uint32_t>& scratch,
                      Use use) const {
    if (sparse_) {
      scratch.assign(rows, zero_code_);
      for_each_stored([&](size_t row, uint32_t code) { scratch[row] = code; });
      use(scratch.data());
    } else if (fits_bytes()) {
      use(byte_codes_.data());
    } else {
      use(wide_codes_.data());
    }
  }

  // Starts loading the codes that gather() will read, if they are few.
  void prefetch(View<DrawnRow> rows) const {
    constexpr size_t kLine = 64;
    if (sparse_ || !fits_bytes()) return;
    const uint8_t* codes = byte_codes_.data();
    if (rows.size() * kLine > byte_codes_.size()) {
      if (byte_codes_.size() > kLine * kLine) return;
      for (size_t i = 0; i < byte_codes_.size(); i += kLine) {
        __builtin_prefetch(codes + i);
      }
    } else if (rows.size() <= kLine) {
      for (const DrawnRow& drawn : rows) __builtin_prefetch(codes + drawn.row);
    }
  }

 private:
  struct Range {
    double lowest;
    double highest;
  };

  uint32_t stored_code(size_t i) const {
    return fits_bytes() ? byte_codes_[i] : wide_codes_[i];
  }

  template <class CodeOf>
  void store_codes(const Column& column, Context& context, CodeOf code_of);
  void bin_numbers(const Column& column, size_t rows,
                   const std::vector<double>& cuts, Context& context);

  template <class Code>
  bool gather(const std::vector<Code>& stored, View<DrawnRow> rows,
              uint32_t* codes) const {
    if (sparse_) return gather_sparse(stored, rows, codes);
    const Code* code_of_row = stored.data();
    const size_t count = rows.size();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) codes[i] = code_of_row[rows[i].row];
    return differ(codes, count);
  }

  static bool differ(const uint32_t* codes, size_t count) {
    return codes[0] != codes[count - 1] ||
           !std::equal(codes + 1, codes + count, codes);
  }

  // Intersects the two lists of rows, skipping ahead in each by turns.
  template <class Code>
  bool gather_sparse(const std::vector<Code>& stored, View<DrawnRow> rows,
                     uint32_t* codes) const {
    std::fill_n(codes, rows.size(), zero_code_);
    size_t found = 0;
    const DrawnRow* row = rows.begin();
    const int32_t* entry = stored_rows_.begin();
    while (row != rows.end() && entry != stored_rows_.end()) {
      const auto stored_row = static_cast<uint32_t>(*entry);
      if (row->row < stored_row) {
        row = std::partition_point(row, rows.end(), [=](const DrawnRow& drawn) {
          return drawn.row < stored_row;
        });
      } else if (stored_row < row->row) {
        entry = std::lower_bound(entry, stored_rows_.end(),
                                 static_cast<int32_t>(row->row));
      } else {
        codes[row++ - rows.begin()] = stored[entry++ - stored_rows_.begin()];
        ++found;
      }
    }
    return found > 0 && differ(codes, rows.size());
  }

  bool is_factor_ = false;
  bool varies_ = false;
  uint32_t missing_code_ = 0;
  std::vector<Range> ranges_;
  // One of these has a code for each stored value.
  std::vector<uint8_t> byte_codes_;
  std::vector<uint32_t> wide_codes_;
  bool sparse_ = false;
  View<int32_t> stored_rows_;
  uint32_t zero_code_ = 0;
};

using BinnedTable = std::vector<BinnedColumn>;

// A column with at most `max_bins` distinct values gets a bin for each.
BinnedTable bin_table(const Table& table, size_t max_bins, Context& context);

}  // namespace copse

#endif  // COPSE_DATA_BINNED_H_
