#ifndef COPSE_PREDICT_DESCENT_H_
#define COPSE_PREDICT_DESCENT_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/span.h"
#include "predict/chunk.h"
#include "tree/tree.h"

namespace copse {

// Where a row is in a tree.
struct Place {
  uint32_t row;
  int32_t link;

  size_t leaf() const { return ~static_cast<uint32_t>(link); }
};

// Takes a batch of rows down a tree together, a level at a time. No branch
// depends on the way that a row goes, and the rows' cache misses overlap.
class Descent {
 public:
  static constexpr size_t kBatchRows = 256;

  // Adds a row to the batch, if `wanted`.
  void offer(size_t row, bool wanted) {
    moving_[count_] = {static_cast<uint32_t>(row), 0};
    count_ += wanted ? 1 : 0;
  }

  bool full() const { return count_ == kBatchRows; }

  // Empties the batch, and returns the leaves that its rows reach.
  View<Place> land(const TreeView& tree, const Chunk& chunk);

 private:
  template <bool kHasFactors>
  void step(const TreeView& tree, const Chunk& chunk);
  size_t set_aside_landed(size_t landed);

  std::array<Place, kBatchRows> moving_{};
  std::array<Place, kBatchRows> landed_{};
  size_t count_ = 0;
};

}  // namespace copse

#endif  // COPSE_PREDICT_DESCENT_H_
