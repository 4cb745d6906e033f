#ifndef COPSE_GROW_GROWING_TREE_H_
#define COPSE_GROW_GROWING_TREE_H_

#include <vector>

#include "data/binned.h"
#include "grow/split.h"
#include "tree/tree.h"

namespace copse {

// A tree while it grows, before it is pruned and put in its saved form.
class GrowingTree {
 public:
  struct Node {
    // Its rows in the bag. Those of a right child start at `middle`.
    uint32_t from = 0;
    uint32_t middle = 0;
    uint32_t to = 0;
    uint32_t depth = 0;
    // The left child, which the right one follows. Zero in a leaf.
    uint32_t children = 0;
    double weight = 0;
    double loss = 0;

    uint32_t column = 0;
    MissingSide missing = MissingSide::kNoneSeen;
    double threshold = 0;
    // A factor's levels in `levels_`, the left ones and then the right.
    size_t levels_from = 0;
    uint32_t left_levels = 0;
    uint32_t right_levels = 0;
  };

  explicit GrowingTree(const BinnedTable& table) : table_(table) {}

  void clear();
  size_t size() const { return nodes_.size(); }
  Node& operator[](size_t node) { return nodes_[node]; }
  const Node& operator[](size_t node) const { return nodes_[node]; }
  // Children must be added after their parents.
  Node& add_node() { return nodes_.emplace_back(); }
  void set_split(Node& node, const Split& split);

  // Compares two siblings, given the number of the first.
  bool first_is_heavier(size_t pair) const;

  // Leaves the smallest subtree that minimizes impurity + cost * leaves.
  void prune(double cost);

  // Writes the splits, and calls write_leaf(node) for each leaf from left to
  // right.
  template <class WriteLeaf>
  void write(Tree& tree, WriteLeaf write_leaf) {
    int32_t leaves = 0;
    pending_.assign(1, {0, 0});
    while (!pending_.empty()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      const Node& node = nodes_[next.node];
      int32_t link = 0;
      if (node.children == 0) {
        write_leaf(next.node);
        link = ~leaves++;
      } else {
        link = write_split(node, tree);
      }
      if (next.node != 0) tree.links[next.link] = link;
    }
  }

 private:
  // A node to write, and the index in `links` that is to point to it.
  struct Pending {
    uint32_t node;
    size_t link;
  };

  int32_t write_split(const Node& node, Tree& tree);

  const BinnedTable& table_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> levels_;
  std::vector<Pending> pending_;
};

}  // namespace copse

#endif  // COPSE_GROW_GROWING_TREE_H_
