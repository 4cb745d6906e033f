#ifndef COPSE_TREE_HISTOGRAMS_H_
#define COPSE_TREE_HISTOGRAMS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "tree/gain_search.h"
#include "tree/gradient_sums.h"
#include "tree/row_partition.h"
#include "tree/settings.h"
#include "tree/stripes.h"

namespace copse {

// Builds the histograms of nodes and searches them, a stripe at a time.
class Histograms {
 public:
  using Cells = std::vector<Sums>;

  struct Node {
    // Its number in the partition of the rows.
    size_t number = 0;
    Sums total;
    // Which columns to search. Empty if the node is not to be split.
    View<uint8_t> allowed;
    GainSplit best;
    // Every column's running sums, or empty if they were not worth keeping.
    Cells kept;

    // Siblings are numbered in a row, so this tells them apart.
    size_t side() const { return number % 2; }
  };

  Histograms(const StripedTable& table, const RowPartition& rows,
             const BoostedTreeSettings& settings, Context& context);

  void start_tree(const FixedPoint& units, View<Sums> of_row);
  void search_root(Node& root);
  // With the parent's histogram, the larger child's comes by subtraction.
  void search_children(Cells parent, Node& smaller, Node& larger);
  void recycle(Cells cells);

 private:
  struct Worker {
    // Zero between searches.
    Cells cells;
    Cells running;
    std::array<GainSearch, 2> searches;
  };

  void keep_if_worthwhile(Node& node);
  double additions(const Node& node) const;
  bool accumulate_in_pieces(const Node& node);
  Sums* accumulate(size_t s, const Node& node, Worker& worker) const;
  void search_stripe(size_t s, Sums* cells, Node& node, Node* sibling,
                     Worker& worker);
  void search_pair(Node& first, Node* second, bool subtract);

  const StripedTable& table_;
  const RowPartition& rows_;
  const BoostedTreeSettings& settings_;
  Context& context_;
  FixedPoint units_;
  View<Sums> of_row_;

  std::vector<Worker> workers_;
  std::vector<Cells> unused_;
  size_t made_ = 0;
  // When the stripes are too few to share out, the rows are instead. These
  // too are zero between searches.
  std::vector<Cells> pieces_;
  // For each stripe, the best split of each node of a pair.
  std::vector<GainSplit> found_;
};

}  // namespace copse

#endif  // COPSE_TREE_HISTOGRAMS_H_
