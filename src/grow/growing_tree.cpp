#include "grow/growing_tree.h"

#include <limits>

#include "grow/criterion.h"
#include "tree/level_set.h"

namespace copse {

void GrowingTree::clear() {
  nodes_.clear();
  levels_.clear();
}

void GrowingTree::set_split(Node& node, const Split& split) {
  const BinnedColumn& column = table_[split.column];
  node.column = split.column;
  node.missing = split.missing;
  if (column.is_factor()) {
    node.levels_from = levels_.size();
    node.left_levels = static_cast<uint32_t>(split.left_levels);
    node.right_levels =
        static_cast<uint32_t>(split.levels.size() - split.left_levels);
    levels_.insert(levels_.end(), split.levels.begin(), split.levels.end());
  } else if (split.first_right == column.missing_code()) {
    node.threshold = std::numeric_limits<double>::infinity();
  } else {
    node.threshold = threshold_between(column.highest(split.last_left),
                                       column.lowest(split.first_right),
                                       split.drawn_threshold);
  }
}

void GrowingTree::prune(double cost) {
  const double leaf_cost = cost * nodes_[0].weight;
  std::vector<double> least(nodes_.size());
  for (size_t i = nodes_.size(); i-- > 0;) {
    Node& node = nodes_[i];
    least[i] = node.loss + leaf_cost;
    if (node.children == 0) continue;
    const double if_split = least[node.children] + least[node.children + 1];
    if (if_split < least[i] * (1 - kRelativeRounding)) {
      least[i] = if_split;
    } else {
      node.children = 0;
    }
  }
}

bool GrowingTree::first_is_heavier(size_t pair) const {
  return nodes_[pair].weight >=
         nodes_[pair + 1].weight * (1 - kRelativeRounding);
}

// Values that the node did not see in training follow the heavier child. So a
// factor's split lists the lighter child's levels, and makes it the left one.
int32_t GrowingTree::write_split(const Node& node, Tree& tree) {
  const bool missing_left = node.missing == MissingSide::kNoneSeen
                                ? first_is_heavier(node.children)
                                : node.missing == MissingSide::kLeft;
  const bool by_level = table_[node.column].is_factor();
  const bool mirrored = by_level && first_is_heavier(node.children);

  double threshold = node.threshold;
  if (by_level) {
    const uint32_t* left = levels_.data() + node.levels_from;
    const View<uint32_t> lighter =
        mirrored ? View<uint32_t>(left + node.left_levels, node.right_levels)
                 : View<uint32_t>(left, node.left_levels);
    threshold = static_cast<double>(LevelSet::append(lighter, tree.level_sets));
  }

  const size_t split = tree.split_count();
  const SplitRule rule(node.column, by_level, missing_left != mirrored);
  tree.thresholds.push_back(threshold);
  for (const int32_t link : {rule.link(), 0, 0}) tree.links.push_back(link);
  pending_.push_back({node.children + (mirrored ? 0 : 1), 3 * split + 2});
  pending_.push_back({node.children + (mirrored ? 1 : 0), 3 * split + 1});
  return static_cast<int32_t>(split);
}

}  // namespace copse
