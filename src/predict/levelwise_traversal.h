#ifndef COPSE_PREDICT_LEVELWISE_TRAVERSAL_H_
#define COPSE_PREDICT_LEVELWISE_TRAVERSAL_H_

#include <array>
#include <cmath>

#include "base/damage.h"
#include "base/span.h"
#include "tree/level_set.h"
#include "tree/tree.h"

namespace copse {

// A row, and the node that it has reached.
struct Cursor {
  uint32_t row;
  int32_t link;

  size_t leaf() const { return ~static_cast<uint32_t>(link); }
};

// Moves a batch of cursors down together, a level at a time. No branch depends
// on the way that a row goes, and their cache misses overlap.
class LevelwiseTraversal {
 public:
  static constexpr size_t kBatch = 256;

  size_t size() const { return count_; }
  View<Cursor> cursors() const { return {moving_.data(), count_}; }

  // The batch must not be full, and the cursor must be at a split.
  void add(Cursor cursor) { moving_[count_++] = cursor; }

  // Moves every cursor one step through tree_of(row), by the values of at(row,
  // column). Writes those that reach a leaf to `finished`, which needs one
  // spare element, and returns their end.
  template <class TreeOf, class At>
  Cursor* step(TreeOf tree_of, At at, size_t columns, Cursor* finished) {
    const size_t count = count_;
    // Cursors at a factor's split are left to a second loop.
    std::array<Cursor, kBatch> at_factor;
    size_t waiting = 0;
    size_t moving = 0;
    const auto move = [&](Cursor cursor, const TreeView& tree, bool left,
                          double value, size_t counted) {
      const int32_t* links = &tree.links[3 * static_cast<size_t>(cursor.link)];
      if (std::isnan(value)) left = SplitRule(links[0]).missing_goes_left();
      const Cursor next{cursor.row, links[2 - static_cast<size_t>(left)]};
      require_intact(next.leaf() < cursor.leaf(), "its links are out of order");
      const size_t at_leaf = static_cast<uint32_t>(next.link) >> 31;
      moving_[moving] = *finished = next;
      moving += counted & ~at_leaf;
      finished += counted & at_leaf;
    };
    for (size_t i = 0; i < count; ++i) {
      const Cursor cursor = moving_[i];
      const TreeView& tree = tree_of(cursor.row);
      const auto split = static_cast<size_t>(cursor.link);
      const SplitRule rule = checked_rule(tree, split, columns);
      const double value = at(cursor.row, rule.column());
      const size_t waits = rule.by_level() ? 1 : 0;
      at_factor[waiting] = cursor;
      waiting += waits;
      move(cursor, tree, value <= tree.thresholds[split], value, 1 - waits);
    }
    for (const Cursor cursor : View<Cursor>(at_factor.data(), waiting)) {
      const TreeView& tree = tree_of(cursor.row);
      const auto split = static_cast<size_t>(cursor.link);
      const double level = at(cursor.row, tree.rule(split).column());
      const LevelSet left_levels(tree.level_sets, tree.thresholds[split]);
      move(cursor, tree, left_levels.contains_value(level), level, 1);
    }
    count_ = moving;
    return finished;
  }

 private:
  std::array<Cursor, kBatch + 1> moving_;
  size_t count_ = 0;
};

}  // namespace copse

#endif  // COPSE_PREDICT_LEVELWISE_TRAVERSAL_H_
