#ifndef COPSE_PREDICT_ROW_CHUNK_H_
#define COPSE_PREDICT_ROW_CHUNK_H_

#include <algorithm>
#include <vector>

#include "data/table.h"

namespace copse {

// Consecutive rows of a table, numbered from 0. If `copied`, they are stored
// row by row, so that a row stays in the cache on its way down a tree.
class RowChunk {
 public:
  void load(const Table& table, size_t from, size_t to, bool copied) {
    // Few enough rows at a time that their cells stay in the cache.
    constexpr size_t kLoadRows = 64;
    table_ = &table;
    from_ = from;
    to_ = to;
    const size_t width = table.columns.size();
    cells_.assign(copied ? rows() * width : 0, 0);
    for (size_t first = from; copied && first < to; first += kLoadRows) {
      for (size_t j = 0; j < width; ++j) {
        double* cells = &cells_[j];
        table.columns[j].for_each_stored(first, std::min(first + kLoadRows, to),
                                         [=](size_t row, double value) {
                                           cells[(row - from) * width] = value;
                                         });
      }
    }
  }

  size_t first_row() const { return from_; }
  size_t rows() const { return to_ - from_; }
  size_t width() const { return table_->columns.size(); }

  // Calls use(at), where at(row, column) is a value.
  template <class Use>
  void with_cells(Use use) const {
    if (cells_.empty()) {
      use([this](size_t row, size_t j) {
        return table_->columns[j].value_at(from_ + row);
      });
    } else {
      use([cells = cells_.data(), width = width()](size_t row, size_t j) {
        return cells[row * width + j];
      });
    }
  }

  // The same, to read about `count` values of column j.
  template <class Use>
  void with_column(size_t j, size_t count, Use use) {
    const Column& column = table_->columns[j];
    if (!cells_.empty() || !column.sparse ||
        column.stored_count() > 4 * count) {
      with_cells(use);
      return;
    }
    expanded_.resize(rows());
    const auto expand = [&](bool stored) {
      column.for_each_stored(from_, to_, [&](size_t row, double value) {
        expanded_[row - from_] = stored ? value : 0;
      });
    };
    expand(true);
    use([cells = expanded_.data()](size_t row, size_t) { return cells[row]; });
    expand(false);
  }

 private:
  const Table* table_ = nullptr;
  size_t from_ = 0;
  size_t to_ = 0;
  std::vector<double> cells_;
  // One sparse column made dense. It is zero between uses.
  std::vector<double> expanded_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_ROW_CHUNK_H_
