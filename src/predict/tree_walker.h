#ifndef COPSE_PREDICT_TREE_WALKER_H_
#define COPSE_PREDICT_TREE_WALKER_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/row_mask.h"
#include "data/table.h"
#include "predict/flat_walker.h"
#include "predict/levelwise_traversal.h"
#include "predict/row_chunk.h"
#include "tree/tree.h"

namespace copse {

// Sends a chunk of rows down one tree after another. A split partitions its
// rows while they are many, and leaves the last few to a LevelwiseTraversal. So
// the tree is read once, from front to back. With enough rows for the size of
// the trees, a FlatWalker does it instead.
class TreeWalker {
 public:
  TreeWalker(View<TreeView> trees, Context& context)
      : trees_(trees), context_(context) {}

  void load(const Table& table, size_t from, size_t to, bool copied);
  size_t first_row() const { return chunk_.first_row(); }
  size_t rows() const { return chunk_.rows(); }

  // The leaves that the chunk's rows reach in tree t, in no set order. Unless
  // the mask is empty, it takes only the rows that it marks.
  View<Cursor> find_leaves(size_t t, const RowMask& mask);

 private:
  // The rows [from, to) of rows_, on their way to a node.
  struct RowRange {
    int32_t link;
    uint32_t from;
    uint32_t to;
  };

  void find_leaves_across_trees();
  void partition(const TreeView& tree, RowRange range);
  void traverse_until(size_t size, const TreeView& tree);

  View<TreeView> trees_;
  Context& context_;
  PeriodicCheck<size_t{1} << 18> check_;
  RowChunk chunk_;
  bool flat_ = false;
  FlatWalker flat_walker_;
  // Twice the chunk's rows: a split moves its rows from one half to the other.
  std::vector<uint32_t> rows_;
  std::vector<RowRange> pending_;
  LevelwiseTraversal traversal_;
  std::vector<Cursor> finished_;
  Cursor* finished_end_ = nullptr;
  // For very few rows, each one's link to its leaf in every tree.
  std::vector<int32_t> known_links_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_TREE_WALKER_H_
