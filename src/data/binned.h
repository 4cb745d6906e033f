#ifndef COPSE_DATA_BINNED_H_
#define COPSE_DATA_BINNED_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.h"
#include "base/span.h"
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

  // The extremes of the training values in a numeric column's bin.
  double lowest(uint32_t code) const { return ranges_[code].lowest; }
  double highest(uint32_t code) const { return ranges_[code].highest; }

  // Writes the codes of the given ascending rows. Returns whether they vary.
  bool gather(View<uint32_t> rows, uint32_t* codes) const {
    return fits_bytes() ? gather(byte_codes_, rows, codes)
                        : gather(wide_codes_, rows, codes);
  }

 private:
  struct Range {
    double lowest;
    double highest;
  };

  template <class CodeOf>
  void store_codes(const Column& column, Context& context, CodeOf code_of);
  void bin_numbers(const Column& column, size_t rows,
                   const std::vector<double>& cuts, Context& context);

  template <class Code>
  bool gather(const std::vector<Code>& stored, View<uint32_t> rows,
              uint32_t* codes) const {
    if (sparse_) return gather_sparse(stored, rows, codes);
    const Code* code_of_row = stored.data();
    const uint32_t first = code_of_row[rows[0]];
    uint32_t differences = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      codes[i] = code_of_row[rows[i]];
      differences |= codes[i] ^ first;
    }
    return differences != 0;
  }

  // Intersects the two lists of rows, skipping ahead in each by turns.
  template <class Code>
  bool gather_sparse(const std::vector<Code>& stored, View<uint32_t> rows,
                     uint32_t* codes) const {
    std::fill_n(codes, rows.size(), zero_code_);
    size_t found = 0;
    const uint32_t* row = rows.begin();
    const int32_t* entry = stored_rows_.begin();
    while (row != rows.end() && entry != stored_rows_.end()) {
      const auto stored_row = static_cast<uint32_t>(*entry);
      if (*row < stored_row) {
        row = std::lower_bound(row, rows.end(), stored_row);
      } else if (stored_row < *row) {
        entry = std::lower_bound(entry, stored_rows_.end(),
                                 static_cast<int32_t>(*row));
      } else {
        codes[row++ - rows.begin()] = stored[entry++ - stored_rows_.begin()];
        ++found;
      }
    }
    return found > 0 && !std::equal(codes + 1, codes + rows.size(), codes);
  }

  bool is_factor_ = false;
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
