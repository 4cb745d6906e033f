#ifndef COPSE_BOOST_HISTOGRAM_BUILDER_H_
#define COPSE_BOOST_HISTOGRAM_BUILDER_H_

#include <array>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/column_groups.h"
#include "boost/gradient_sum.h"
#include "boost/row_partition.h"
#include "boost/row_sums.h"
#include "boost/settings.h"
#include "boost/split_finder.h"
#include "kernels/used_cells.h"

namespace copse {

// Builds the histograms of nodes and searches them, a column group at a time.
class HistogramBuilder {
 public:
  using Cells = std::vector<GradientSum>;

  struct Node {
    // Its number in the partition of the rows.
    size_t number = 0;
    GradientSum total;
    // The seed depends on the path to the node, and not on the order of growth.
    uint64_t seed = 0;
    // Which columns to search. Empty if the node is not to be split.
    View<uint8_t> allowed;
    SplitInfo best;
    // Every column's running sums, or empty if they are not worth caching.
    Cells cached;
    // If so, `cached` is the parent's histogram, and subtracting the smaller
    // sibling's turns it into this node's.
    bool by_subtraction = false;
    // Its cells summed over all shards, or null for local rows.
    GradientSum* shard_totals = nullptr;

    // Siblings have consecutive numbers, so this tells them apart.
    size_t side() const { return number % 2; }
  };

  HistogramBuilder(const GroupedTable& table, const RowPartition& rows,
                   const RowSums& sums, const BoostedTreeSettings& settings,
                   Context& context);

  void search_root(Node& root);

  // Assigns cache space to siblings, and decides whether the larger one's
  // histogram is to come by subtraction from their parent's.
  void prepare_children(Cells parent, Node& smaller, Node& larger);
  // Different workers may search different siblings at once.
  void search_children(Node& smaller, Node& larger, size_t worker);
  void recycle(Cells cells);

  // On a shard, this must precede the search of any nodes that are built from
  // their rows. It sums their cells over all shards in one exchange.
  void accumulate_over_shards(View<Node*> nodes);
  size_t bytes_per_node() const {
    return table_.first_cells.back() * sizeof(GradientSum);
  }

  // About how many additions it takes to build and search a node's histogram.
  double cost(const Node& node) const;

 private:
  // Apart from `running`, its cells are zero between searches.
  struct alignas(64) Worker {
    Cells cells;
    BundleCells bundled;
    UsedCells used;
    Cells running;
    std::array<SplitFinder, 2> finders;
    // For each column group, the best split of each of the two siblings.
    std::vector<SplitInfo> found;
  };

  void cache_if_worthwhile(Node& node);
  double additions(const Node& node) const;
  bool accumulate_row_parallel(const Node& node);
  void start_search(size_t g, const Node& node, Worker& worker) const;
  void search_column(const ColumnGroup::Member& member, const Node& node,
                     View<GradientSum> running, View<uint32_t> codes,
                     Worker& worker, SplitInfo* found) const;
  void search_rows(size_t g, Node& node, Node* larger_sibling, Worker& worker,
                   SplitInfo* found) const;
  void search_used_cells(size_t g, const Node& node, Worker& worker,
                         SplitInfo* found) const;
  void search_cells(size_t g, GradientSum* cells, Node& node,
                    Node* larger_sibling, Worker& worker,
                    SplitInfo* found) const;
  void search_pair(Node& first, Node* second, size_t worker);

  const GroupedTable& table_;
  const RowPartition& rows_;
  const RowSums& sums_;
  const BoostedTreeSettings& settings_;
  Context& context_;

  std::vector<Worker> workers_;
  std::vector<Cells> unused_;
  size_t allocated_ = 0;
  // When the groups are too few for the threads, each thread sums some of the
  // rows into a partial histogram. These too are zero between searches.
  std::vector<Cells> partials_;
  Cells shard_totals_;
};

}  // namespace copse

#endif  // COPSE_BOOST_HISTOGRAM_BUILDER_H_
