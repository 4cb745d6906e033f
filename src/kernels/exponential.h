#ifndef COPSE_KERNELS_EXPONENTIAL_H_
#define COPSE_KERNELS_EXPONENTIAL_H_

#include "base/span.h"

namespace copse {

// Replaces each value, which must lie within 700 of zero, by its exponential.
// The error is a few units in the last place, and the same with and without
// `avx2`.
void exponentiate(Span<double> values, bool avx2);

}  // namespace copse

#endif  // COPSE_KERNELS_EXPONENTIAL_H_
