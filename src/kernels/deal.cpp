#include "kernels/deal.h"

#include "kernels/processor.h"

#ifdef COPSE_HAS_AVX2
#include <immintrin.h>
#endif

namespace copse {
namespace {

Span<uint32_t> deal_singly(View<uint32_t> rows, const uint32_t* sides,
                           Span<uint32_t> room) {
  size_t lefts = 0;
  size_t right = room.size();
  for (size_t i = 0; i < rows.size(); ++i) {
    // Writing to both sides is cheaper than a mispredicted branch.
    room[lefts] = room[--right + lefts] = rows[i];
    lefts += sides[i];
  }
  return room.slice(lefts, right + lefts);
}

#ifdef COPSE_HAS_AVX2
// For each choice of eight sides, a byte for each lane: the lefts in order, and
// then the rights in reverse.
constexpr std::array<uint64_t, 256> kLaneOrders = [] {
  std::array<uint64_t, 256> orders{};
  for (size_t sides = 0; sides < orders.size(); ++sides) {
    size_t left = 0;
    size_t right = 8;
    for (uint64_t lane = 0; lane < 8; ++lane) {
      orders[sides] |= lane
                       << 8 * ((sides >> lane & 1) != 0 ? left++ : --right);
    }
  }
  return orders;
}();

// Writes eight rows to both ends, for as long as those cannot overlap.
COPSE_FOR_AVX2 Span<uint32_t> deal_with_avx2(View<uint32_t> rows,
                                             const uint32_t* sides,
                                             Span<uint32_t> room) {
  size_t i = 0;
  for (; i + 8 <= rows.size() && room.size() >= 16; i += 8) {
    const int bits = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(sides + i)), 31)));
    const __m256i ordered = _mm256_permutevar8x32_epi32(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&rows[i])),
        _mm256_cvtepu8_epi32(
            _mm_cvtsi64_si128(static_cast<int64_t>(kLaneOrders[bits]))));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(room.begin()), ordered);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(room.end() - 8), ordered);
    const size_t lefts = __builtin_popcount(bits);
    room = {room.data() + lefts, room.size() - 8};
  }
  _mm256_zeroupper();
  return deal_singly(rows.slice(i, rows.size()), sides + i, room);
}
#endif

}  // namespace

Span<uint32_t> deal_batch(View<uint32_t> rows, const uint32_t* sides,
                          Span<uint32_t> room, [[maybe_unused]] bool avx2) {
#ifdef COPSE_HAS_AVX2
  if (avx2) return deal_with_avx2(rows, sides, room);
#endif
  return deal_singly(rows, sides, room);
}

}  // namespace copse
