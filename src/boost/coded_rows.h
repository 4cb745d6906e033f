#ifndef COPSE_BOOST_CODED_ROWS_H_
#define COPSE_BOOST_CODED_ROWS_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/binned.h"
#include "data/table.h"
#include "kernels/row_bits.h"
#include "tree/tree.h"

namespace copse {

// Rows as a byte for each value, by the bins that trees are grown on. Such a
// tree tests a whole batch of them at once, several times as fast as it could
// partition them.
class CodedRows {
 public:
  static bool can_take(const BinnedTable& binned);

  // The rows that were binned.
  CodedRows(const BinnedTable& binned, size_t rows, Context& context);
  // Other rows of the same columns.
  CodedRows(const BinnedTable& binned, const Table& table, Context& context);

  // Calls visit(first row, the leaves of a batch of rows), on any thread.
  template <class Visit>
  void find_leaves(const TreeView& tree, Context& context, Visit visit) const {
    constexpr size_t kTaskRows = 8 * kBatchRows;
    const std::vector<ByteTest> tests = convert(tree);
    const std::vector<BitSplit> splits = bit_splits(tree.links);
    context.for_blocks(rows_, kTaskRows, [&](size_t from, size_t to) {
      std::array<RowBits, kMaxBatchLeaves> left;
      BatchBytes leaves;
      for (; from < to; from += kBatchRows) {
        test_bytes(tests, &batches_[from / kBatchRows * binned_.size()],
                   left.data(), context.avx2());
        find_leaves_of_batch(splits, left.data(), leaves, context.avx2());
        visit(from,
              View<uint8_t>(leaves.data(), std::min(kBatchRows, to - from)));
      }
    });
  }

 private:
  template <class CodesOf>
  void store(Context& context, CodesOf codes_of);
  std::vector<ByteTest> convert(const TreeView& tree) const;

  const BinnedTable& binned_;
  size_t rows_;
  // For each column, the threshold above each of its bins but the last.
  std::vector<std::vector<double>> thresholds_;
  std::vector<uint8_t> has_missing_;
  // Batch by batch, and within a batch by column.
  std::vector<BatchBytes> batches_;
};

}  // namespace copse

#endif  // COPSE_BOOST_CODED_ROWS_H_
