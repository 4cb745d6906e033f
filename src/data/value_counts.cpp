#include "data/value_counts.h"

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

// Adds every value beyond the range of the sample, which are about as many as
// one step has rows. A code such as -9999 may be too rare to be sampled.
void add_extremes(const Column& column, std::vector<uint64_t>& keys,
                  double lowest, double highest) {
  for (size_t i = 0; i < column.stored_count(); ++i) {
    const double value = column.stored_value(i);
    if (value < lowest || value > highest) keys.push_back(number_key(value));
  }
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
  if (keys.empty()) return {};
  const auto [first, last] = std::minmax_element(keys.begin(), keys.end());
  const double lowest = number_of(*first);
  const double highest = number_of(*last);
  if (step > 1) add_extremes(column, keys, lowest, highest);
  KeySorter().sort(keys);

  std::vector<ValueCount> distinct;
  distinct.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    const double value = number_of(keys[i]);
    const size_t count = value < lowest || value > highest ? 1 : step;
    if (i > 0 && keys[i] == keys[i - 1]) {
      distinct.back().count += count;
    } else {
      const bool for_unstored = value == 0 && unstored_zeros > 0;
      distinct.push_back({value, for_unstored ? unstored_zeros * step : count});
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
  return distinct;
}

}  // namespace copse
