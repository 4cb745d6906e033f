#ifndef COPSE_TREE_ROW_PARTITION_H_
#define COPSE_TREE_ROW_PARTITION_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "kernels/deal.h"

namespace copse {

// The rows in each node of a growing tree. They are kept in bands of
// neighbours, which threads split on their own. The bands depend on the rows
// alone, so a sum that runs over them does not depend on the threads.
class RowPartition {
 public:
  // Makes the root, node 0. Keeps a view of `rows`.
  void assign(View<uint32_t> rows) {
    constexpr size_t kLeastBandRows = 4096;
    constexpr size_t kMostBands = 64;
    bands_ = 1;
    while (bands_ < kMostBands && rows.size() >= 2 * bands_ * kLeastBandRows) {
      bands_ *= 2;
    }
    dealt_.resize(2 * rows.size());
    stretches_.clear();
    for (size_t band = 0; band < bands_; ++band) {
      const size_t from = rows.size() * band / bands_;
      stretches_.push_back(
          {rows.slice(from, rows.size() * (band + 1) / bands_), from});
    }
  }

  size_t bands() const { return bands_; }
  View<uint32_t> rows(size_t node, size_t band) const {
    return stretches_[node * bands_ + band].rows;
  }
  size_t size(size_t node) const {
    size_t size = 0;
    for (size_t band = 0; band < bands_; ++band) {
      size += rows(node, band).size();
    }
    return size;
  }

  // Calls visit(piece, band) for every band, on up to `pieces` threads. Pieces
  // take the bands by turns, in case the data are sorted.
  template <class Visit>
  void for_bands(size_t pieces, Context& context, Visit visit) const {
    context.parallel_for(pieces, [&](size_t piece, size_t /*worker*/) {
      for (size_t band = piece; band < bands_; band += pieces) {
        visit(piece, band);
      }
    });
  }

  // Makes room for the next two nodes.
  void add_pair() { stretches_.resize(stretches_.size() + 2 * bands_); }

  // Deals the node's rows to the pair that starts at `left`. The node keeps its
  // own until one of those is split. Threads may split different nodes at once.
  template <class GoesLeft>
  void split(size_t node, size_t left, GoesLeft goes_left, Context& context) {
    constexpr size_t kLeastPieceRows = 1024;
    const size_t children = left * bands_;
    const size_t pieces = std::min(
        {size(node) / kLeastPieceRows + 1, bands_, context.idle_threads() + 1});
    for_bands(pieces, context, [&](size_t /*piece*/, size_t band) {
      const Stretch parent = stretches_[node * bands_ + band];
      const size_t half = dealt_.size() / 2;
      const size_t next =
          parent.free < half ? parent.free + half : parent.free - half;
      uint32_t* dealt = dealt_.data() + parent.free;
      const size_t lefts =
          deal_rows(parent.rows, dealt, context.avx2(), goes_left);
      stretches_[children + band] = {{dealt, lefts}, next};
      stretches_[children + bands_ + band] = {
          {dealt + lefts, parent.rows.size() - lefts}, next + lefts};
    });
  }

 private:
  // A node's rows in one band, and the place in dealt_ for its children's.
  struct Stretch {
    View<uint32_t> rows;
    size_t free = 0;
  };

  size_t bands_ = 1;
  // Two halves: a split moves its rows from one to the other.
  std::vector<uint32_t> dealt_;
  std::vector<Stretch> stretches_;
};

}  // namespace copse

#endif  // COPSE_TREE_ROW_PARTITION_H_
