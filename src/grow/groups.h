#ifndef COPSE_GROW_GROUPS_H_
#define COPSE_GROW_GROUPS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace copse {

// Three ways to group a node's rows by their code in one column. All offer:
//
//   fill(criterion, codes, counted, last_code)   groups the rows
//   ids()                        the groups, in ascending order of code
//   code(id)                     a group's code
//   rows(id)                     its total count, if `counted` had the rows
//   add_to(criterion, sum, id)   adds its rows to statistics
//   release(criterion)           must come before the next fill()

// A criterion's sums for each group of a node's rows. release() zeroes them.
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

#endif  // COPSE_GROW_GROUPS_H_
