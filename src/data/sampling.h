#ifndef COPSE_DATA_SAMPLING_H_
#define COPSE_DATA_SAMPLING_H_

#include <vector>

#include "base/random.h"
#include "base/span.h"

namespace copse {

struct DrawnRow {
  uint32_t row;
  // How often it was drawn.
  uint32_t count;
  double response;
};

// How each member of an ensemble draws its rows, or its columns. It draws
// units, which are groups of rows if there are any, or else single rows.
class Sampler {
 public:
  // Units and strata count from 1. `unit_of_row` is empty when each row is a
  // unit, and `stratum_of_unit` when there is one stratum. `sizes` has the
  // number of units to draw from each stratum.
  Sampler(size_t rows, View<int32_t> unit_of_row, View<int32_t> stratum_of_unit,
          View<int32_t> sizes, bool replace);

  bool takes_all() const;

  // Sets `counts` to the number of times that each row is drawn.
  void draw(Random& random, std::vector<uint32_t>& counts) const;

 private:
  struct Stratum {
    std::vector<uint32_t> units;
    uint32_t size = 0;
  };

  void draw_units(Random& random, std::vector<uint32_t>& counts) const;

  size_t rows_;
  size_t units_;
  View<int32_t> unit_of_row_;
  std::vector<Stratum> strata_;
  bool replace_;
};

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
  // Empty, or each row's chance that a forest's tree keeps it, once drawn.
  View<double> chances;
  // The shard's number from 1, or 0 for local rows. A shard draws its rows from
  // a separate stream, so that all shards still draw the same columns.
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

#endif  // COPSE_DATA_SAMPLING_H_
