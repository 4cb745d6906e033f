#ifndef COPSE_KERNELS_DENSE_H_
#define COPSE_KERNELS_DENSE_H_

// The arithmetic of a neural net. Every number is summed in one order, whatever
// the width of the vectors and whatever rows are beside it.

#include "base/span.h"

namespace copse {

// Counts of columns and of values must be multiples of the first, and counts of
// rows of the second.
constexpr size_t kUnitStep = 16;
constexpr size_t kRowStep = 4;

inline size_t round_up(size_t count, size_t step) {
  return (count + step - 1) / step * step;
}

struct FloatMatrix {
  // Stored row by row.
  FloatMatrix(const float* data, size_t rows, size_t columns)
      : data(data), rows(rows), columns(columns), row_step(columns) {}

  FloatMatrix transposed() const {
    FloatMatrix other(data, columns, rows);
    other.row_step = column_step;
    other.column_step = row_step;
    return other;
  }

  const float* data;
  size_t rows;
  size_t columns;
  size_t row_step;
  size_t column_step = 1;
};

// Writes the product row by row, with any `bias` added to each row.
void multiply(const FloatMatrix& left, const FloatMatrix& right,
              const float* bias, float* product, bool avx2);

// Replaces each x by x (1 + x / sqrt(1 + x^2)) / 2, a smooth ramp. In training
// it also multiplies by the `factors`, and writes the result's `slopes`.
void activate(Span<float> values, const float* factors, float* slopes,
              bool avx2);

// Multiplies the rows of `errors` by their `slopes`, if any, and writes the sum
// of each column.
void finish_errors(Span<float> errors, const float* slopes, Span<float> sums,
                   bool avx2);

// What AdamW keeps for each parameter, and the parameter's running average.
struct AdamState {
  float* mean;
  float* square;
  float* average;
};

struct AdamStep {
  static constexpr float kMeanDecay = 0.9F;
  static constexpr float kSquareDecay = 0.95F;

  float rate;
  // The share of a parameter that weight decay leaves.
  float kept;
  // The weight of the new value in the running average.
  float averaged;
};

void take_adam_step(Span<float> parameters, const float* gradient,
                    AdamState state, AdamStep step, bool avx2);

}  // namespace copse

#endif  // COPSE_KERNELS_DENSE_H_
