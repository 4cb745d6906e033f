#ifndef COPSE_BOOST_ROW_PARTITION_H_
#define COPSE_BOOST_ROW_PARTITION_H_

#include <algorithm>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "kernels/partition.h"

namespace copse {

// A node's rows in one block, and the offset of the space for its children's.
struct RowList {
  View<uint32_t> rows;
  size_t free = 0;
};

// The rows of a node, or a share of them, in no particular order.
class NodeRows {
 public:
  explicit NodeRows(View<RowList> lists) : lists_(lists) {
    for (const RowList& list : lists) to_ += list.rows.size();
  }

  size_t size() const { return to_ - from_; }

  // Share i of `count` equal ones.
  NodeRows share(size_t i, size_t count) const {
    NodeRows part = *this;
    part.from_ = from_ + size() * i / count;
    part.to_ = from_ + size() * (i + 1) / count;
    return part;
  }

  template <class Visit>
  void for_each_list(Visit visit) const {
    size_t before = 0;
    for (const RowList& list : lists_) {
      const size_t from = std::max(from_, before);
      const size_t to = std::min(to_, before + list.rows.size());
      if (from < to) visit(list.rows.slice(from - before, to - before));
      before += list.rows.size();
    }
  }

 private:
  View<RowList> lists_;
  size_t from_ = 0;
  size_t to_ = 0;
};

// The rows in each node of a growing tree. They are kept in blocks of nearby
// rows, which threads split independently. The blocks depend on the threads, so
// only integers may be summed over them.
class RowPartition {
 public:
  // Makes the root, node 0. Keeps a view of `rows`.
  void assign(View<uint32_t> rows, const Context& context) {
    constexpr size_t kMinRowsPerBlock = 4096;
    // A node of sorted data may have rows in only a few of the blocks.
    constexpr size_t kBlocksPerThread = 4;
    const size_t threads = context.idle_threads() + 1;
    blocks_ = 1;
    while (threads > 1 && blocks_ < kBlocksPerThread * threads &&
           rows.size() >= 2 * blocks_ * kMinRowsPerBlock) {
      blocks_ *= 2;
    }
    buffer_.resize(std::max(buffer_.size(), 2 * rows.size()));
    lists_.clear();
    for (size_t block = 0; block < blocks_; ++block) {
      const size_t from = rows.size() * block / blocks_;
      lists_.push_back(
          {rows.slice(from, rows.size() * (block + 1) / blocks_), from});
    }
  }

  NodeRows rows(size_t node) const {
    return NodeRows({&lists_[node * blocks_], blocks_});
  }

  // Calls visit(node's index in `nodes`, rows) for each list of some nodes.
  template <class Visit>
  void for_each_list(View<size_t> nodes, Context& context, Visit visit) const {
    context.for_blocks(blocks_, 1, [&](size_t block, size_t /*end*/) {
      for (size_t i = 0; i < nodes.size(); ++i) {
        visit(i, lists_[nodes[i] * blocks_ + block].rows);
      }
    });
  }

  // Makes room for the next two nodes.
  void add_pair() { lists_.resize(lists_.size() + 2 * blocks_); }

  // Partitions the node's rows into the children `left` and `left` + 1. Its own
  // list is valid until a child is split. Threads may split different nodes.
  template <class GoesLeft>
  void split(size_t node, size_t left, GoesLeft goes_left, Context& context) {
    constexpr size_t kMinSharedRows = 2048;
    const auto split_blocks = [&](size_t from, size_t to) {
      for (size_t block = from; block < to; ++block) {
        const RowList parent = lists_[node * blocks_ + block];
        const size_t half = buffer_.size() / 2;
        const size_t next =
            parent.free < half ? parent.free + half : parent.free - half;
        uint32_t* children = buffer_.data() + parent.free;
        const size_t lefts =
            partition_rows(parent.rows, children, context.avx2(), goes_left);
        lists_[left * blocks_ + block] = {{children, lefts}, next};
        lists_[(left + 1) * blocks_ + block] = {
            {children + lefts, parent.rows.size() - lefts}, next + lefts};
      }
    };
    if (blocks_ == 1 || rows(node).size() < kMinSharedRows) {
      split_blocks(0, blocks_);
    } else {
      context.for_blocks(blocks_, 1, split_blocks);
    }
  }

 private:
  size_t blocks_ = 1;
  // Two halves: a split moves its rows from one to the other.
  std::vector<uint32_t> buffer_;
  std::vector<RowList> lists_;
};

}  // namespace copse

#endif  // COPSE_BOOST_ROW_PARTITION_H_
