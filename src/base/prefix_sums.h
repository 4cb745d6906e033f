#ifndef COPSE_BASE_PREFIX_SUMS_H_
#define COPSE_BASE_PREFIX_SUMS_H_

#include <vector>

#include "base/span.h"

namespace copse {

// A Fenwick tree: both adding to a cell and summing the first so many cells
// take logarithmic time.
class PrefixSums {
 public:
  void reset(size_t cells) { sums_.assign(cells + 1, 0); }

  void add(size_t cell, double value) {
    for (size_t i = cell + 1; i < sums_.size(); i += i & -i) sums_[i] += value;
  }

  double below(size_t cell) const {
    double sum = 0;
    for (size_t i = cell; i > 0; i -= i & -i) sum += sums_[i];
    return sum;
  }

  // Doing this for every cell that was added to empties the tree.
  void clear(size_t cell) {
    for (size_t i = cell + 1; i < sums_.size(); i += i & -i) sums_[i] = 0;
  }

 private:
  std::vector<double> sums_;
};

}  // namespace copse

#endif  // COPSE_BASE_PREFIX_SUMS_H_
