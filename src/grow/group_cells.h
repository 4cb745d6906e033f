#ifndef COPSE_GROW_GROUP_CELLS_H_
#define COPSE_GROW_GROUP_CELLS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace copse {

// A criterion's sums for each group of a node's rows, all zero between nodes.
class GroupCells {
 public:
  template <class Criterion>
  void add_to(const Criterion& criterion, double* sum, uint32_t id) const {
    const size_t width = criterion.width();
    for (size_t k = 0; k < width; ++k) sum[k] += cells_[id * width + k];
  }

 protected:
  double* cells() { return cells_.data(); }

  void reserve_cells(size_t groups, size_t width) {
    if (cells_.size() < groups * width) cells_.resize(groups * width);
  }

  template <class Criterion>
  void clear_cells(const Criterion& criterion, uint32_t id) {
    std::fill_n(&cells_[id * criterion.width()], criterion.width(), 0.0);
  }

 private:
  std::vector<double> cells_;
};

}  // namespace copse

#endif  // COPSE_GROW_GROUP_CELLS_H_
