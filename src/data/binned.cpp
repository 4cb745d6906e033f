#include "data/binned.h"

#include <cmath>
#include <functional>
#include <limits>

#include "data/cut_points.h"

namespace copse {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr size_t kSampledRowsPerBin = 128;
constexpr size_t kValuesPerCheck = size_t{1} << 16;

// Finds a number's bin by binary search without branches.
class BinFinder {
 public:
  explicit BinFinder(const std::vector<double>& cuts) : cuts_(cuts) {
    while (2 * first_step_ <= cuts.size()) first_step_ *= 2;
    cuts_.resize(2 * first_step_, kInfinity);
  }

  uint32_t operator()(double value) const {
    size_t below = 0;
    for (size_t step = first_step_; step > 0; step /= 2) {
      below +=
          step & (0 - static_cast<size_t>(cuts_[below + step - 1] < value));
    }
    return static_cast<uint32_t>(below);
  }

 private:
  std::vector<double> cuts_;
  size_t first_step_ = 1;
};

}  // namespace

BinnedColumn::BinnedColumn(const Column& column, size_t rows, size_t max_bins,
                           Context& context)
    : is_factor_(column.levels > 0),
      sparse_(column.sparse),
      stored_rows_(column.stored_rows) {
  if (is_factor_) {
    missing_code_ = column.levels;
    store_codes(column, context,
                [](double level) { return static_cast<uint32_t>(level) - 1; });
    return;
  }
  const size_t step = std::max<size_t>(rows / kSampledRowsPerBin / max_bins, 1);
  const CutPoints sampled = choose_cut_points(column, rows, max_bins, step);
  bin_numbers(column, rows, sampled.cuts, context);

  const bool missed_rare_values =
      sampled.one_value_per_bin && step > 1 &&
      std::any_of(ranges_.begin(), ranges_.end(), [](const Range& range) {
        return range.lowest < range.highest;
      });
  if (missed_rare_values) {
    bin_numbers(column, rows, choose_cut_points(column, rows, max_bins, 1).cuts,
                context);
  }
}

template <class CodeOf>
void BinnedColumn::store_codes(const Column& column, Context& context,
                               CodeOf code_of) {
  const auto fill = [&](auto& codes) {
    codes.resize(column.stored_count());
    for (size_t i = 0; i < codes.size(); ++i) {
      if (i % kValuesPerCheck == 0) context.check();
      const double value = column.stored_value(i);
      codes[i] = std::isnan(value) ? missing_code_ : code_of(value);
    }
    varies_ = std::adjacent_find(codes.begin(), codes.end(),
                                 std::not_equal_to()) != codes.end();
  };
  if (fits_bytes()) {
    fill(byte_codes_);
  } else {
    fill(wide_codes_);
  }
}

void BinnedColumn::bin_numbers(const Column& column, size_t rows,
                               const std::vector<double>& cuts,
                               Context& context) {
  missing_code_ = static_cast<uint32_t>(cuts.size() + 1);
  ranges_.assign(missing_code_, {kInfinity, -kInfinity});
  const BinFinder find_bin(cuts);
  const auto code_of = [&](double value) {
    const uint32_t code = find_bin(value);
    ranges_[code] = {std::min(ranges_[code].lowest, value),
                     std::max(ranges_[code].highest, value)};
    return code;
  };
  store_codes(column, context, code_of);
  if (column.stored_count() < rows) {
    zero_code_ = code_of(0);
    varies_ = !cuts.empty() || column.count_missing() > 0;
  }
}

std::pair<uint32_t, double> BinnedColumn::commonest() const {
  if (sparse_) return {zero_code_, 1};
  constexpr size_t kSampledRows = 512;
  const size_t rows = byte_codes_.size() + wide_codes_.size();
  std::vector<uint32_t> counts(missing_code_ + 1);
  for (size_t i = 0; i < kSampledRows; ++i)
    ++counts[stored_code(i * rows / kSampledRows)];
  const auto top = std::max_element(counts.begin(), counts.end());
  return {top - counts.begin(), *top / static_cast<double>(kSampledRows)};
}

BinnedTable bin_table(const Table& table, size_t max_bins, Context& context) {
  BinnedTable binned(table.columns.size());
  context.parallel_for(binned.size(), [&](size_t j, size_t /*worker*/) {
    binned[j] = BinnedColumn(table.columns[j], table.rows, max_bins, context);
  });
  return binned;
}

}  // namespace copse
