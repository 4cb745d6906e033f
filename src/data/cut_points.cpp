#include "data/cut_points.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>

namespace copse {
namespace {

using Values = std::vector<ValueCount>;

// Fewer bins than this have none to spare, and are all cut by count.
constexpr size_t kMinBinsToSpare = 64;
constexpr size_t kBinsPerSpreadCut = 3;
constexpr size_t kBinsPerSpike = 16;
// A value is a spike if it is this many times as frequent as the mean value.
constexpr size_t kSpikeRatio = 8;

size_t total_count(const Values& distinct) {
  size_t rows = 0;
  for (const ValueCount& entry : distinct) rows += entry.count;
  return rows;
}

// The least count of the most frequent spikes, such as a code for "unknown"
// among measurements, of which there are at most `most`.
size_t spike_count(const Values& distinct, size_t most) {
  const size_t least = kSpikeRatio * total_count(distinct) / distinct.size();
  std::vector<size_t> counts;
  for (const ValueCount& entry : distinct) {
    if (entry.count >= least) counts.push_back(entry.count);
  }
  if (counts.size() <= most) return least;
  std::sort(counts.begin(), counts.end(), std::greater());
  return counts[most] + 1;
}

// Returns where each bin ends in `distinct`. A value that would fill a bin, or
// has `alone` rows, gets one to itself, and the others share the rest evenly.
// Otherwise a column of mostly zeros would lose most of its bins.
std::vector<size_t> cut_by_count(const Values& distinct, size_t bins,
                                 size_t alone) {
  size_t rare_rows = total_count(distinct);
  const size_t common_count = std::min(rare_rows / bins + 1, alone);
  size_t common_values = 0;
  for (const ValueCount& entry : distinct) {
    if (entry.count < common_count) continue;
    ++common_values;
    rare_rows -= entry.count;
  }

  std::vector<size_t> ends;
  size_t in_bin = 0;
  for (size_t i = 0; i + 1 < distinct.size() && ends.size() + 1 < bins; ++i) {
    const size_t bins_left = bins - ends.size();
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
      ends.push_back(i + 1);
      rare_rows -= in_bin;
      in_bin = 0;
    }
  }
  ends.push_back(distinct.size());
  return ends;
}

// A cut of the bin [from, to) into two that meet at `middle`.
struct BinSplit {
  // The square root of the fall in the values' sum of squares.
  double gain;
  size_t from;
  size_t middle;
  size_t to;

  bool operator<(const BinSplit& other) const {
    return std::pair(gain, other.from) < std::pair(other.gain, from);
  }
};

// The bin must have two values or more. It measures them as shares of its
// width, so that no size of number overflows or loses its differences.
BinSplit best_split(const Values& distinct, size_t from, size_t to) {
  const auto half = [&](size_t i) {
    constexpr double kLargest = std::numeric_limits<double>::max();
    return std::clamp(distinct[i].value, -kLargest, kLargest) / 2;
  };
  const double width =
      std::max(half(to - 1) - half(from), std::numeric_limits<double>::min());
  const auto count = [&](size_t i) {
    return static_cast<double>(distinct[i].count);
  };
  const auto term = [&, lowest = half(from), scale = 1 / width](size_t i) {
    return (half(i) - lowest) * scale * count(i);
  };
  double rows = 0;
  double sum = 0;
  for (size_t i = from; i < to; ++i) {
    rows += count(i);
    sum += term(i);
  }
  BinSplit best{0, from, from + 1, to};
  double left_rows = 0;
  double left_sum = 0;
  for (size_t i = from; i + 1 < to; ++i) {
    left_rows += count(i);
    left_sum += term(i);
    const double excess = sum * left_rows - left_sum * rows;
    const double fall = excess * excess / (left_rows * (rows - left_rows));
    best.middle = fall > best.gain ? i + 1 : best.middle;
    best.gain = std::max(best.gain, fall);
  }
  best.gain = width * std::sqrt(best.gain / rows);
  return best;
}

// Splits the bins whose values are most spread out, until there are `bins`.
void cut_by_spread(const Values& distinct, size_t bins,
                   std::vector<size_t>& ends) {
  std::priority_queue<BinSplit> splits;
  const auto offer = [&](size_t from, size_t to) {
    if (to - from > 1) splits.push(best_split(distinct, from, to));
  };
  for (size_t b = 0; b < ends.size(); ++b) {
    offer(b == 0 ? 0 : ends[b - 1], ends[b]);
  }
  while (ends.size() < bins && !splits.empty()) {
    const BinSplit split = splits.top();
    splits.pop();
    ends.push_back(split.middle);
    offer(split.from, split.middle);
    offer(split.middle, split.to);
  }
  std::sort(ends.begin(), ends.end());
}

}  // namespace

// Bins of equal count suit the bulk of a column, but would lump a long tail, or
// both sides of a gap, into one. So a share of the cuts goes by spread instead.
std::vector<double> choose_cuts(const Values& distinct, size_t max_bins) {
  std::vector<size_t> ends;
  if (max_bins < kMinBinsToSpare || distinct.size() <= max_bins) {
    ends = cut_by_count(distinct, max_bins, SIZE_MAX);
  } else {
    ends = cut_by_count(distinct, max_bins - max_bins / kBinsPerSpreadCut,
                        spike_count(distinct, max_bins / kBinsPerSpike));
    cut_by_spread(distinct, max_bins, ends);
  }
  std::vector<double> cuts;
  for (size_t b = 0; b + 1 < ends.size(); ++b) {
    cuts.push_back(distinct[ends[b] - 1].value);
  }
  return cuts;
}

}  // namespace copse
