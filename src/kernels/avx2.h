#ifndef COPSE_KERNELS_AVX2_H_
#define COPSE_KERNELS_AVX2_H_

// Kernels for AVX2 are compiled function by function and chosen at run time, so
// the build needs no flags. None may use fused multiply-add, which would round
// differently from the portable code.
//
// Windows is left out because GCC misaligns wide vectors on its stack.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define COPSE_HAS_AVX2
#define COPSE_FOR_AVX2 __attribute__((target("avx2")))
#include <immintrin.h>
#endif

#include <array>
#include <cstddef>
#include <cstdint>

namespace copse {

#ifdef COPSE_HAS_AVX2
inline bool processor_has_avx2() {
  return static_cast<bool>(__builtin_cpu_supports("avx2"));
}

// For each 8-bit mask, a permutation with a byte for each SIMD lane. It lists
// the lanes whose bit is set in order, and then the others in reverse.
inline constexpr std::array<uint64_t, 256> kCompressOrders = [] {
  std::array<uint64_t, 256> orders{};
  for (size_t bits = 0; bits < orders.size(); ++bits) {
    size_t front = 0;
    size_t back = 8;
    for (uint64_t lane = 0; lane < 8; ++lane) {
      orders[bits] |= lane << 8 * ((bits >> lane & 1) != 0 ? front++ : --back);
    }
  }
  return orders;
}();

COPSE_FOR_AVX2 inline __m256i compress_order(unsigned bits) {
  return _mm256_cvtepu8_epi32(
      _mm_cvtsi64_si128(static_cast<int64_t>(kCompressOrders[bits])));
}
#else
inline bool processor_has_avx2() { return false; }
#endif

}  // namespace copse

#endif  // COPSE_KERNELS_AVX2_H_
