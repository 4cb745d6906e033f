#ifndef COPSE_GROW_CODE_READER_H_
#define COPSE_GROW_CODE_READER_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/binned.h"
#include "data/sampling.h"

namespace copse {

// A row's position in its node, and its code in some column.
struct CodedRow {
  uint32_t position;
  uint32_t code;
};

// The ascending rows of a node, with an index that finds a sparse column's rows
// among them.
class IndexedRows {
 public:
  // `indexed_rows` is the table's count of rows, or 0 if no column is sparse.
  void assign(View<DrawnRow> rows, size_t indexed_rows) {
    rows_ = rows;
    positions_.resize(indexed_rows);
    for (uint32_t i = 0; indexed_rows > 0 && i < rows.size(); ++i) {
      positions_[rows[i].row] = i;
    }
  }

  View<DrawnRow> rows() const { return rows_; }

  // Calls visit(position, i) where rows()[position] is stored[i].
  template <class Visit>
  void intersect(View<int32_t> stored, Visit visit) const;

 private:
  View<DrawnRow> rows_;
  // Rows of other nodes keep a stale position.
  std::vector<uint32_t> positions_;
};

// Reads a column's codes for the ascending rows of a node, from wherever is
// quickest. A long table gets a second copy row by row: the rows of a small
// node lie far apart, but then stay in the cache for all the nodes below it.
class CodeReader {
 public:
  CodeReader(const BinnedTable& table, size_t rows, Context& context);

  const BinnedTable& table() const { return table_; }
  void index(View<DrawnRow> rows, IndexedRows& node) const {
    node.assign(rows, indexed_rows_);
  }

  // Writes every row's code. Returns whether they vary.
  bool read(size_t j, const IndexedRows& node, uint32_t* codes) const;

  // Lists the rows that lack the column's common code, and counts them. The
  // list needs room for one more than all rows.
  size_t read_uncommon(size_t j, const IndexedRows& node,
                       CodedRow* found) const;

  // Starts loading the codes that will be read, if they are few.
  void prefetch(size_t j, View<DrawnRow> rows) const;

 private:
  template <class Visit>
  void for_each_stored(size_t j, const IndexedRows& node, Visit visit) const;
  bool reads_by_row(size_t rows) const;

  const BinnedTable& table_;
  size_t indexed_rows_ = 0;
  std::vector<uint8_t> by_row_;
};

}  // namespace copse

#endif  // COPSE_GROW_CODE_READER_H_
