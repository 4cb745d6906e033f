#ifndef COPSE_TREE_DEAL_H_
#define COPSE_TREE_DEAL_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/span.h"

namespace copse {

// Copies the rows for which goes_left(row) holds to the front of `dealt`, and
// the others backwards from its end. Returns how many went left.
template <class GoesLeft>
uint32_t deal_rows(View<uint32_t> rows, uint32_t* dealt, GoesLeft goes_left) {
  // With a loop to themselves, the tests' cache misses overlap.
  std::array<uint32_t, 256> sides;
  size_t lefts = 0;
  uint32_t* right_end = dealt + rows.size();
  for (size_t first = 0; first < rows.size(); first += sides.size()) {
    const uint32_t* batch = &rows[first];
    const size_t count = std::min(sides.size(), rows.size() - first);
    for (size_t i = 0; i < count; ++i) {
      sides[i] = static_cast<uint32_t>(goes_left(batch[i]));
    }
    for (size_t i = 0; i < count; ++i) {
      // Writing to both sides is cheaper than a mispredicted branch.
      dealt[lefts] = (--right_end)[lefts] = batch[i];
      lefts += sides[i];
    }
  }
  return static_cast<uint32_t>(lefts);
}

}  // namespace copse

#endif  // COPSE_TREE_DEAL_H_
