#include "predict/descent.h"

#include <cmath>

#include "base/damage.h"
#include "tree/level_set.h"

namespace copse {
namespace {

int32_t follow(const int32_t* links, bool left, double value) {
  if (std::isnan(value)) {
    return links[Question(links[0]).missing_goes_left() ? 1 : 2];
  }
  return links[2 - static_cast<size_t>(left)];
}

}  // namespace

View<Place> Descent::land(const TreeView& tree, const Chunk& chunk) {
  if (tree.split_count() == 0) {
    for (Place& place : moving_) place.link = tree.root();
    return {landed_.data(), set_aside_landed(0)};
  }
  size_t landed = 0;
  for (size_t depth = 0; count_ > 0; ++depth) {
    require_intact(depth < tree.split_count(), "a tree's links form a cycle");
    if (tree.level_sets.empty()) {
      step<false>(tree, chunk);
    } else {
      step<true>(tree, chunk);
    }
    landed = set_aside_landed(landed);
  }
  return {landed_.data(), landed};
}

// Rows at a factor's split wait for a loop of their own.
template <bool kHasFactors>
void Descent::step(const TreeView& tree, const Chunk& chunk) {
  const View<double> thresholds = tree.thresholds;
  const int32_t* all_links = tree.links.data();
  const size_t count = count_;
  size_t waiting = 0;
  std::array<uint32_t, kBatchRows> at_factor;
  for (size_t i = 0; i < count; ++i) {
    Place& place = moving_[i];
    const size_t split = static_cast<uint32_t>(place.link);
    require_intact(split < thresholds.size(), "a link points outside its tree");
    const int32_t* links = all_links + 3 * split;
    const Question question(links[0]);
    require_intact(question.column() < chunk.width(),
                   "a split names an unknown column");
    const double value = chunk.at(place.row, question.column());
    const int32_t next = follow(links, value <= thresholds[split], value);
    const int32_t waits = kHasFactors && question.by_level() ? 1 : 0;
    if (kHasFactors) at_factor[waiting] = static_cast<uint32_t>(i);
    waiting += waits;
    place.link = (place.link & -waits) | (next & (waits - 1));
  }
  for (const uint32_t i : View<uint32_t>(at_factor.data(), waiting)) {
    Place& place = moving_[i];
    const int32_t* links = all_links + 3 * static_cast<size_t>(place.link);
    const double level = chunk.at(place.row, Question(links[0]).column());
    const bool left = level >= 1 && level <= INT32_MAX &&
                      LevelSet(tree.level_sets, thresholds[place.link])
                          .contains(static_cast<uint32_t>(level) - 1);
    place.link = follow(links, left, level);
  }
}

size_t Descent::set_aside_landed(size_t landed) {
  size_t moving = 0;
  for (const Place place : View<Place>(moving_.data(), count_)) {
    const size_t at_leaf = static_cast<uint32_t>(place.link) >> 31;
    moving_[moving] = place;
    landed_[landed] = place;
    moving += 1 - at_leaf;
    landed += at_leaf;
  }
  count_ = moving;
  return landed;
}

}  // namespace copse
