#ifndef COPSE_TREE_ROW_PARTITION_H_
#define COPSE_TREE_ROW_PARTITION_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.h"
#include "base/span.h"

namespace copse {

// Row numbers, arranged so that every node of a tree is an ascending stretch.
class RowPartition {
 public:
  void assign(View<uint32_t> rows) {
    rows_.assign(rows.begin(), rows.end());
    spare_.resize(rows.size());
  }

  View<uint32_t> rows(size_t from, size_t to) const {
    return View<uint32_t>(rows_).slice(from, to);
  }

  // Moves the rows of [from, to) for which goes_left(row) is 1 to its front,
  // and returns where the others start.
  template <class GoesLeft>
  size_t split(size_t from, size_t to, GoesLeft goes_left, Context& context) {
    const size_t pieces = (to - from) / kPieceRows + 1;
    const auto start = [&](size_t piece) {
      return from + (to - from) * piece / pieces;
    };
    // Each piece puts its left rows at the front of its part of the spare
    // space, and the others backwards from the end.
    lefts_before_.assign(pieces + 1, 0);
    context.parallel_for(pieces, [&](size_t piece, size_t /*worker*/) {
      uint32_t* left = spare_.data() + start(piece);
      uint32_t* right_end = spare_.data() + start(piece + 1);
      const GoesLeft test = goes_left;
      for (const uint32_t row : rows(start(piece), start(piece + 1))) {
        const size_t is_left = test(row);
        *left = row;
        right_end[-1] = row;
        left += is_left;
        right_end -= 1 - is_left;
      }
      lefts_before_[piece + 1] = left - (spare_.data() + start(piece));
    });
    for (size_t piece = 0; piece < pieces; ++piece) {
      lefts_before_[piece + 1] += lefts_before_[piece];
    }
    const size_t middle = from + lefts_before_.back();
    context.parallel_for(pieces, [&](size_t piece, size_t /*worker*/) {
      const uint32_t* first = spare_.data() + start(piece);
      const uint32_t* rights =
          first + lefts_before_[piece + 1] - lefts_before_[piece];
      const uint32_t* last = spare_.data() + start(piece + 1);
      std::copy(first, rights, rows_.data() + from + lefts_before_[piece]);
      std::reverse_copy(
          rights, last,
          rows_.data() + middle + start(piece) - from - lefts_before_[piece]);
    });
    return middle;
  }

 private:
  static constexpr size_t kPieceRows = 8192;

  std::vector<uint32_t> rows_;
  std::vector<uint32_t> spare_;
  std::vector<size_t> lefts_before_;
};

}  // namespace copse

#endif  // COPSE_TREE_ROW_PARTITION_H_
