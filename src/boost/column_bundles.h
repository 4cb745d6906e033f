#ifndef COPSE_BOOST_COLUMN_BUNDLES_H_
#define COPSE_BOOST_COLUMN_BUNDLES_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/add_rows.h"
#include "boost/row_partition.h"
#include "boost/row_sums.h"

namespace copse {

// A thread's cells for bundles. They are zero between uses.
struct BundleCells {
  std::vector<NarrowSum> narrow;
  std::vector<GradientSum> wide;
};

// The quicker way to a large node's histograms. Columns of few codes share a
// byte, so one addition serves them all, and cells are narrow if the rows' sums
// are. Those cells are then summed into each column's own.
class ColumnBundles {
 public:
  struct Part {
    View<uint8_t> codes;
    // Where its own cells are.
    uint32_t first_cell;
    uint32_t code_count;
  };

  ColumnBundles() = default;
  // `plain` has the same columns in the same order. It must outlive this.
  ColumnBundles(const std::vector<Part>& parts, RowBytes plain,
                Context& context);

  bool is_worthwhile(size_t rows, const RowSums& sums) const;
  void accumulate(const NodeRows& rows, const RowSums& sums,
                  BundleCells& scratch, GradientSum* cells) const;

 private:
  // A byte's value has a digit for each part, the last being the lowest.
  struct Bundle {
    std::vector<Part> parts;
    uint32_t code_count = 1;
  };

  void choose_bundles(std::vector<Part> parts, size_t rows);
  template <class Sum, class Point>
  void accumulate_in(std::vector<Sum>& scratch, const NodeRows& rows,
                     StoredSums<Sum> sums, size_t capacity, Point units,
                     GradientSum* cells) const;

  RowBytes plain_{};
  std::vector<Bundle> bundles_;
  size_t cell_count_ = 0;
  // Empty if no columns share a byte.
  std::vector<uint8_t> bytes_;
};

}  // namespace copse

#endif  // COPSE_BOOST_COLUMN_BUNDLES_H_
