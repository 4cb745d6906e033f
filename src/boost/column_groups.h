#ifndef COPSE_BOOST_COLUMN_GROUPS_H_
#define COPSE_BOOST_COLUMN_GROUPS_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/column_bundles.h"
#include "boost/gradient_sum.h"
#include "boost/row_partition.h"
#include "boost/row_sums.h"
#include "data/binned.h"
#include "kernels/used_cells.h"

namespace copse {

// A few columns stored row by row, whose histograms fit in the cache together.
// A histogram has a cell for each code of each column.
class ColumnGroup {
 public:
  struct Member {
    uint32_t column;
    uint32_t first_cell;
    uint32_t cells;
    // A sparse group does not store this code.
    uint32_t common_code;

    // Writes the running sums of its cells in the group, and zeroes them.
    void take_running_sums(GradientSum* group_cells, GradientSum total,
                           GradientSum* running) const;
    // The same for the cells listed at `used`, which it turns into its codes.
    // Returns how many of them belong to this column.
    size_t take_used_sums(GradientSum* group_cells, uint32_t* used,
                          GradientSum total, GradientSum* running) const;
  };

  // A dense group stores a byte per value. A sparse one lists each row's cells,
  // for columns that are mostly one value or have too many codes for a byte.
  explicit ColumnGroup(bool sparse) : sparse_(sparse) {}

  void add_column(const BinnedColumn& column, uint32_t number);
  void store(const BinnedTable& table, size_t rows, Context& context);

  View<Member> members() const { return members_; }
  size_t cell_count() const { return cell_count_; }
  size_t stored_count() const { return bytes_.size() + sparse_cells_.size(); }

  // Adds the rows to the group's cells.
  void accumulate(const NodeRows& rows, const RowSums& sums,
                  BundleCells& scratch, GradientSum* cells) const;
  // Also flags those cells, and each column's common and missing ones.
  void accumulate(const NodeRows& rows, const RowSums& sums, GradientSum* cells,
                  UsedCells& used_cells) const;

 private:
  void store_sparse(const BinnedTable& table, size_t rows);
  template <class Sums, class Add>
  void for_each_sparse(View<uint32_t> rows, Sums row_sums, Add add) const;

  bool sparse_;
  std::vector<Member> members_;
  uint32_t cell_count_ = 0;
  std::vector<uint8_t> bytes_;
  ColumnBundles bundles_;
  std::vector<size_t> list_starts_;
  std::vector<uint32_t> sparse_cells_;
};

// The columns that vary, in groups whose histograms lie end to end.
struct GroupedTable {
  GroupedTable(const BinnedTable& binned, size_t row_count, Context& context);

  const BinnedTable& columns;
  size_t rows;
  std::vector<ColumnGroup> groups;
  // Each group's first cell, then the total. Gaps let a search overrun.
  std::vector<size_t> first_cells{0};
  // How many cells a row adds to, on average.
  double cells_per_row = 0;
};

}  // namespace copse

#endif  // COPSE_BOOST_COLUMN_GROUPS_H_
