#include "data/binned.h"

#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "data/bin_finder.h"
#include "data/cut_points.h"

namespace copse {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr size_t kValuesPerCheck = size_t{1} << 16;

}  // namespace

BinnedColumn::BinnedColumn(const Column& column, size_t rows, size_t max_bins,
                           Context& context)
    : is_factor_(column.levels > 0),
      sparse_(column.sparse),
      stored_rows_(column.stored_rows) {
  if (is_factor_) {
    missing_code_ = column.levels;
    store_levels(column, context);
    varies_ = codes_differ();
  } else {
    bin_numbers(column, rows, max_bins, context);
  }
  find_common_code();
}

BinnedColumn::BinnedColumn(std::vector<double> cuts, size_t levels, bool varies,
                           size_t rows)
    : is_factor_(levels > 0),
      varies_(varies),
      missing_code_(
          static_cast<uint32_t>(is_factor_ ? levels : cuts.size() + 1)),
      cuts_(std::move(cuts)) {
  // A cut is a value in its bin, though perhaps only in a held-out row.
  for (const double cut : cuts_) ranges_.push_back({cut, cut});
  ranges_.push_back({kInfinity, -kInfinity});
  if (fits_bytes()) {
    byte_codes_.reserve(rows);
  } else {
    wide_codes_.reserve(rows);
  }
}

void BinnedColumn::append(const Column& column, size_t rows, Context& context) {
  Column dense = column;
  std::vector<double> values(column.sparse ? rows : 0);
  if (column.sparse) {
    column.for_each_stored(
        0, rows, [&](size_t row, double value) { values[row] = value; });
    dense.reals = values;
  }
  if (is_factor_) {
    store_levels(dense, context);
  } else {
    store_numbers(dense, cuts_, context);
  }
}

void BinnedColumn::widen(uint32_t code, double lowest, double highest) {
  ranges_[code] = {std::min(lowest, ranges_[code].lowest),
                   std::max(highest, ranges_[code].highest)};
}

void BinnedColumn::store_levels(const Column& column, Context& context) {
  store_codes(column, context,
              [](const BinFinder::Numbers& levels, size_t count,
                 BinFinder::Bins& codes) {
                for (size_t i = 0; i < count; ++i) {
                  codes[i] =
                      levels[i] >= 1 ? static_cast<uint32_t>(levels[i]) - 1 : 0;
                }
              });
}

void BinnedColumn::bin_numbers(const Column& column, size_t rows,
                               size_t max_bins, Context& context) {
  const size_t step = sampling_step(rows, max_bins);
  const std::vector<ValueCount> sampled = count_values(column, rows, step);
  cut_numbers(column, rows, choose_cuts(sampled, max_bins), context);

  const bool missed_rare_values =
      sampled.size() <= max_bins && step > 1 &&
      std::any_of(ranges_.begin(), ranges_.end(), [](const Range& range) {
        return range.lowest < range.highest;
      });
  if (missed_rare_values) {
    cut_numbers(column, rows,
                choose_cuts(count_values(column, rows, 1), max_bins), context);
  }
}

// Appends the column's codes. find_codes() is called as BinFinder::find() is.
template <class FindCodes>
void BinnedColumn::store_codes(const Column& column, Context& context,
                               FindCodes find_codes) {
  const auto fill = [&](auto& stored) {
    const size_t before = stored.size();
    const size_t added = column.stored_count();
    stored.resize(before + added);
    BinFinder::Numbers values{};
    BinFinder::Bins codes;
    const uint32_t missing = missing_code_;
    for (size_t from = 0; from < added; from += values.size()) {
      if (from % kValuesPerCheck == 0) context.check();
      const size_t count = std::min(values.size(), added - from);
      for (size_t i = 0; i < count; ++i) {
        values[i] = column.stored_value(from + i);
      }
      find_codes(values, count, codes);
      auto* next = &stored[before + from];
      for (size_t i = 0; i < count; ++i) {
        next[i] = codes[i] + missing * uint32_t{std::isnan(values[i])};
      }
    }
  };
  if (fits_bytes()) {
    fill(byte_codes_);
  } else {
    fill(wide_codes_);
  }
}

void BinnedColumn::store_numbers(const Column& column,
                                 const std::vector<double>& cuts,
                                 Context& context) {
  const BinFinder finder(cuts);
  // A missing value compares false, and so widens nothing.
  const auto take = [ranges = ranges_.data()](uint32_t code, double value) {
    Range& range = ranges[code];
    range = {value < range.lowest ? value : range.lowest,
             value > range.highest ? value : range.highest};
  };
  store_codes(column, context,
              [&](const BinFinder::Numbers& values, size_t count,
                  BinFinder::Bins& codes) {
                finder.find(values, count, codes);
                for (size_t i = 0; i < count; ++i) take(codes[i], values[i]);
              });
}

void BinnedColumn::cut_numbers(const Column& column, size_t rows,
                               const std::vector<double>& cuts,
                               Context& context) {
  missing_code_ = static_cast<uint32_t>(cuts.size() + 1);
  ranges_.assign(missing_code_, {kInfinity, -kInfinity});
  byte_codes_.clear();
  wide_codes_.clear();
  store_numbers(column, cuts, context);
  varies_ = codes_differ();
  if (column.stored_count() < rows) {
    zero_code_ = BinFinder(cuts).find(0);
    widen(zero_code_, 0, 0);
    varies_ = !cuts.empty() || column.count_missing() > 0;
  }
}

bool BinnedColumn::codes_differ() const {
  const auto differ = [](const auto& codes) {
    return std::adjacent_find(codes.begin(), codes.end(),
                              std::not_equal_to()) != codes.end();
  };
  return differ(byte_codes_) || differ(wide_codes_);
}

void BinnedColumn::find_common_code() {
  if (sparse_) {
    common_code_ = zero_code_;
    mostly_common_ = true;
    return;
  }
  constexpr size_t kSampledRows = 256;
  const size_t rows = byte_codes_.size() + wide_codes_.size();
  std::vector<uint32_t> counts(missing_code_ + 1);
  for (size_t i = 0; i < kSampledRows; ++i) {
    ++counts[stored_code(i * rows / kSampledRows)];
  }
  const auto top = std::max_element(counts.begin(), counts.end());
  common_code_ = static_cast<uint32_t>(top - counts.begin());
  mostly_common_ = *top > kSampledRows * 2 / 3;
}

BinnedTable bin_table(const Table& table, size_t max_bins, Context& context) {
  BinnedTable binned(table.columns.size());
  context.parallel_for(binned.size(), [&](size_t j, size_t /*worker*/) {
    binned[j] = BinnedColumn(table.columns[j], table.rows, max_bins, context);
  });
  return binned;
}

std::vector<double> exchange_bin_extents(BinnedTable& table,
                                         View<double> merged) {
  std::vector<double> extents;
  for (BinnedColumn& column : table) {
    const uint32_t bins = column.is_factor() ? 0 : column.missing_code();
    for (uint32_t bin = 0; bin < bins; ++bin) {
      const size_t i = extents.size();
      if (!merged.empty()) column.widen(bin, -merged[i], merged[i + 1]);
      extents.insert(extents.end(), {-column.lowest(bin), column.highest(bin)});
    }
  }
  return extents;
}

}  // namespace copse
