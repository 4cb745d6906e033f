#ifndef COPSE_DATA_VALUE_COUNTS_H_
#define COPSE_DATA_VALUE_COUNTS_H_

#include <vector>

#include "data/table.h"

namespace copse {

struct ValueCount {
  double value;
  size_t count;
};

// Looking at one row in this many is enough to choose the cuts.
size_t sampling_step(size_t rows, size_t max_bins);

// The distinct non-missing values among one row in every `step`, and any that
// lie beyond them all, ascending. The counts are scaled up to all the rows.
std::vector<ValueCount> count_values(const Column& column, size_t rows,
                                     size_t step);

// A column's distinct values, ascending, to be merged with other shards'. If
// they are many, it returns a sample of them with the counts scaled up.
std::vector<ValueCount> summarize_numbers(const Column& column, size_t rows,
                                          size_t max_bins);

}  // namespace copse

#endif  // COPSE_DATA_VALUE_COUNTS_H_
