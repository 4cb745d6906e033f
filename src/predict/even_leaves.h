#ifndef COPSE_PREDICT_EVEN_LEAVES_H_
#define COPSE_PREDICT_EVEN_LEAVES_H_

#include <algorithm>
#include <functional>

#include "base/span.h"
#include "kernels/row_bits.h"
#include "tree/tree.h"

namespace copse {

// The values of a tree whose leaves are all for the same outputs, as a
// booster's are. They can be added without a look at each entry.
class EvenLeaves {
 public:
  // So many trees of one output share a pass over its sums.
  static constexpr size_t kTogether = 4;

  EvenLeaves() = default;
  // Leaves it empty for any other tree.
  EvenLeaves(const TreeView& tree, size_t outputs, double factor)
      : values_(tree.values), factor_(factor) {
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

  // Whether it has one value in a leaf, and no factor.
  bool is_plain() const { return width_ == 1 && factor_ == 1; }
  size_t first_output() const { return first_; }

  // Adds the `leaves` of consecutive rows. `sums` points to the first row, in a
  // matrix of `rows` rows and a column for each output.
  void add(View<uint8_t> leaves, double* sums, size_t rows) const {
    const size_t width = width_;
    const double factor = factor_;
    for (size_t k = 0; k < width; ++k) {
      double* sum = sums + (first_ + k) * rows;
      const double* values = &values_[k];
#pragma GCC unroll 4
      for (const size_t leaf : leaves) *sum++ += factor * values[leaf * width];
    }
  }

  // Whether the first kTogether of them are plain, and of one output.
  static bool go_together(View<EvenLeaves> trees) {
    return trees.size() >= kTogether &&
           std::all_of(trees.begin(), trees.begin() + kTogether,
                       [&](const auto& one) {
                         return one.is_plain() && one.first_ == trees[0].first_;
                       });
  }

  // Adds such trees in order, to the sums of their output.
  static void add_together(const EvenLeaves* trees, const BatchBytes* leaves,
                           Span<double> sums) {
    std::array<const double*, kTogether> values{};
    for (size_t i = 0; i < kTogether; ++i) values[i] = trees[i].values_.data();
#pragma GCC unroll 2
    for (size_t row = 0; row < sums.size(); ++row) {
      double sum = sums[row];
#pragma GCC unroll 4
      for (size_t i = 0; i < kTogether; ++i) sum += values[i][leaves[i][row]];
      sums[row] = sum;
    }
  }

 private:
  View<double> values_;
  double factor_ = 1;
  size_t first_ = 0;
  size_t width_ = 0;
};

}  // namespace copse

#endif  // COPSE_PREDICT_EVEN_LEAVES_H_
