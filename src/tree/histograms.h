#ifndef COPSE_TREE_HISTOGRAMS_H_
#define COPSE_TREE_HISTOGRAMS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "tree/gain_search.h"
#include "tree/gradient_sums.h"
#include "tree/settings.h"
#include "tree/stripes.h"

namespace copse {

// Builds the histograms of nodes and searches them, a stripe at a time.
class Histograms {
 public:
  // The cells of all stripes. Empty for a node whose histogram was not kept.
  using Cells = std::vector<Sums>;

  struct Node {
    View<uint32_t> rows;
    Sums total;
    // Which columns to search. Empty if the node is not to be split.
    View<uint8_t> allowed;
    // The results.
    GainSplit best;
    Cells kept;
  };

  Histograms(const StripedTable& table, const BoostedTreeSettings& settings,
             Context& context);

  void start_tree(const FixedPoint& units, View<Sums> of_row);
  void search_root(Node& root);
  // With the parent's histogram, the larger child's comes by subtraction.
  void search_children(Cells parent, Node& smaller, Node& larger);
  void recycle(Cells cells);

 private:
  struct Worker {
    Cells scratch;
    GainSearch search;
  };

  void keep_if_worthwhile(Node& node);
  void accumulate_in_pieces(Node& node);
  Sums* build(size_t s, Node& node, bool in_pieces, Worker& worker);
  void search(size_t s, const Node& node, const Sums* cells, Worker& worker,
              GainSplit& best);
  void search_pair(Node& first, Node* second, bool subtract);

  const StripedTable& table_;
  const BoostedTreeSettings& settings_;
  Context& context_;
  FixedPoint units_;
  View<Sums> of_row_;

  std::vector<Worker> workers_;
  std::vector<Cells> unused_;
  size_t made_ = 0;
  // When the stripes are too few to share out, the rows are instead.
  size_t piece_count_ = 1;
  std::vector<Cells> pieces_;
  // For each stripe, the best split of each node of a pair.
  std::vector<GainSplit> found_;
};

}  // namespace copse

#endif  // COPSE_TREE_HISTOGRAMS_H_
