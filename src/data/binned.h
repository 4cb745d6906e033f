#ifndef COPSE_DATA_BINNED_H_
#define COPSE_DATA_BINNED_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/table.h"

namespace copse {

// A predictor as small codes: one bin for each level of a factor or range of
// numbers, ascending, and then one for the missing values.
class BinnedColumn {
 public:
  static constexpr uint32_t kByteCodes = 256;

  BinnedColumn() = default;
  // Keeps a view of a sparse column's rows.
  BinnedColumn(const Column& column, size_t rows, size_t max_bins,
               Context& context);

  // An empty column of one shard, with capacity for `rows`. It is a factor if
  // it has `levels`. All shards use the same bins, whatever their rows.
  BinnedColumn(std::vector<double> cuts, size_t levels, bool varies,
               size_t rows);
  void append(const Column& column, size_t rows, Context& context);
  // Makes a bin's extremes include those of other shards.
  void widen(uint32_t code, double lowest, double highest);

  bool is_factor() const { return is_factor_; }
  uint32_t missing_code() const { return missing_code_; }
  bool fits_bytes() const { return missing_code_ < kByteCodes; }

  // Whether the training rows have more than one code.
  bool varies() const { return varies_; }

  // The extremes of the training values in a numeric column's bin.
  double lowest(uint32_t code) const { return ranges_[code].lowest; }
  double highest(uint32_t code) const { return ranges_[code].highest; }

  // A byte for every row, or empty if the column is sparse or needs more.
  View<uint8_t> dense_bytes() const {
    return sparse_ ? View<uint8_t>() : View<uint8_t>(byte_codes_);
  }

  // The code of a sparse column's zeros, or else the commonest one in a sample
  // of the rows, and whether it pays to skip the rows that have it.
  uint32_t common_code() const { return common_code_; }
  bool is_mostly_common() const { return mostly_common_; }

  // A sparse column stores codes for these rows alone.
  bool is_sparse() const { return sparse_; }
  View<int32_t> stored_rows() const { return stored_rows_; }
  uint32_t stored_code(size_t i) const {
    return fits_bytes() ? byte_codes_[i] : wide_codes_[i];
  }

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

 private:
  struct Range {
    double lowest;
    double highest;
  };

  template <class FindCodes>
  void store_codes(const Column& column, Context& context,
                   FindCodes find_codes);
  void store_levels(const Column& column, Context& context);
  void store_numbers(const Column& column, const std::vector<double>& cuts,
                     Context& context);
  void bin_numbers(const Column& column, size_t rows, size_t max_bins,
                   Context& context);
  void cut_numbers(const Column& column, size_t rows,
                   const std::vector<double>& cuts, Context& context);
  bool codes_differ() const;
  void find_common_code();

  bool is_factor_ = false;
  bool varies_ = false;
  bool mostly_common_ = false;
  bool sparse_ = false;
  uint32_t missing_code_ = 0;
  uint32_t common_code_ = 0;
  std::vector<Range> ranges_;
  // One of these has a code for each stored value.
  std::vector<uint8_t> byte_codes_;
  std::vector<uint32_t> wide_codes_;
  View<int32_t> stored_rows_;
  uint32_t zero_code_ = 0;
  // Only a shard's column keeps its cuts, to bin the rows that are appended.
  std::vector<double> cuts_;
};

using BinnedTable = std::vector<BinnedColumn>;

// A column with at most `max_bins` distinct values gets a bin for each.
BinnedTable bin_table(const Table& table, size_t max_bins, Context& context);

// Returns the negated lowest value and the highest value of each numeric bin,
// so that a maximum merges those of several shards. The bins are first widened
// to the `merged` extents, unless those are empty.
std::vector<double> exchange_bin_extents(BinnedTable& table,
                                         View<double> merged);

}  // namespace copse

#endif  // COPSE_DATA_BINNED_H_
