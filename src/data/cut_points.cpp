#include "data/cut_points.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "base/sort.h"

namespace copse {
namespace {

// The row that is sampled from a block of `step` rows. Its position varies, so
// that periodic data cannot hide values from the sample.
size_t sampled_row(size_t block, size_t step) {
  return step == 1 ? block : block * step + mix_bits(block) % step;
}

}  // namespace

std::vector<ValueCount> count_values(const Column& column, size_t rows,
                                     size_t step) {
  const size_t blocks = rows / step;
  std::vector<uint64_t> keys;
  keys.reserve(std::min(blocks, column.stored_count()) + 1);
  size_t unstored_zeros = blocks;
  const auto take = [&](double value) {
    --unstored_zeros;
    if (!std::isnan(value)) keys.push_back(number_key(value));
  };
  if (column.sparse) {
    column.for_each_stored(0, blocks * step, [&](size_t row, double value) {
      if (row == sampled_row(row / step, step)) take(value);
    });
  } else {
    for (size_t block = 0; block < blocks; ++block) {
      take(column.stored_value(sampled_row(block, step)));
    }
  }
  if (unstored_zeros > 0) keys.push_back(number_key(0));
  KeySorter().sort(keys);

  std::vector<ValueCount> distinct;
  distinct.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i > 0 && keys[i] == keys[i - 1]) {
      ++distinct.back().count;
    } else {
      const double value = number_of(keys[i]);
      const bool for_unstored = value == 0 && unstored_zeros > 0;
      distinct.push_back({value, for_unstored ? unstored_zeros : 1});
    }
  }
  return distinct;
}

size_t sampling_step(size_t rows, size_t max_bins) {
  constexpr size_t kSampledRowsPerBin = 128;
  return std::max<size_t>(rows / kSampledRowsPerBin / max_bins, 1);
}

std::vector<ValueCount> summarize_numbers(const Column& column, size_t rows,
                                          size_t max_bins) {
  const size_t step = sampling_step(rows, max_bins);
  std::vector<ValueCount> distinct = count_values(column, rows, step);
  // Each value may get a bin, so none must be missed.
  if (step > 1 && distinct.size() <= max_bins) {
    return count_values(column, rows, 1);
  }
  for (ValueCount& entry : distinct) entry.count *= step;
  return distinct;
}

// A value that would fill a bin alone gets one, and the others share the rest
// evenly. Otherwise a column of mostly zeros would lose most of its bins.
std::vector<double> quantile_cuts(const std::vector<ValueCount>& distinct,
                                  size_t max_bins) {
  size_t rare_rows = 0;
  for (const ValueCount& entry : distinct) rare_rows += entry.count;
  const size_t common_count = rare_rows / max_bins + 1;
  size_t common_values = 0;
  for (const ValueCount& entry : distinct) {
    if (entry.count < common_count) continue;
    ++common_values;
    rare_rows -= entry.count;
  }

  std::vector<double> cuts;
  size_t in_bin = 0;
  for (size_t i = 0; i + 1 < distinct.size() && cuts.size() + 1 < max_bins;
       ++i) {
    const size_t bins_left = max_bins - cuts.size();
    const bool common = distinct[i].count >= common_count;
    if (common) {
      --common_values;
    } else {
      in_bin += distinct[i].count;
    }
    const size_t rare_bins = bins_left - std::min(bins_left, common_values);
    const bool full = in_bin * rare_bins >= rare_rows;
    const bool before_common =
        distinct[i + 1].count >= common_count && rare_bins > 1;
    if (common || full || before_common || distinct.size() - i <= bins_left) {
      cuts.push_back(distinct[i].value);
      rare_rows -= in_bin;
      in_bin = 0;
    }
  }
  return cuts;
}

}  // namespace copse
