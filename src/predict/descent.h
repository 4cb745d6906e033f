#ifndef COPSE_PREDICT_DESCENT_H_
#define COPSE_PREDICT_DESCENT_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "base/damage.h"
#include "base/span.h"
#include "tree/level_set.h"
#include "tree/tree.h"

namespace copse {

// Where a row is in a tree.
struct Place {
  uint32_t row;
  int32_t link;

  size_t leaf() const { return ~static_cast<uint32_t>(link); }
};

// Takes a batch of places down together, a level at a time. No branch depends
// on the way that one goes, and their cache misses overlap.
class Descent {
 public:
  static constexpr size_t kBatch = 256;

  size_t size() const { return count_; }
  View<Place> places() const { return {moving_.data(), count_}; }

  // There must be room, and the place must be at a split.
  void add(Place place) { moving_[count_++] = place; }

  // Moves every place one step through tree_of(row), by the values of
  // at(row, column). Writes those that reach a leaf to `landed`, which needs
  // room for one more, and returns their end.
  template <class TreeOf, class At>
  Place* step(TreeOf tree_of, At at, size_t columns, Place* landed) {
    const size_t count = count_;
    // Places at a factor's split wait for a loop of their own.
    std::array<Place, kBatch> at_factor;
    size_t waiting = 0;
    size_t moving = 0;
    const auto move = [&](Place place, const TreeView& tree, bool left,
                          double value, size_t counted) {
      const int32_t* links = &tree.links[3 * static_cast<size_t>(place.link)];
      if (std::isnan(value)) left = Question(links[0]).missing_goes_left();
      const Place next{place.row, links[2 - static_cast<size_t>(left)]};
      require_intact(next.leaf() < place.leaf(), "its links are out of order");
      const size_t at_leaf = static_cast<uint32_t>(next.link) >> 31;
      moving_[moving] = *landed = next;
      moving += counted & ~at_leaf;
      landed += counted & at_leaf;
    };
    for (size_t i = 0; i < count; ++i) {
      const Place place = moving_[i];
      const TreeView& tree = tree_of(place.row);
      const auto split = static_cast<size_t>(place.link);
      const Question question = question_of(tree, split, columns);
      const double value = at(place.row, question.column());
      const size_t waits = question.by_level() ? 1 : 0;
      at_factor[waiting] = place;
      waiting += waits;
      move(place, tree, value <= tree.thresholds[split], value, 1 - waits);
    }
    for (const Place place : View<Place>(at_factor.data(), waiting)) {
      const TreeView& tree = tree_of(place.row);
      const auto split = static_cast<size_t>(place.link);
      const double level =
          at(place.row, Question(tree.links[3 * split]).column());
      const LevelSet left_levels(tree.level_sets, tree.thresholds[split]);
      move(place, tree, left_levels.contains_value(level), level, 1);
    }
    count_ = moving;
    return landed;
  }

 private:
  std::array<Place, kBatch + 1> moving_;
  size_t count_ = 0;
};

}  // namespace copse

#endif  // COPSE_PREDICT_DESCENT_H_
