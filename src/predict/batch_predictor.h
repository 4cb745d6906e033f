#ifndef COPSE_PREDICT_BATCH_PREDICTOR_H_
#define COPSE_PREDICT_BATCH_PREDICTOR_H_

#include <functional>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/bin_finder.h"
#include "data/table.h"
#include "kernels/row_bits.h"
#include "tree/tree.h"

namespace copse {

// Sends many rows through small trees, as boosters have. For each batch, it
// first finds the set of rows at or below each of the trees' thresholds, and
// the set with each level. The trees then only combine those.
class BatchPredictor {
 public:
  // Gets the leaves of `rows` rows in each of some trees.
  using Visit = std::function<void(size_t first_tree, View<BatchBytes> leaves,
                                   size_t first_row, size_t rows)>;

  // Whether it can take these trees, and would repay being set up.
  static bool is_worthwhile(View<TreeView> trees, const Table& table);

  BatchPredictor(View<TreeView> trees, const Table& table, Context& context);

  // Each batch of rows goes through the trees in order, on one thread.
  void run(Context& context, const Visit& visit) const;

 private:
  // A column that is used has a set for each threshold or level, one for the
  // rest of its values, and one for those that are missing.
  struct ColumnSets {
    std::vector<uint64_t> threshold_keys;
    BinFinder ranks;
    bool has_missing = false;
    uint32_t first = 0;
    uint32_t count = 0;

    uint32_t missing() const { return first + count - 1; }
  };

  // The results of its unions follow the sets of all columns.
  struct BitTree {
    RowUnions unions;
    std::vector<BitSplit> splits;
  };

  void rank_thresholds(Context& context);
  BitTree convert(const TreeView& tree) const;
  void add_level_union(const TreeView& tree, size_t split,
                       RowUnions& plan) const;
  void sort_rows(size_t j, size_t from, size_t to, RowBits* sets) const;

  const Table& table_;
  View<TreeView> trees_;
  std::vector<ColumnSets> columns_;
  uint32_t set_count_ = 0;
  std::vector<BitTree> converted_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_BATCH_PREDICTOR_H_
