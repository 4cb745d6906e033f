#ifndef COPSE_BOOST_CODED_ROWS_H_
#define COPSE_BOOST_CODED_ROWS_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/binned.h"
#include "data/table.h"
#include "kernels/byte_splits.h"
#include "tree/tree.h"

namespace copse {

// Rows as a byte for each value, by the bins that trees are grown on. Such a
// tree tests a whole batch of them at once, several times as fast as it could
// partition them.
class CodedRows {
 public:
  static constexpr size_t kMaxLeaves = 256;

  static bool can_take(const BinnedTable& binned, const Context& context);

  // The rows that were binned.
  CodedRows(const BinnedTable& binned, size_t rows, Context& context);
  // Other rows of the same columns.
  CodedRows(const BinnedTable& binned, const Table& table, Context& context);

  // Calls visit(first row, the leaves of a batch of rows), on any thread.
  template <class Visit>
  void find_leaves(const TreeView& tree, Context& context, Visit visit) const {
    constexpr size_t kTaskRows = 8 * kBatchRows;
    const std::vector<ByteSplit> splits = convert(tree);
    context.for_blocks(rows_, kTaskRows, [&](size_t from, size_t to) {
      ByteColumn leaves;
      for (; from < to; from += kBatchRows) {
        find_leaves_of_batch(
            splits, &batches_[from / kBatchRows * binned_.size()], leaves);
        visit(from,
              View<uint8_t>(leaves.data(), std::min(kBatchRows, to - from)));
      }
    });
  }

 private:
  static constexpr size_t kBatchRows = sizeof(ByteColumn);

  template <class CodesOf>
  void store(Context& context, CodesOf codes_of);
  std::vector<ByteSplit> convert(const TreeView& tree) const;

  const BinnedTable& binned_;
  size_t rows_;
  // For each column, the threshold above each of its bins but the last.
  std::vector<std::vector<double>> thresholds_;
  std::vector<uint8_t> has_missing_;
  // Batch by batch, and within a batch by column.
  std::vector<ByteColumn> batches_;
};

}  // namespace copse

#endif  // COPSE_BOOST_CODED_ROWS_H_
