#ifndef COPSE_EXPLAIN_TREE_NODES_H_
#define COPSE_EXPLAIN_TREE_NODES_H_

#include <vector>

#include "base/span.h"
#include "grow/settings.h"
#include "tree/tree.h"

namespace copse {

// Every node of a tree in preorder, with statistics derived from its leaves. A
// tree that this accepts has valid links and columns.
class TreeNodes {
 public:
  struct Node {
    // The link that leads here: a split's number, or a leaf's complement.
    int32_t link = 0;
    uint32_t depth = 0;
    // The root is its own parent. A split's left child comes next after it.
    size_t parent = 0;
    size_t right = 0;
    double rows = 0;
    double weight = 0;
    double impurity = 0;
    // The weighted impurity that its split removes.
    double decrease = 0;

    bool is_leaf() const { return link < 0; }
  };

  TreeNodes(const TreeView& tree, size_t columns, size_t outputs,
            Criterion criterion);

  size_t size() const { return nodes_.size(); }
  const Node& operator[](size_t i) const { return nodes_[i]; }

  // A node's mean response, or its share of each class.
  View<double> values(size_t i) const {
    return {&values_[i * outputs_], outputs_};
  }

 private:
  void list_in_preorder(const TreeView& tree, size_t columns);
  void read_leaf(const TreeView& tree, size_t i);
  void merge_children(size_t i);
  double class_impurity(size_t i) const;

  size_t outputs_;
  Criterion criterion_;
  std::vector<Node> nodes_;
  std::vector<double> values_;
};

}  // namespace copse

#endif  // COPSE_EXPLAIN_TREE_NODES_H_
