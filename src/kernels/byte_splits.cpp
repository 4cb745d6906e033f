#include "kernels/byte_splits.h"

#include "kernels/avx2.h"

namespace copse {

#ifdef COPSE_HAS_AVX2
namespace {

constexpr size_t kVectors = sizeof(ByteColumn) / sizeof(__m256i);

COPSE_FOR_AVX2 inline __m256i repeat(uint8_t byte) {
  return _mm256_set1_epi8(static_cast<char>(byte));
}

COPSE_FOR_AVX2 inline __m256i look_up(const uint8_t* table, __m256i indices) {
  const __m128i bytes =
      _mm_loadu_si128(reinterpret_cast<const __m128i*>(table));
  return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytes), indices);
}

// All ones for the codes that have no bit in the set.
COPSE_FOR_AVX2 inline __m256i outside(const uint8_t* set, __m256i codes) {
  static constexpr std::array<uint8_t, 16> kBits{1, 2, 4, 8, 16, 32, 64, 128};
  const __m256i byte = _mm256_srli_epi16(codes, 3) & repeat(15);
  const __m256i bits =
      _mm256_blendv_epi8(look_up(set, byte), look_up(set + 16, byte), codes);
  return _mm256_cmpeq_epi8(bits & look_up(kBits.data(), codes & repeat(7)),
                           _mm256_setzero_si256());
}

// A row is labelled by the leftmost leaf that it can still reach. So a split's
// rows are those with its first leaf, and only going right raises a label.
COPSE_FOR_AVX2 void find_leaves_with_avx2(View<ByteSplit> byte_splits,
                                          const ByteColumn* byte_columns,
                                          ByteColumn& leaves) {
  __m256i labels[kVectors] = {};  // NOLINT(modernize-avoid-c-arrays)
  for (const ByteSplit& byte_split : byte_splits) {
    const auto* codes =
        reinterpret_cast<const __m256i*>(&byte_columns[byte_split.byte_column]);
    const __m256i here = repeat(byte_split.first_leaf);
    const __m256i right = repeat(byte_split.first_right_leaf);
    if (byte_split.by_level) {
#pragma GCC unroll 8
      for (size_t v = 0; v < kVectors; ++v) {
        const __m256i moves = _mm256_cmpeq_epi8(labels[v], here) &
                              outside(byte_split.left_set.data(), codes[v]);
        labels[v] = _mm256_max_epu8(labels[v], moves & right);
      }
      continue;
    }
    const __m256i last_left = repeat(byte_split.last_left);
#pragma GCC unroll 8
    for (size_t v = 0; v < kVectors; ++v) {
      const __m256i goes_left =
          _mm256_cmpeq_epi8(_mm256_max_epu8(codes[v], last_left), last_left);
      const __m256i moves =
          _mm256_andnot_si256(goes_left, _mm256_cmpeq_epi8(labels[v], here));
      labels[v] = _mm256_max_epu8(labels[v], moves & right);
    }
  }
#pragma GCC unroll 8
  for (size_t v = 0; v < kVectors; ++v) {
    reinterpret_cast<__m256i*>(&leaves)[v] = labels[v];
  }
}

}  // namespace

void find_leaves_of_batch(View<ByteSplit> byte_splits,
                          const ByteColumn* byte_columns, ByteColumn& leaves) {
  find_leaves_with_avx2(byte_splits, byte_columns, leaves);
}
#else
void find_leaves_of_batch(View<ByteSplit> /*byte_splits*/,
                          const ByteColumn* /*byte_columns*/,
                          ByteColumn& /*leaves*/) {}
#endif

}  // namespace copse
