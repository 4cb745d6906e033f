#include "grow/code_reader.h"

#include <algorithm>

namespace copse {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kCachedBytes = size_t{1} << 20;
constexpr size_t kMaxColumnsByRow = 2 * kCacheLine;

}  // namespace

// Looks up each row of one list in the other, whichever way is cheaper.
template <class Visit>
void IndexedRows::intersect(View<int32_t> stored, Visit visit) const {
  constexpr size_t kLookupsPerSearch = 16;
  if (stored.size() <= kLookupsPerSearch * rows_.size()) {
    for (size_t i = 0; i < stored.size(); ++i) {
      const auto row = static_cast<uint32_t>(stored[i]);
      const uint32_t position = positions_[row];
      if (position < rows_.size() && rows_[position].row == row) {
        visit(position, i);
      }
    }
    return;
  }
  const int32_t* entry = stored.begin();
  for (size_t position = 0; position < rows_.size(); ++position) {
    const auto row = static_cast<int32_t>(rows_[position].row);
    entry = std::lower_bound(entry, stored.end(), row);
    if (entry == stored.end()) return;
    if (*entry == row) visit(position, entry - stored.begin());
  }
}

CodeReader::CodeReader(const BinnedTable& table, size_t rows, Context& context)
    : table_(table) {
  for (const BinnedColumn& column : table) {
    if (column.is_sparse()) indexed_rows_ = rows;
  }
  const size_t width = table.size();
  if (width > kMaxColumnsByRow || rows * width <= kCachedBytes) return;
  by_row_.resize(rows * width);
  context.for_blocks(rows, 4096, [&](size_t from, size_t to) {
    for (size_t j = 0; j < width; ++j) {
      const View<uint8_t> codes = table[j].dense_bytes();
      uint8_t* bytes = &by_row_[j];
      for (size_t row = from; row < std::min(to, codes.size()); ++row) {
        bytes[row * width] = codes[row];
      }
    }
  });
}

bool CodeReader::reads_by_row(size_t rows) const {
  return !by_row_.empty() && 2 * rows * kCacheLine <= kCachedBytes;
}

// Calls visit(position, code) for all rows but a sparse column's unstored ones.
template <class Visit>
void CodeReader::for_each_stored(size_t j, const IndexedRows& node,
                                 Visit visit) const {
  const View<DrawnRow> rows = node.rows();
  const BinnedColumn& column = table_[j];
  const size_t count = rows.size();
  if (column.is_sparse()) {
    node.intersect(column.stored_rows(), [&](size_t position, size_t i) {
      visit(position, column.stored_code(i));
    });
  } else if (column.fits_bytes()) {
    const bool by_row = reads_by_row(count);
    const uint8_t* bytes = by_row ? &by_row_[j] : column.dense_bytes().data();
    const size_t stride = by_row ? table_.size() : 1;
    if (stride == 1) {
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i) visit(i, bytes[rows[i].row]);
      return;
    }
    for (size_t i = 0; i < count; ++i) visit(i, bytes[rows[i].row * stride]);
  } else {
    for (size_t i = 0; i < count; ++i) {
      visit(i, column.stored_code(rows[i].row));
    }
  }
}

bool CodeReader::read(size_t j, const IndexedRows& node,
                      uint32_t* codes) const {
  const View<DrawnRow> rows = node.rows();
  const BinnedColumn& column = table_[j];
  uint32_t in_any = 0;
  uint32_t in_all = ~in_any;
  if (column.is_sparse()) std::fill_n(codes, rows.size(), column.common_code());
  for_each_stored(j, node, [&](size_t position, uint32_t code) {
    codes[position] = code;
    in_any |= code;
    in_all &= code;
  });
  if (!column.is_sparse()) return in_any != in_all;
  return !std::equal(codes + 1, codes + rows.size(), codes);
}

size_t CodeReader::read_uncommon(size_t j, const IndexedRows& node,
                                 CodedRow* found) const {
  const uint32_t common = table_[j].common_code();
  size_t count = 0;
  for_each_stored(j, node, [&](size_t position, uint32_t code) {
    found[count] = {static_cast<uint32_t>(position), code};
    count += code != common ? 1 : 0;
  });
  return count;
}

void CodeReader::prefetch(size_t j, View<DrawnRow> rows) const {
  const View<uint8_t> codes = table_[j].dense_bytes();
  if (codes.empty() || !by_row_.empty() ||
      codes.size() * table_.size() <= kCachedBytes) {
    return;
  }
  if (rows.size() * kCacheLine > codes.size()) {
    if (codes.size() > kCacheLine * kCacheLine) return;
    for (size_t i = 0; i < codes.size(); i += kCacheLine) {
      __builtin_prefetch(&codes[i]);
    }
  } else if (rows.size() <= kCacheLine) {
    for (const DrawnRow& drawn : rows) __builtin_prefetch(&codes[drawn.row]);
  }
}

}  // namespace copse
