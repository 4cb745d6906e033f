#ifndef COPSE_TREE_GAIN_SEARCH_H_
#define COPSE_TREE_GAIN_SEARCH_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/sort.h"
#include "base/span.h"
#include "data/binned.h"
#include "kernels/screen.h"
#include "tree/gradient_sums.h"
#include "tree/settings.h"
#include "tree/split.h"

namespace copse {

// A split whose gain is the fall in the penalized second-order loss, in the
// fixed-point units of its tree.
struct GainSplit : Split {
  Sums left;

  // Gains within rounding tie, and the lower column wins, so that the result
  // does not depend on how the data are stored or scaled.
  bool beats(const GainSplit& other) const;
};

// Finds the best split in a node's histograms, a column at a time.
class GainSearch {
 public:
  // How many cells past a histogram's end must be readable.
  static constexpr size_t kPadding = Screen::kLanes;

  // `chance_gain` sets the handicap of factors, and is 0 for none.
  void start_node(const BoostedTreeSettings& settings, const FixedPoint& units,
                  double chance_gain, Sums total, uint64_t seed, bool avx2);

  // Replaces `best` if the column has a better split. `running` has the sums of
  // the rows up to and including each of the ascending `codes`, which end with
  // the missing one. If they are empty, it has those of every code.
  void search(const BinnedColumn& column, uint32_t number, View<Sums> running,
              View<uint32_t> codes, GainSplit& best);

 private:
  // The groups up to `last` go left, and with them `extra`.
  struct Cut {
    size_t last = kUnlimited;
    Sums extra;
    double score = 0;
  };

  uint32_t code_at(size_t place) const {
    return codes_.empty() ? static_cast<uint32_t>(place) : codes_[place];
  }
  View<Sums> order_levels(View<Sums> running);
  void try_random_cut(View<Sums> running, Sums extra, int direction);
  void try_cuts(View<Sums> running, Sums extra, int direction);
  void try_cut(View<Sums> running, size_t last, Sums extra, int direction);
  double shrunk_gradient(Sums sums) const;
  void describe_threshold(View<Sums> running, GainSplit& split) const;
  void describe_levels(const BinnedColumn& column, size_t groups,
                       GainSplit& split) const;

  const BoostedTreeSettings* settings_ = nullptr;
  FixedPoint units_;
  Sums total_;
  double chance_gain_ = 0;
  uint64_t node_seed_ = 0;
  uint64_t column_seed_ = 0;
  bool avx2_ = false;
  Screen screen_{};
  // In fixed-point units. A score is the sum over nodes of G^2 / (H + l2).
  double l1_ = 0;
  double l2_ = 0;
  double unsplit_score_ = 0;
  double least_gain_ = 0;
  double bar_ = 0;
  Cut cut_;
  View<uint32_t> codes_;

  // A factor's occupied places in the order to try, and their running sums.
  std::vector<uint64_t> keys_;
  std::vector<Sums> ordered_;
  KeySorter sorter_;
};

}  // namespace copse

#endif  // COPSE_TREE_GAIN_SEARCH_H_
