#ifndef COPSE_TREE_TREE_H_
#define COPSE_TREE_TREE_H_

#include <vector>

#include "base/damage.h"
#include "base/span.h"

namespace copse {

// A split's column, kind and direction for missing values, packed into one int.
class SplitRule {
 public:
  SplitRule(size_t column, bool by_level, bool missing_goes_left)
      : bits_(static_cast<uint32_t>(column) << 2 | (by_level ? 2U : 0U) |
              (missing_goes_left ? 1U : 0U)) {}
  explicit SplitRule(int32_t link) : bits_(static_cast<uint32_t>(link)) {}

  size_t column() const { return bits_ >> 2; }
  bool by_level() const { return (bits_ & 2) != 0; }
  bool missing_goes_left() const { return (bits_ & 1) != 0; }
  int32_t link() const { return static_cast<int32_t>(bits_); }

 private:
  uint32_t bits_;
};

// The saved form of a tree. Splits are numbered in preorder from 0, and leaves
// from left to right. A link is a split's number or, if negative, the
// complement (~) of a leaf's. Inner nodes' statistics are derived from leaves.
template <template <class> class Array>
struct TreeArrays {
  // Three for each split: its SplitRule, then the links left and right.
  Array<int32_t> links;
  // A value at or below its split's threshold goes left. For a factor this is
  // instead the offset in `level_sets` of the levels that go left.
  Array<double> thresholds;
  Array<int32_t> level_sets;

  // For each leaf: its training rows, their weight and, in regression, their
  // variance. For quantiles, a forest also keeps one response, drawn by weight.
  Array<int32_t> rows;
  Array<double> weights;
  Array<double> variances;
  Array<double> draws;
  // The rows that those came from, counted from 1.
  Array<int32_t> drawn_rows;
  // A booster's `weights` are those that it fitted with, such as hessians. Its
  // covers are the case weights of all rows in a leaf, unless `rows` says that.
  Array<double> covers;

  // A leaf has entries, each adding a value to one output, such as a class's
  // probability. `entry_ends` is empty if every leaf has one entry, and
  // `outputs` if a leaf's entries are for the outputs in order.
  Array<int32_t> entry_ends;
  Array<int32_t> outputs;
  Array<double> values;

  // In survival, a leaf's value is its restricted mean time. Its curve has
  // steps, each a drop at one of the response's knots.
  Array<int32_t> step_ends;
  Array<int32_t> step_knots;
  Array<double> step_drops;

  size_t split_count() const { return thresholds.size(); }
  size_t leaf_count() const { return rows.size(); }
  SplitRule rule(size_t split) const { return SplitRule(links[3 * split]); }
  int32_t root() const { return split_count() > 0 ? 0 : ~0; }
};

// Calls visit(name, array of each tree) for every array, in the saved order.
template <class Visit, class... Trees>
void for_each_array(Visit visit, Trees&... trees) {
  visit("links", trees.links...);
  visit("thresholds", trees.thresholds...);
  visit("level_sets", trees.level_sets...);
  visit("rows", trees.rows...);
  visit("weights", trees.weights...);
  visit("variances", trees.variances...);
  visit("draws", trees.draws...);
  visit("entry_ends", trees.entry_ends...);
  visit("outputs", trees.outputs...);
  visit("values", trees.values...);
  visit("covers", trees.covers...);
  visit("step_ends", trees.step_ends...);
  visit("step_knots", trees.step_knots...);
  visit("step_drops", trees.step_drops...);
  visit("drawn_rows", trees.drawn_rows...);
}

template <class T>
using Owned = std::vector<T>;
using Tree = TreeArrays<Owned>;
using TreeView = TreeArrays<View>;

inline TreeView view_of(const Tree& tree) {
  TreeView view;
  for_each_array([](const char*, auto& to, const auto& from) { to = from; },
                 view, tree);
  return view;
}

inline Tree copy_of(const TreeView& view) {
  Tree tree;
  for_each_array([](const char*, auto& to,
                    const auto& from) { to.assign(from.begin(), from.end()); },
                 tree, view);
  return tree;
}

// Checks the lengths, in constant time. Indices are checked where they are
// read.
inline void check_lengths(const TreeView& tree) {
  const size_t leaves = tree.leaf_count();
  const size_t entries = tree.values.size();
  require_intact(
      leaves == tree.split_count() + 1 &&
          tree.links.size() == 3 * tree.split_count() &&
          tree.weights.size() == leaves &&
          (tree.variances.empty() || tree.variances.size() == leaves) &&
          (tree.covers.empty() || tree.covers.size() == leaves) &&
          (tree.entry_ends.empty() ? entries : tree.entry_ends.size()) ==
              leaves &&
          (tree.step_ends.empty() || tree.step_ends.size() == leaves) &&
          tree.step_knots.size() == tree.step_drops.size() &&
          (tree.outputs.empty() || tree.outputs.size() == entries),
      "the arrays of a tree differ in length");
}

// Calls visit(output, value) for each entry of a leaf.
template <class Visit>
void for_each_entry(const TreeView& tree, size_t leaf, size_t outputs,
                    Visit visit) {
  require_intact(leaf < tree.leaf_count(), "a link points outside its tree");
  size_t first = leaf;
  size_t last = leaf + 1;
  if (!tree.entry_ends.empty()) {
    first = leaf == 0 ? 0 : static_cast<uint32_t>(tree.entry_ends[leaf - 1]);
    last = static_cast<uint32_t>(tree.entry_ends[leaf]);
    require_intact(first < last && last <= tree.values.size(),
                   "a leaf's values lie outside its tree");
  }
  for (size_t entry = first; entry < last; ++entry) {
    const size_t output = tree.outputs.empty()
                              ? entry - first
                              : static_cast<uint32_t>(tree.outputs[entry]);
    require_intact(output < outputs, "a leaf names an unknown class");
    visit(output, tree.values[entry]);
  }
}

// Calls visit(knot, drop) for each step of a leaf's curve.
template <class Visit>
void for_each_step(const TreeView& tree, size_t leaf, size_t knots,
                   Visit visit) {
  require_intact(leaf < tree.step_ends.size(), "a leaf has no curve");
  const size_t last = static_cast<uint32_t>(tree.step_ends[leaf]);
  require_intact(last <= tree.step_knots.size(),
                 "a leaf's curve lies outside its tree");
  size_t step = leaf == 0 ? 0 : static_cast<uint32_t>(tree.step_ends[leaf - 1]);
  for (; step < last; ++step) {
    const size_t knot = static_cast<uint32_t>(tree.step_knots[step]);
    require_intact(knot < knots, "a leaf's curve names an unknown time");
    visit(knot, tree.step_drops[step]);
  }
}

inline SplitRule checked_rule(const TreeView& tree, size_t split,
                              size_t columns) {
  require_intact(split < tree.split_count(), "a link points outside its tree");
  const SplitRule rule = tree.rule(split);
  require_intact(rule.column() < columns, "a split names an unknown column");
  return rule;
}

// Only an unordered factor has `levels`, and only it is split by them.
inline void check_kind(SplitRule rule, size_t levels) {
  require_intact(rule.by_level() == (levels > 0),
                 "a split does not match its column");
}

// A split's links lead to later splits or to leaves, so they form no cycle.
inline void check_link(const TreeView& tree, size_t split, int32_t link) {
  const size_t number = static_cast<uint32_t>(link < 0 ? ~link : link);
  require_intact(link < 0 ? number < tree.leaf_count()
                          : number > split && number < tree.split_count(),
                 "its links are out of order");
}

}  // namespace copse

#endif  // COPSE_TREE_TREE_H_
