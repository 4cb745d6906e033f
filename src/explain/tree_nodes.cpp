#include "explain/tree_nodes.h"

#include <algorithm>

#include "base/damage.h"
#include "grow/class_criteria.h"

namespace copse {

TreeNodes::TreeNodes(const TreeView& tree, size_t columns, size_t outputs,
                     Criterion criterion)
    : outputs_(outputs), criterion_(criterion) {
  list_in_preorder(tree, columns);
  values_.resize(size() * outputs);
  for (size_t i = size(); i-- > 0;) {
    if (nodes_[i].is_leaf()) {
      read_leaf(tree, i);
    } else {
      merge_children(i);
    }
  }
}

void TreeNodes::list_in_preorder(const TreeView& tree, size_t columns) {
  nodes_.reserve(tree.split_count() + tree.leaf_count());
  std::vector<Node> pending{{tree.root()}};
  size_t splits = 0;
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    const size_t i = nodes_.size();
    nodes_.push_back(node);
    // The later of two children is the right one.
    nodes_[node.parent].right = i;
    if (node.is_leaf()) continue;
    require_intact(
        static_cast<size_t>(node.link) == splits && splits < tree.split_count(),
        "a tree's links are out of order");
    const int32_t* links = &tree.links[3 * splits++];
    require_intact(SplitRule(links[0]).column() < columns,
                   "a split names an unknown column");
    pending.push_back({links[2], node.depth + 1, i});
    pending.push_back({links[1], node.depth + 1, i});
  }
}

void TreeNodes::read_leaf(const TreeView& tree, size_t i) {
  Node& node = nodes_[i];
  const size_t leaf = static_cast<uint32_t>(~node.link);
  for_each_entry(tree, leaf, outputs_, [&](size_t output, double value) {
    values_[i * outputs_ + output] = value;
  });
  node.rows = tree.rows[leaf];
  node.weight = tree.weights[leaf];
  if (is_for_classes(criterion_)) {
    node.impurity = class_impurity(i);
  } else if (!tree.variances.empty()) {
    node.impurity = tree.variances[leaf];
  }
}

void TreeNodes::merge_children(size_t i) {
  Node& node = nodes_[i];
  const Node& left = nodes_[i + 1];
  const Node& right = nodes_[node.right];
  node.rows = left.rows + right.rows;
  node.weight = left.weight + right.weight;
  const double left_share = left.weight / node.weight;
  const double right_share = right.weight / node.weight;
  double squared_distance = 0;
  for (size_t k = 0; k < outputs_; ++k) {
    const double difference = values(node.right)[k] - values(i + 1)[k];
    values_[i * outputs_ + k] = values(i + 1)[k] + right_share * difference;
    squared_distance += difference * difference;
  }

  const double within =
      left_share * left.impurity + right_share * right.impurity;
  // Gini impurity is a variance, and variances combine without cancellation.
  const bool is_variance =
      !is_for_classes(criterion_) || criterion_ == Criterion::kGini;
  const double between = is_variance
                             ? left_share * right_share * squared_distance
                             : std::max(class_impurity(i) - within, 0.0);
  node.impurity = within + between;
  node.decrease = node.weight * between;
}

double TreeNodes::class_impurity(size_t i) const {
  return criterion_ == Criterion::kGini ? gini_loss(values(i))
                                        : entropy_loss(values(i));
}

}  // namespace copse
