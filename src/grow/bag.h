#ifndef COPSE_GROW_BAG_H_
#define COPSE_GROW_BAG_H_

#include <algorithm>
#include <vector>

#include "base/span.h"
#include "data/response.h"
#include "data/sampling.h"

namespace copse {

// The distinct rows of one node, ascending.
struct DrawnRows {
  View<DrawnRow> rows;
  View<double> case_weights;

  size_t size() const { return rows.size(); }
  double weight(const DrawnRow& drawn) const {
    return case_weights.empty() ? drawn.count
                                : drawn.count * case_weights[drawn.row];
  }
};

// The rows that one tree drew. Each node's rows are a contiguous range of them.
class Bag {
 public:
  void fill(const Response& response, View<uint32_t> counts) {
    case_weights_ = response.weights;
    size_t drawn = 0;
    for (const uint32_t count : counts) drawn += count > 0 ? 1 : 0;
    // One spare element lets the loops write first and decide afterwards.
    rows_.resize(drawn + 1);
    buffer_.resize(drawn + 1);
    DrawnRow* next = rows_.data();
    for (uint32_t row = 0; row < counts.size(); ++row) {
      *next = {row, counts[row], response.value(row)};
      next += counts[row] > 0 ? 1 : 0;
    }
  }

  size_t size() const { return rows_.size() - 1; }

  DrawnRows node(size_t from, size_t to) const {
    return {View<DrawnRow>(rows_).slice(from, to), case_weights_};
  }

  // Moves the rows of a node for which goes_left(position in the node) holds to
  // its front, keeping their order, and returns where the others start.
  template <class GoesLeft>
  size_t partition(size_t from, size_t to, GoesLeft goes_left) {
    DrawnRow* const node = &rows_[from];
    DrawnRow* const buffer = buffer_.data();
    size_t left = 0;
    for (size_t i = 0; i < to - from; ++i) {
      // Writing to both sides is cheaper than a mispredicted branch.
      const DrawnRow drawn = node[i];
      node[left] = drawn;
      buffer[i - left] = drawn;
      left += static_cast<size_t>(goes_left(i));
    }
    std::copy_n(buffer, to - from - left, node + left);
    return from + left;
  }

 private:
  std::vector<DrawnRow> rows_;
  std::vector<DrawnRow> buffer_;
  View<double> case_weights_;
};

}  // namespace copse

#endif  // COPSE_GROW_BAG_H_
