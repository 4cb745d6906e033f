#ifndef COPSE_PREDICT_EVEN_LEAVES_H_
#define COPSE_PREDICT_EVEN_LEAVES_H_

#include <algorithm>
#include <functional>

#include "base/span.h"
#include "tree/tree.h"

namespace copse {

// The values of a tree whose leaves are all for the same outputs, as a
// booster's are. They can be added without a look at each entry.
class EvenLeaves {
 public:
  EvenLeaves() = default;
  // Leaves it empty for any other tree.
  EvenLeaves(const TreeView& tree, size_t outputs) : values_(tree.values) {
    const View<int32_t> own = tree.outputs;
    const View<int32_t> ends = tree.entry_ends;
    const size_t width = values_.size() / tree.leaf_count();
    first_ = own.empty() ? 0 : static_cast<uint32_t>(own[0]);
    bool even = first_ + width <= outputs && (width == 1 || own.empty()) &&
                std::adjacent_find(own.begin(), own.end(),
                                   std::not_equal_to()) == own.end();
    for (size_t leaf = 0; leaf < ends.size(); ++leaf) {
      even = even && static_cast<size_t>(ends[leaf]) == (leaf + 1) * width;
    }
    width_ = even ? width : 0;
  }

  bool empty() const { return width_ == 0; }

  // Adds the `leaves` of consecutive rows, times `factor`. `sums` points to the
  // first row, in a matrix of `rows` rows and a column for each output.
  void add(View<uint8_t> leaves, double factor, double* sums,
           size_t rows) const {
    const size_t width = width_;
    for (size_t k = 0; k < width; ++k) {
      double* sum = sums + (first_ + k) * rows;
      const double* values = &values_[k];
      if (width == 1 && factor == 1) {
#pragma GCC unroll 4
        for (const size_t leaf : leaves) *sum++ += values[leaf];
      } else {
#pragma GCC unroll 4
        for (const size_t leaf : leaves)
          *sum++ += factor * values[leaf * width];
      }
    }
  }

 private:
  View<double> values_;
  size_t first_ = 0;
  size_t width_ = 0;
};

}  // namespace copse

#endif  // COPSE_PREDICT_EVEN_LEAVES_H_
