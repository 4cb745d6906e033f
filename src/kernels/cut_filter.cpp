#include "kernels/cut_filter.h"

#include "kernels/avx2.h"

namespace copse {

#ifdef COPSE_HAS_AVX2
namespace {

COPSE_FOR_AVX2 inline __m256i high_half(int64_t word) {
  return _mm256_set1_epi32(static_cast<int32_t>(word >> 32));
}

// Each bound allows for the low halves, which add less than 1.
COPSE_FOR_AVX2 inline __m256 max_square(__m256i gradient) {
  const __m256 most = _mm256_cvtepi32_ps(_mm256_abs_epi32(gradient)) + 1.0F;
  return most * most;
}

COPSE_FOR_AVX2 inline __m256 min_hessian(__m256i hessian, float l2) {
  return _mm256_cvtepi32_ps(_mm256_max_epi32(hessian, _mm256_set1_epi32(2))) +
         (-2.0F) + l2;
}

COPSE_FOR_AVX2 PassedCuts filter_with_avx2(const CutFilter& filter,
                                           const int64_t* cuts, size_t from,
                                           size_t to) {
  // Single precision must not rule out a cut that only just beats the score.
  const float score_to_beat = filter.score_to_beat * (1 - 2e-6F);
  const __m256i extra = _mm256_setr_epi64x(filter.extra[0], filter.extra[1],
                                           filter.extra[0], filter.extra[1]);
  for (; from < to; from += CutFilter::kLanes) {
    // Transposes the cuts, into lanes in the order 0, 2, 4, 6, 1, 3, 5, 7.
    const auto* pairs = reinterpret_cast<const __m256i*>(cuts + 2 * from);
    const __m256i a = _mm256_loadu_si256(pairs) + extra;
    const __m256i b = _mm256_loadu_si256(pairs + 1) + extra;
    const __m256i c = _mm256_loadu_si256(pairs + 2) + extra;
    const __m256i d = _mm256_loadu_si256(pairs + 3) + extra;
    const __m256i gradient = _mm256_unpackhi_epi64(_mm256_unpacklo_epi32(a, b),
                                                   _mm256_unpacklo_epi32(c, d));
    const __m256i second_ab = _mm256_unpackhi_epi32(a, b);
    const __m256i second_cd = _mm256_unpackhi_epi32(c, d);
    const __m256i hessian = _mm256_unpackhi_epi64(second_ab, second_cd);
    const __m256i rows = _mm256_unpacklo_epi64(second_ab, second_cd) &
                         _mm256_set1_epi32(filter.row_mask);

    const __m256 left = min_hessian(hessian, filter.l2);
    const __m256 right = min_hessian(
        _mm256_sub_epi32(high_half(filter.total[1]), hessian), filter.l2);
    const __m256 numerator =
        max_square(gradient) * right +
        max_square(_mm256_sub_epi32(high_half(filter.total[0]), gradient)) *
            left;
    const __m256i ruled_out =
        _mm256_castps_si256(_mm256_cmp_ps(
            numerator, score_to_beat * (left * right), _CMP_LT_OQ)) |
        _mm256_cmpgt_epi32(_mm256_set1_epi32(filter.min_rows), rows) |
        _mm256_cmpgt_epi32(rows, _mm256_set1_epi32(filter.max_rows));
    const __m256 in_order =
        _mm256_permutevar8x32_ps(_mm256_castsi256_ps(ruled_out),
                                 _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    const unsigned bits = _mm256_movemask_ps(in_order) ^ 0xFF;
    if (bits != 0) return {from, bits};
  }
  return {to, 0};
}

}  // namespace
#endif

PassedCuts filter_cuts([[maybe_unused]] const CutFilter& filter,
                       [[maybe_unused]] const int64_t* cuts, size_t from,
                       size_t to, [[maybe_unused]] bool avx2) {
#ifdef COPSE_HAS_AVX2
  if (avx2) return filter_with_avx2(filter, cuts, from, to);
#endif
  return {from, from < to ? 0xFFU : 0};
}

}  // namespace copse
