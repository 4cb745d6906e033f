#ifndef COPSE_PREDICT_CHUNK_H_
#define COPSE_PREDICT_CHUNK_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "data/table.h"

namespace copse {

// Neighbouring rows of a table as doubles, row by row.
class Chunk {
 public:
  void load(const Table& table, size_t from, size_t to) {
    // Few enough rows at a time that their cells stay in the cache.
    constexpr size_t kLoadRows = 64;
    const size_t width = width_ = table.columns.size();
    first_row_ = from;
    cells_.assign((to - from) * width, 0);
    for (size_t first = from; first < to; first += kLoadRows) {
      for (size_t j = 0; j < width; ++j) {
        double* cells = &cells_[j];
        table.columns[j].for_each_stored(first, std::min(first + kLoadRows, to),
                                         [=](size_t row, double value) {
                                           cells[(row - from) * width] = value;
                                         });
      }
    }
  }

  size_t width() const { return width_; }
  double at(size_t row, size_t column) const {
    return cells_[(row - first_row_) * width_ + column];
  }

 private:
  std::vector<double> cells_;
  size_t first_row_ = 0;
  size_t width_ = 0;
};

}  // namespace copse

#endif  // COPSE_PREDICT_CHUNK_H_
