#ifndef COPSE_KERNELS_PARTITION_H_
#define COPSE_KERNELS_PARTITION_H_

#include <algorithm>
#include <array>

#include "base/span.h"

namespace copse {

// Copies the rows whose side is 1 to the front of `unfilled`, and those whose
// side is 0 backwards from its end. Returns the space left between them.
Span<uint32_t> partition_batch(View<uint32_t> rows, const uint32_t* sides,
                               Span<uint32_t> unfilled, bool avx2);

// Partitions the rows into `output` by goes_left(row). Returns the left count.
template <class GoesLeft>
uint32_t partition_rows(View<uint32_t> rows, uint32_t* output, bool avx2,
                        GoesLeft goes_left) {
  // The tests run in a separate loop, so that their cache misses overlap.
  std::array<uint32_t, 512> sides;
  Span<uint32_t> unfilled(output, rows.size());
  for (size_t first = 0; first < rows.size(); first += sides.size()) {
    const View<uint32_t> batch =
        rows.slice(first, std::min(first + sides.size(), rows.size()));
    const size_t count = batch.size();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      sides[i] = static_cast<uint32_t>(goes_left(batch[i]));
    }
    unfilled = partition_batch(batch, sides.data(), unfilled, avx2);
  }
  return static_cast<uint32_t>(unfilled.data() - output);
}

}  // namespace copse

#endif  // COPSE_KERNELS_PARTITION_H_
