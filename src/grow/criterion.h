#ifndef COPSE_GROW_CRITERION_H_
#define COPSE_GROW_CRITERION_H_

#include <algorithm>
#include <cstddef>

namespace copse {

// A criterion scores the splits of one node. The split search takes it as a
// template argument, and expects of it:
//
//   kAdditive          whether sets of rows can be joined by adding statistics;
//                      if not, it needs no width() or rest()
//   width()            how many doubles make the statistics of a set of rows
//   new_sum()          zeroed statistics, with data(); one is in use at a time
//   add_row(sum, i)    adds the node's i-th row to statistics
//   rest(k, part)      statistic k of the node, less a part of it
//   gain(sum)          the score, at least 0, of sending those rows left
//   orderings()        how many orders of a factor's levels are worth trying
//   rank(sum, order)   where a level with those statistics goes in an order
//   orders_exactly()   whether the best set of levels is a prefix of an order
//   tolerance()        how close two gains must be to tie

// Gains that differ by rounding alone must tie, so that the first one wins
// however the weights or the response were scaled.
struct Tolerance {
  double relative;
  double absolute;

  double above(double gain) const { return gain + gain * relative + absolute; }
};

constexpr double kRelativeRounding = 1e-10;
constexpr double kAbsoluteRounding = 1e-14;

// The weight to the right of a cut. Subtraction cannot resolve a tiny share of
// the total, and the floor keeps its rounding error from looking like a gain.
inline double right_weight(double total, double left) {
  return std::max(total - left, total * kAbsoluteRounding);
}

struct NodeSummary {
  size_t rows = 0;
  double weight = 0;
  // The impurity times the weight. Exactly 0 in a pure node.
  double loss = 0;
  // What all the rows would gain by chance, if each were split off. Unless a
  // criterion sets this, it is the loss.
  double noise = 0;
};

}  // namespace copse

#endif  // COPSE_GROW_CRITERION_H_
