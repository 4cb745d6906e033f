#ifndef COPSE_BOOST_ROW_PARTITION_H_
#define COPSE_BOOST_ROW_PARTITION_H_

#include <algorithm>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "kernels/partition.h"

namespace copse {

// The rows in each node of a growing tree. They are kept in blocks of nearby
// rows, which threads split independently. The blocks depend on the rows alone,
// so a sum that runs over them does not depend on the threads.
class RowPartition {
 public:
  // Makes the root, node 0. Keeps a view of `rows`.
  void assign(View<uint32_t> rows) {
    constexpr size_t kMinRowsPerBlock = 4096;
    constexpr size_t kMaxRowBlocks = 64;
    row_blocks_ = 1;
    while (row_blocks_ < kMaxRowBlocks &&
           rows.size() >= 2 * row_blocks_ * kMinRowsPerBlock) {
      row_blocks_ *= 2;
    }
    buffer_.resize(2 * rows.size());
    ranges_.clear();
    for (size_t row_block = 0; row_block < row_blocks_; ++row_block) {
      const size_t from = rows.size() * row_block / row_blocks_;
      ranges_.push_back(
          {rows.slice(from, rows.size() * (row_block + 1) / row_blocks_),
           from});
    }
  }

  size_t row_blocks() const { return row_blocks_; }
  View<uint32_t> rows(size_t node, size_t row_block) const {
    return ranges_[node * row_blocks_ + row_block].rows;
  }
  size_t size(size_t node) const {
    size_t size = 0;
    for (size_t row_block = 0; row_block < row_blocks_; ++row_block) {
      size += rows(node, row_block).size();
    }
    return size;
  }

  // Calls visit(task, row_block) for every block, in `tasks` parallel tasks.
  // The tasks take alternate blocks, to balance the work on sorted data.
  template <class Visit>
  void for_row_blocks(size_t tasks, Context& context, Visit visit) const {
    context.parallel_for(tasks, [&](size_t task, size_t /*worker*/) {
      for (size_t row_block = task; row_block < row_blocks_;
           row_block += tasks) {
        visit(task, row_block);
      }
    });
  }

  // Makes room for the next two nodes.
  void add_pair() { ranges_.resize(ranges_.size() + 2 * row_blocks_); }

  // Partitions the node's rows into the children `left` and `left` + 1. Its own
  // list is valid until a child is split. Threads may split different nodes.
  template <class GoesLeft>
  void split(size_t node, size_t left, GoesLeft goes_left, Context& context) {
    constexpr size_t kMinTaskRows = 1024;
    const size_t children = left * row_blocks_;
    const size_t tasks = std::min({size(node) / kMinTaskRows + 1, row_blocks_,
                                   context.idle_threads() + 1});
    for_row_blocks(tasks, context, [&](size_t /*task*/, size_t row_block) {
      const RowRange parent = ranges_[node * row_blocks_ + row_block];
      const size_t half = buffer_.size() / 2;
      const size_t next =
          parent.free < half ? parent.free + half : parent.free - half;
      uint32_t* children_rows = buffer_.data() + parent.free;
      const size_t lefts =
          partition_rows(parent.rows, children_rows, context.avx2(), goes_left);
      ranges_[children + row_block] = {{children_rows, lefts}, next};
      ranges_[children + row_blocks_ + row_block] = {
          {children_rows + lefts, parent.rows.size() - lefts}, next + lefts};
    });
  }

 private:
  // A node's rows in one block, and the offset in buffer_ for its children's.
  struct RowRange {
    View<uint32_t> rows;
    size_t free = 0;
  };

  size_t row_blocks_ = 1;
  // Two halves: a split moves its rows from one to the other.
  std::vector<uint32_t> buffer_;
  std::vector<RowRange> ranges_;
};

}  // namespace copse

#endif  // COPSE_BOOST_ROW_PARTITION_H_
