#ifndef COPSE_DATA_BAG_PLAN_H_
#define COPSE_DATA_BAG_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/random.h"
#include "data/sampling.h"

namespace copse {

// Everything that decides which rows and columns each member draws.
struct BagPlan {
  struct Counts {
    std::vector<uint32_t> rows;
    std::vector<uint32_t> columns;
  };

  Sampler rows;
  Sampler columns;
  uint64_t seed;
  // Members `first` to `count` - 1 are still to be fitted.
  size_t count;
  size_t first;
  // Positive on a shard, whose rows then have a stream of their own, so that
  // all shards draw the same columns.
  size_t shard = 0;

  bool takes_all() const { return rows.takes_all() && columns.takes_all(); }

  // Draws a member's bag, and returns the rest of its random stream.
  Random draw(size_t member, Counts& counts) const {
    Random random(seed, member);
    Random own(Random(seed, ~shard).next(), member);
    rows.draw(shard > 0 ? own : random, counts.rows);
    columns.draw(random, counts.columns);
    return random;
  }
};

}  // namespace copse

#endif  // COPSE_DATA_BAG_PLAN_H_
