#ifndef COPSE_KERNELS_EXPONENTIAL_H_
#define COPSE_KERNELS_EXPONENTIAL_H_

#include "base/span.h"

namespace copse {

// Replaces each value, which must lie within 700 of zero, by its exponential.
// The error is a few units in the last place, and the same with and without
// `avx2`.
void exponentiate(Span<double> values, bool avx2);

// The log losses clamp their exponents to this.
constexpr double kLargestExponent = 300;

// Writes each row's gradient and then its hessian, given its class, 0 or 1.
void logistic_derivatives(View<double> truths, const double* scores,
                          double* derivatives, bool avx2);

// Some rows' scores. Those of each class lie `stride` after the last one's.
struct ClassScores {
  const double* first;
  size_t rows;
  size_t classes;
  size_t stride;
};

// Writes each class's probability p and then factor * p * (1 - p), as pairs
// that are laid out as the scores.
void softmax_derivatives(const ClassScores& scores, double factor,
                         double* derivatives, bool avx2);

// Writes each row's top score, and the sum of all its classes' odds against it.
void sum_softmax_odds(const ClassScores& scores, double* tops, double* sums,
                      bool avx2);

}  // namespace copse

#endif  // COPSE_KERNELS_EXPONENTIAL_H_
