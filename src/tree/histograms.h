#ifndef COPSE_TREE_HISTOGRAMS_H_
#define COPSE_TREE_HISTOGRAMS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "kernels/marks.h"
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
    // It follows from the path to the node, not from the order of growth.
    uint64_t seed = 0;
    // Which columns to search. Empty if the node is not to be split.
    View<uint8_t> allowed;
    GainSplit best;
    // Every column's running sums, or empty if they were not worth keeping.
    Cells kept;
    // Whether `kept` is still its parent's, which lacks only the subtraction of
    // its sibling's.
    bool inherits = false;
    // Its cells summed over all shards, or null if there are none.
    Sums* pooled = nullptr;

    // Siblings are numbered in a row, so this tells them apart.
    size_t side() const { return number % 2; }
  };

  Histograms(const StripedTable& table, const RowPartition& rows,
             const BoostedTreeSettings& settings, Context& context);

  void start_tree(const FixedPoint& units, View<Sums> of_row,
                  double chance_gain);
  void search_root(Node& root);

  // Gives siblings their room, and decides whether the larger one's histogram
  // is to come by subtraction from their parent's.
  void prepare_children(Cells parent, Node& smaller, Node& larger);
  // Different workers may search different siblings at once.
  void search_children(Node& smaller, Node& larger, size_t worker);
  void recycle(Cells cells);

  // On a shard, comes before the search of any nodes that are to be built from
  // their rows. Sums their cells over all shards, in one exchange.
  void pool(View<Node*> nodes);
  size_t bytes_per_node() const {
    return table_.first_cells.back() * sizeof(Sums);
  }

  // About how many additions it takes to build and search a node's histogram.
  double cost(const Node& node) const;

 private:
  // Apart from `running`, its cells are zero between searches.
  struct alignas(64) Worker {
    Cells cells;
    Marks marks;
    Cells running;
    std::array<GainSearch, 2> searches;
    // For each stripe, the best split of each of the siblings in its charge.
    std::vector<GainSplit> found;
  };

  void keep_if_worthwhile(Node& node);
  double additions(const Node& node) const;
  bool accumulate_in_pieces(const Node& node);
  void start_search(size_t s, const Node& node, Worker& worker) const;
  void search_column(const Stripe::Member& member, const Node& node,
                     View<Sums> running, View<uint32_t> codes, Worker& worker,
                     GainSplit* found) const;
  void accumulate(size_t s, const Node& node, Sums* cells) const;
  void search_rows(size_t s, Node& node, Node* heir, Worker& worker,
                   GainSplit* found) const;
  void search_marked(size_t s, const Node& node, Worker& worker,
                     GainSplit* found) const;
  void search_cells(size_t s, Sums* cells, Node& node, Node* heir,
                    Worker& worker, GainSplit* found) const;
  void search_pair(Node& first, Node* second, size_t worker);

  const StripedTable& table_;
  const RowPartition& rows_;
  const BoostedTreeSettings& settings_;
  Context& context_;
  FixedPoint units_;
  View<Sums> of_row_;
  double chance_gain_ = 0;

  std::vector<Worker> workers_;
  std::vector<Cells> unused_;
  size_t made_ = 0;
  // When the stripes are too few to share out, the rows are instead. These
  // too are zero between searches.
  std::vector<Cells> pieces_;
  Cells pooled_;
};

}  // namespace copse

#endif  // COPSE_TREE_HISTOGRAMS_H_
