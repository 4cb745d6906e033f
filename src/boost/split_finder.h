#ifndef COPSE_BOOST_SPLIT_FINDER_H_
#define COPSE_BOOST_SPLIT_FINDER_H_

#include <vector>

#include "base/sort.h"
#include "base/span.h"
#include "boost/gradient_sum.h"
#include "boost/settings.h"
#include "data/binned.h"
#include "grow/split.h"
#include "kernels/cut_filter.h"

namespace copse {

// A split whose gain is the fall in the penalized second-order loss, in the
// fixed-point units of its tree.
struct SplitInfo : Split {
  GradientSum left;

  // Gains within rounding tie, and the lower column wins, so that the result
  // does not depend on how the data are stored or scaled.
  bool beats(const SplitInfo& other) const;
};

// Finds the best split in a node's histograms, a column at a time.
class SplitFinder {
 public:
  // How many cells past a histogram's end must be readable.
  static constexpr size_t kPadding = CutFilter::kLanes;

  // `chance_gain` scales the penalty on a factor's levels.
  void start_node(const BoostedTreeSettings& settings, const FixedPoint& units,
                  double chance_gain, GradientSum total, uint64_t seed,
                  bool avx2);

  // Replaces `best` if the column has a better split. `running` has the sums of
  // the rows up to and including each of the ascending `codes`, which end with
  // the missing one. If they are empty, it has those of every code.
  void search(const BinnedColumn& column, uint32_t number,
              View<GradientSum> running, View<uint32_t> codes, SplitInfo& best);

 private:
  // The groups up to `last` go left, and with them `extra`.
  struct Cut {
    size_t last = kUnlimited;
    GradientSum extra;
    double score = 0;
  };

  uint32_t code_at(size_t position) const {
    return codes_.empty() ? static_cast<uint32_t>(position) : codes_[position];
  }
  double list_levels(const BinnedColumn& column, View<GradientSum> running);
  View<GradientSum> order_levels();
  void try_random_cut(View<GradientSum> running, GradientSum extra,
                      int direction);
  void try_cuts(View<GradientSum> running, GradientSum extra, int direction);
  void try_cut(View<GradientSum> running, size_t last, GradientSum extra,
               int direction);
  double shrunk_gradient(GradientSum sums) const;
  void describe_threshold(View<GradientSum> running, SplitInfo& split) const;
  void describe_levels(const BinnedColumn& column, size_t groups,
                       SplitInfo& split) const;

  const BoostedTreeSettings* settings_ = nullptr;
  FixedPoint units_;
  GradientSum total_;
  double chance_gain_ = 0;
  uint64_t node_seed_ = 0;
  uint64_t column_seed_ = 0;
  bool avx2_ = false;
  CutFilter filter_{};
  // In fixed-point units. A score is the sum over nodes of G^2 / (H + l2).
  double l1_ = 0;
  double l2_ = 0;
  double unsplit_score_ = 0;
  double min_gain_ = 0;
  double score_to_beat_ = 0;
  Cut cut_;
  View<uint32_t> codes_;

  // A factor's occupied cells in the order to try, and their running sums.
  std::vector<uint64_t> keys_;
  size_t level_count_ = 0;
  std::vector<GradientSum> level_sums_;
  // The score if each level had its own leaf, which no split can beat.
  double most_score_ = 0;
  std::vector<GradientSum> ordered_;
  KeySorter sorter_;
};

}  // namespace copse

#endif  // COPSE_BOOST_SPLIT_FINDER_H_
