#include "kernels/partition.h"

#include "kernels/avx2.h"

namespace copse {
namespace {

Span<uint32_t> partition_portably(View<uint32_t> rows, const uint32_t* sides,
                                  Span<uint32_t> unfilled) {
  size_t lefts = 0;
  size_t right = unfilled.size();
  for (size_t i = 0; i < rows.size(); ++i) {
    // Writing to both sides is cheaper than a mispredicted branch.
    unfilled[lefts] = unfilled[--right + lefts] = rows[i];
    lefts += sides[i];
  }
  return unfilled.slice(lefts, right + lefts);
}

#ifdef COPSE_HAS_AVX2
// Writes eight rows to both ends, for as long as those cannot overlap.
COPSE_FOR_AVX2 Span<uint32_t> partition_with_avx2(View<uint32_t> rows,
                                                  const uint32_t* sides,
                                                  Span<uint32_t> unfilled) {
  size_t i = 0;
  for (; i + 8 <= rows.size() && unfilled.size() >= 16; i += 8) {
    const int bits = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(sides + i)), 31)));
    const __m256i ordered = _mm256_permutevar8x32_epi32(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&rows[i])),
        compress_order(bits));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(unfilled.begin()), ordered);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(unfilled.end() - 8),
                        ordered);
    const size_t lefts = __builtin_popcount(bits);
    unfilled = {unfilled.data() + lefts, unfilled.size() - 8};
  }
  _mm256_zeroupper();
  return partition_portably(rows.slice(i, rows.size()), sides + i, unfilled);
}
#endif

}  // namespace

Span<uint32_t> partition_batch(View<uint32_t> rows, const uint32_t* sides,
                               Span<uint32_t> unfilled,
                               [[maybe_unused]] bool avx2) {
#ifdef COPSE_HAS_AVX2
  if (avx2) return partition_with_avx2(rows, sides, unfilled);
#endif
  return partition_portably(rows, sides, unfilled);
}

}  // namespace copse
