#ifndef COPSE_DATA_MOMENTS_H_
#define COPSE_DATA_MOMENTS_H_

#include "base/span.h"
#include "data/table.h"

namespace copse {

// What linear models and nearest neighbours need to know of a column.
struct Moments {
  // The mean, or the commonest level. It replaces missing values.
  double centre = 0;
  // The standard deviation, or 1 for a factor. Zero in a constant column.
  double scale = 0;
  // The share of the rows that are not zero.
  double density = 0;
};

// Gives the same bits for sparse and dense storage. `weights` are empty or have
// mean 1, and the column must have no infinite value.
Moments moments_of(const Column& column, size_t rows, View<double> weights);

}  // namespace copse

#endif  // COPSE_DATA_MOMENTS_H_
