#include "kernels/used_cells.h"

#include <algorithm>

#include "kernels/avx2.h"

namespace copse {
namespace {

using Flag = UsedCells::Flag;

// Packs eight flags into bits. The product gathers each byte's lowest bit.
uint64_t bits_of(const Flag* flags) {
  const auto byte = [&](int i) {
    return static_cast<uint64_t>(flags[i]) << (8 * i);
  };
  const uint64_t bytes = byte(0) | byte(1) | byte(2) | byte(3) | byte(4) |
                         byte(5) | byte(6) | byte(7);
  return bytes * 0x0102040810204080 >> 56;
}

uint32_t* list_portably(Flag* flags, size_t count, uint32_t* next) {
  for (uint32_t first = 0; first < count; first += 32, flags += 32) {
    uint64_t bits = bits_of(flags) | bits_of(flags + 8) << 8 |
                    bits_of(flags + 16) << 16 | bits_of(flags + 24) << 24;
    std::fill_n(flags, 32, Flag::kClear);
    for (; bits != 0; bits &= bits - 1) *next++ = first + __builtin_ctzll(bits);
  }
  return next;
}

#ifdef COPSE_HAS_AVX2
// Writes eight indices at a time, and keeps those whose flag is set.
COPSE_FOR_AVX2 uint32_t* list_with_avx2(Flag* flags, size_t count,
                                        uint32_t* next) {
  __m256i first = _mm256_setzero_si256();
  for (size_t i = 0; i < count; i += 32) {
    auto* block = reinterpret_cast<__m256i*>(flags + i);
    unsigned bits =
        _mm256_movemask_epi8(_mm256_slli_epi32(_mm256_loadu_si256(block), 7));
    _mm256_storeu_si256(block, _mm256_setzero_si256());
#pragma GCC unroll 4
    for (int part = 0; part < 4; ++part, bits >>= 8) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(next),
                          first | compress_order(bits & 0xFF));
      next += __builtin_popcount(bits & 0xFF);
      first = _mm256_add_epi32(first, _mm256_set1_epi32(8));
    }
  }
  return next;
}
#endif

}  // namespace

Span<uint32_t> UsedCells::take(size_t count, [[maybe_unused]] bool avx2) {
  auto* list = list_portably;
#ifdef COPSE_HAS_AVX2
  if (avx2) list = list_with_avx2;
#endif
  uint32_t* first = indices_.data();
  return {first, static_cast<size_t>(list(data(), count, first) - first)};
}

}  // namespace copse
