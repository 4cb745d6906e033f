#ifndef COPSE_KERNELS_DEAL_H_
#define COPSE_KERNELS_DEAL_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/span.h"

namespace copse {

// Copies the rows whose side is 1 to the front of `room`, and those whose side
// is 0 backwards from its end. Returns the room that is left between them.
Span<uint32_t> deal_batch(View<uint32_t> rows, const uint32_t* sides,
                          Span<uint32_t> room, bool avx2);

// Deals all the rows into as much room at `dealt`, by goes_left(row). Returns
// how many went left.
template <class GoesLeft>
uint32_t deal_rows(View<uint32_t> rows, uint32_t* dealt, bool avx2,
                   GoesLeft goes_left) {
  // With a loop to themselves, the tests' cache misses overlap.
  std::array<uint32_t, 512> sides;
  Span<uint32_t> room(dealt, rows.size());
  for (size_t first = 0; first < rows.size(); first += sides.size()) {
    const View<uint32_t> batch =
        rows.slice(first, std::min(first + sides.size(), rows.size()));
    const size_t count = batch.size();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      sides[i] = static_cast<uint32_t>(goes_left(batch[i]));
    }
    room = deal_batch(batch, sides.data(), room, avx2);
  }
  return static_cast<uint32_t>(room.data() - dealt);
}

}  // namespace copse

#endif  // COPSE_KERNELS_DEAL_H_
