#ifndef COPSE_DATA_SAMPLING_H_
#define COPSE_DATA_SAMPLING_H_

#include <cstddef>
#include <cstdint>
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

// How each member of an ensemble draws its rows, or likewise its columns. What
// is drawn are units: groups of rows where there are groups, and otherwise
// single rows.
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

}  // namespace copse

#endif  // COPSE_DATA_SAMPLING_H_
