#ifndef COPSE_KERNELS_COMPRESS_H_
#define COPSE_KERNELS_COMPRESS_H_

#include "kernels/processor.h"

#ifdef COPSE_HAS_AVX2
#include <immintrin.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace copse {

// For each eight bits, a byte for each lane: the lanes whose bit is set in
// order, and then the others in reverse.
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

}  // namespace copse
#endif

#endif  // COPSE_KERNELS_COMPRESS_H_
