#ifndef COPSE_PREDICT_BATCH_PREDICTOR_H_
#define COPSE_PREDICT_BATCH_PREDICTOR_H_

#include <functional>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/bin_finder.h"
#include "data/table.h"
#include "kernels/byte_splits.h"
#include "tree/tree.h"

namespace copse {

// Sends many rows through small trees, as boosters have. Each value becomes a
// byte, its rank among the trees' thresholds, and every split then tests a
// whole batch of rows at once.
class BatchPredictor {
 public:
  using Visit =
      std::function<void(size_t tree, size_t first_row, View<uint8_t> leaves)>;

  // Whether it can take these trees, and would repay being set up.
  static bool is_worthwhile(View<TreeView> trees, const Table& table,
                            const Context& context);

  BatchPredictor(View<TreeView> trees, const Table& table, Context& context);

  // Each batch of rows goes through the trees in order, on one thread.
  void run(Context& context, const Visit& visit) const;

 private:
  // A factor becomes one ByteColumn. A number becomes two for each page of 255
  // ranks: one with the missing values above the rest, and one with them below.
  struct RankedColumn {
    std::vector<uint64_t> threshold_keys;
    BinFinder ranks;
    uint32_t first_byte_column = 0;
    uint32_t byte_columns = 0;
  };

  void rank_thresholds(Context& context);
  void convert_splits(const TreeView& tree, Span<ByteSplit> byte_splits) const;
  void convert_values(size_t j, size_t from, size_t to,
                      ByteColumn* byte_columns) const;

  View<TreeView> trees_;
  const Table& table_;
  std::vector<RankedColumn> columns_;
  uint32_t byte_column_count_ = 0;
  std::vector<ByteSplit> byte_splits_;
  std::vector<size_t> first_splits_{0};
};

}  // namespace copse

#endif  // COPSE_PREDICT_BATCH_PREDICTOR_H_
