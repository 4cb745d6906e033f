#include "kernels/exponential.h"

#include <cstring>

#include "kernels/avx2.h"

namespace copse {
namespace {

using Reals = double __attribute__((vector_size(32)));
using Bits = uint64_t __attribute__((vector_size(32)));

// exp(x) = 2^k exp(r), where k is a whole number and |r| is at most log(2) / 2,
// so that thirteen terms of the series suffice.
[[gnu::always_inline]] inline void exponentiate_lanes(double* values,
                                                      size_t count) {
  // Adding this rounds to a whole number, and leaves it in the low bits.
  constexpr double kRounder = 0x1.8p52;
  constexpr double kLog2High = 0x1.62e42feep-1;
  constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
  Reals x{};
  std::memcpy(&x, values, count * sizeof(double));
  const Reals rounded = x * (1 / (kLog2High + kLog2Low)) + kRounder;
  const Reals k = rounded - kRounder;
  const Reals r = x - k * kLog2High - k * kLog2Low;
  const Reals r2 = r * r;
  const Reals r4 = r2 * r2;
  const Reals from_2 =
      (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const Reals from_6 =
      (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const Reals from_10 =
      (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600);
  const Reals series = 1 + (r + r2 * (from_2 + r4 * (from_6 + r4 * from_10)));
  const Bits result =
      reinterpret_cast<Bits>(series) + (reinterpret_cast<Bits>(rounded) << 52);
  std::memcpy(values, &result, count * sizeof(double));
}

[[gnu::always_inline]] inline void exponentiate_all(Span<double> values) {
  size_t i = 0;
  for (; i + 4 <= values.size(); i += 4) exponentiate_lanes(&values[i], 4);
  for (; i < values.size(); ++i) exponentiate_lanes(&values[i], 1);
}

#ifdef COPSE_HAS_AVX2
COPSE_FOR_AVX2 void exponentiate_with_avx2(Span<double> values) {
  exponentiate_all(values);
}
#endif

}  // namespace

void exponentiate(Span<double> values, [[maybe_unused]] bool avx2) {
#ifdef COPSE_HAS_AVX2
  if (avx2) return exponentiate_with_avx2(values);
#endif
  exponentiate_all(values);
}

}  // namespace copse
