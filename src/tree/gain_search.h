#ifndef COPSE_TREE_GAIN_SEARCH_H_
#define COPSE_TREE_GAIN_SEARCH_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/sort.h"
#include "base/span.h"
#include "data/binned.h"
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
  void start_node(const BoostedTreeSettings& settings, const FixedPoint& units,
                  Sums total);

  // Replaces `best` if the column has a better split. `cells` is its histogram.
  void search(const BinnedColumn& column, uint32_t number, View<Sums> cells,
              GainSplit& best);

 private:
  // The first `count` groups go left, and with them `extra`.
  struct Cut {
    size_t count = 0;
    Sums extra;
    double score = 0;
  };

  size_t list_in_order(View<Sums> cells);
  size_t list_by_step(View<Sums> cells);
  template <bool kPlain>
  void scan(size_t from, size_t to, Sums extra, int direction);
  void try_cuts(size_t from, size_t to, Sums extra, int direction);
  double shrunk_gradient(Sums sums) const;
  void describe_threshold(const BinnedColumn& column, size_t groups,
                          bool has_missing, GainSplit& split) const;
  void describe_levels(const BinnedColumn& column, size_t groups,
                       GainSplit& split) const;

  const BoostedTreeSettings* settings_ = nullptr;
  FixedPoint units_;
  Sums total_;
  // In fixed-point units. A score is the sum over nodes of G^2 / (H + l2).
  double l1_ = 0;
  double l2_ = 0;
  double unsplit_score_ = 0;
  double gain_per_score_ = 0;
  double bar_ = 0;
  Cut cut_;

  // The occupied codes in the order to try, and their running sums.
  std::vector<uint32_t> codes_;
  std::vector<Sums> running_;
  std::vector<uint64_t> keys_;
  KeySorter sorter_;
};

}  // namespace copse

#endif  // COPSE_TREE_GAIN_SEARCH_H_
