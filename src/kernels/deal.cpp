#include "kernels/deal.h"

#include "kernels/lanes.h"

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
        set_lanes_first(bits));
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
