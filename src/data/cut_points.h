#ifndef COPSE_DATA_CUT_POINTS_H_
#define COPSE_DATA_CUT_POINTS_H_

#include <cstddef>
#include <vector>

#include "data/table.h"

namespace copse {

struct CutPoints {
  // Bin b holds the values in (cuts[b - 1], cuts[b]]. The last bin has no cut.
  std::vector<double> cuts;
  // Whether every distinct value that was looked at got a bin to itself.
  bool one_value_per_bin = false;
};

struct ValueCount {
  double value;
  size_t count;
};

// Of how many rows one is enough to look at.
size_t sampling_step(size_t rows, size_t max_bins);

// A column's distinct values, ascending. Of many, it is a sample of them, with
// counts scaled up. Those of several tables can be merged.
std::vector<ValueCount> summarize_numbers(const Column& column, size_t rows,
                                          size_t max_bins);

std::vector<double> quantile_cuts(const std::vector<ValueCount>& distinct,
                                  size_t max_bins);

// Cuts a numeric column into at most `max_bins` bins of about equal size,
// looking at one row in every `step`. Every bin holds one of its values.
CutPoints choose_cut_points(const Column& column, size_t rows, size_t max_bins,
                            size_t step);

}  // namespace copse

#endif  // COPSE_DATA_CUT_POINTS_H_
