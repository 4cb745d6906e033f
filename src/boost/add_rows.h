#ifndef COPSE_BOOST_ADD_ROWS_H_
#define COPSE_BOOST_ADD_ROWS_H_

#include <algorithm>
#include <array>
#include <utility>

#include "base/span.h"

namespace copse {

constexpr size_t kMaxRowBytes = 32;

// A few columns' codes, stored row by row.
struct RowBytes {
  View<uint8_t> bytes;
  size_t width;
};

// With the width known, a row's additions need no loop of their own.
template <size_t kWidth, class Sums, class Cells>
void add_rows_of_width(View<uint32_t> rows, Sums row_sums, const uint8_t* bytes,
                       const Cells& histograms, bool prefetch) {
  constexpr size_t kPrefetchedRows = 16;
  const Cells cells = histograms;
  const auto add_row = [&](size_t row) {
    const auto sums = row_sums[row];
    const uint8_t* codes = bytes + row * kWidth;
#pragma GCC unroll 32
    for (size_t m = 0; m < kWidth; ++m) cells[m][codes[m]] += sums;
  };
  for (size_t i = 0; i < rows.size(); ++i) {
    if (prefetch && i + kPrefetchedRows < rows.size()) {
      const size_t ahead = rows[i + kPrefetchedRows];
      __builtin_prefetch(bytes + ahead * kWidth);
      if (kWidth > 8) __builtin_prefetch(bytes + ahead * kWidth + kWidth - 1);
      __builtin_prefetch(row_sums.stored + ahead);
    }
    add_row(rows[i]);
  }
}

template <class Sums, class Cells, size_t... kIndex>
constexpr auto row_adders(std::index_sequence<kIndex...> /*indices*/) {
  return std::array{add_rows_of_width<kIndex + 1, Sums, Cells>...};
}

// Adds each row's sums to cells[column][its code].
template <class Sums, class Cells>
void add_rows(View<uint32_t> rows, Sums row_sums, RowBytes codes,
              const Cells& cells) {
  constexpr size_t kCachedBytes = size_t{1} << 19;
  if (rows.empty()) return;
  // The processor fetches ahead by itself when the rows lie close together.
  const bool scattered =
      std::max(rows[0], rows.back()) - std::min(rows[0], rows.back()) >
          2 * rows.size() &&
      codes.bytes.size() > kCachedBytes;
  static constexpr auto kAdders =
      row_adders<Sums, Cells>(std::make_index_sequence<kMaxRowBytes>());
  kAdders[codes.width - 1](rows, row_sums, codes.bytes.data(), cells,
                           scattered);
}

}  // namespace copse

#endif  // COPSE_BOOST_ADD_ROWS_H_
