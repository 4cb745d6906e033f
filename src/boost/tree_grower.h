#ifndef COPSE_BOOST_TREE_GROWER_H_
#define COPSE_BOOST_TREE_GROWER_H_

#include <utility>
#include <vector>

#include "base/context.h"
#include "base/random.h"
#include "base/span.h"
#include "boost/column_groups.h"
#include "boost/gradient_sum.h"
#include "boost/histogram_builder.h"
#include "boost/row_partition.h"
#include "boost/row_sums.h"
#include "boost/settings.h"
#include "grow/growing_tree.h"

namespace copse {

// Grows the splits of a boosted tree, leaf-wise with the best split first. The
// values of its leaves are left to the caller.
class BoostedTreeGrower {
 public:
  BoostedTreeGrower(const GroupedTable& table,
                    const BoostedTreeSettings& settings, const RowSums& sums,
                    Context& context);

  // Grows a tree on what the sums now hold. The `other_rows` are only sent down
  // its splits. Unless the rows are `weighted`, each weighs 1.
  GrowingTree& grow(View<uint32_t> other_rows, View<uint8_t> has_column,
                    bool weighted, Random random);

  // Writes the leaf of each row that went down the last tree.
  void find_leaves(View<size_t> leaf_nodes, Span<uint32_t> leaves) const;

 private:
  struct NodeState {
    HistogramBuilder::Node search;
    // The left child, once it exists, whether or not the tree has taken it.
    size_t children = 0;
    // Under interaction constraints: the columns split on above, and those that
    // may follow them.
    std::vector<uint32_t> path;
    std::vector<uint8_t> allowed;
    // The columns that it drew, if `mtry` is not all.
    std::vector<uint8_t> drawn;
  };

  // For one split: each code's side, and a sparse column's codes.
  struct alignas(64) Scratch {
    std::vector<uint8_t> goes_left;
    std::vector<uint32_t> expanded_codes;
  };

  void add_node(uint32_t depth, GradientSum total, Random random);
  void choose_columns(size_t node, bool may_split);
  void draw_columns(NodeState& state) const;
  void add_candidate(size_t node);
  size_t take_candidate();
  void split(size_t node, size_t later_splits);
  void choose_batch(size_t node, size_t later_splits);
  void add_children(size_t node, bool may_split);
  std::pair<HistogramBuilder::Node&, HistogramBuilder::Node&> children_by_size(
      size_t node);
  void search_batch();
  void search_batch_over_shards();
  void partition_node(size_t node, size_t worker);
  void search_children(size_t node, size_t worker);
  void fill_sides(const Split& split, bool left_is_heavier,
                  std::vector<uint8_t>& goes_left) const;
  void restrict_columns(const NodeState& parent, uint32_t column,
                        NodeState& child) const;

  const GroupedTable& table_;
  const BoostedTreeSettings& settings_;
  const RowSums& sums_;
  const FixedPoint& units_;
  Context& context_;
  View<uint8_t> has_column_;
  bool weighted_ = false;
  RowPartition drawn_;
  RowPartition others_;
  HistogramBuilder builder_;
  GrowingTree growing_;
  std::vector<NodeState> states_;
  std::vector<size_t> candidates_;
  // The nodes whose children are made together.
  std::vector<size_t> batch_;
  std::vector<Scratch> scratch_;
};

}  // namespace copse

#endif  // COPSE_BOOST_TREE_GROWER_H_
