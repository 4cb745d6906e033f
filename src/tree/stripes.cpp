#include "tree/stripes.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "tree/gain_search.h"

namespace copse {
namespace {

constexpr size_t kMostByteColumns = 32;
constexpr size_t kLeastListedCells = 2048;
// Each costs a word per row.
constexpr size_t kMostListedStripes = 16;
constexpr size_t kShortList = 8;
constexpr size_t kPrefetchedRows = 12;
constexpr size_t kCachedBytes = size_t{1} << 19;
constexpr size_t kStoredRows = 4096;

// With the width known, a row's additions need no loop of their own.
template <size_t kWidth>
void add_rows(View<uint32_t> rows, const Sums* of_row, const uint8_t* bytes,
              Sums* const* columns, bool prefetch) {
  std::array<Sums*, kWidth> first;
  std::copy_n(columns, kWidth, first.begin());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (prefetch && i + kPrefetchedRows < rows.size()) {
      const size_t ahead = rows[i + kPrefetchedRows];
      __builtin_prefetch(bytes + ahead * kWidth);
      __builtin_prefetch(bytes + ahead * kWidth + kWidth - 1);
      __builtin_prefetch(of_row + ahead);
    }
    const Sums sums = of_row[rows[i]];
    const uint8_t* codes = bytes + rows[i] * kWidth;
#pragma GCC unroll 32
    for (size_t m = 0; m < kWidth; ++m) first[m][codes[m]] += sums;
  }
}

template <size_t... kIndex>
constexpr auto row_adders(std::index_sequence<kIndex...> /*indices*/) {
  return std::array{add_rows<kIndex + 1>...};
}

}  // namespace

void Stripe::add_column(const BinnedColumn& column, uint32_t number) {
  members_.push_back(
      {number, cell_count_, column.missing_code() + 1, column.common_code()});
  cell_count_ += members_.back().cells;
}

void Stripe::store(const BinnedTable& table, size_t rows, Context& context) {
  if (listed_) {
    store_lists(table, rows);
    return;
  }
  const size_t width = members_.size();
  bytes_.resize(rows * width);
  context.for_blocks(rows, kStoredRows, [&](size_t from, size_t to) {
    for (size_t m = 0; m < width; ++m) {
      const uint8_t* codes = table[members_[m].column].dense_bytes().data();
      uint8_t* bytes = &bytes_[m];
      for (size_t row = from; row < to; ++row) bytes[row * width] = codes[row];
    }
  });
}

void Stripe::store_lists(const BinnedTable& table, size_t rows) {
  const auto for_each_cell = [&](auto visit) {
    for (const Member& member : members_) {
      table[member.column].for_each_stored([&](size_t row, uint32_t code) {
        if (code != member.common_code) visit(row, member.first_cell + code);
      });
    }
  };
  // Shifted by one, so that filling leaves each row's start in place.
  list_starts_.assign(rows + 2, 0);
  for_each_cell(
      [&](size_t row, uint32_t /*cell*/) { ++list_starts_[row + 2]; });
  std::partial_sum(list_starts_.begin(), list_starts_.end(),
                   list_starts_.begin());
  listed_cells_.resize(list_starts_.back() + kShortList);
  for_each_cell([&](size_t row, uint32_t cell) {
    listed_cells_[list_starts_[row + 1]++] = cell;
  });
}

// A loop over each row's short list would be mispredicted at its end. So lists
// are first joined, by copying more of each than it may have.
template <class Add>
void Stripe::for_each_listed(View<uint32_t> rows, const Sums* of_row,
                             Add add) const {
  constexpr size_t kJoined = 512;
  std::array<uint32_t, kJoined + kShortList> cells;
  std::array<uint32_t, kJoined + kShortList> owners;
  size_t count = 0;
  const auto add_joined = [&] {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) add(cells[i], of_row[owners[i]]);
    count = 0;
  };
  const uint32_t* listed = listed_cells_.data();
  const size_t* starts = list_starts_.data();
  for (const uint32_t row : rows) {
    size_t from = starts[row];
    const size_t to = starts[row + 1];
    do {
      std::memcpy(&cells[count], listed + from, kShortList * sizeof(uint32_t));
      std::fill_n(&owners[count], kShortList, row);
      count += std::min(to - from, kShortList);
      from += kShortList;
      if (count > kJoined) add_joined();
    } while (from < to);
  }
  add_joined();
}

void Stripe::accumulate(View<uint32_t> rows, const Sums* of_row,
                        Sums* cells) const {
  if (listed_) {
    for_each_listed(rows, of_row,
                    [=](uint32_t cell, Sums sums) { cells[cell] += sums; });
  } else {
    accumulate_bytes(rows, of_row, cells);
  }
}

void Stripe::accumulate(View<uint32_t> rows, const Sums* of_row, Sums* cells,
                        Marks& marks) const {
  Marks::Mark* marked = marks.data();
  const auto add = [=](uint32_t cell, Sums sums) {
    cells[cell] += sums;
    marked[cell] = Marks::Mark::kSet;
  };
  const size_t width = members_.size();
  std::array<uint32_t, kMostByteColumns> first{};
  for (size_t m = 0; m < width; ++m) {
    const Member& member = members_[m];
    marked[member.first_cell + member.common_code] = Marks::Mark::kSet;
    marked[member.first_cell + member.cells - 1] = Marks::Mark::kSet;
    if (!listed_) first[m] = member.first_cell;
  }
  if (listed_) {
    for_each_listed(rows, of_row, add);
    return;
  }
  for (const uint32_t row : rows) __builtin_prefetch(&bytes_[row * width]);
  for (const uint32_t row : rows) {
    const Sums sums = of_row[row];
    const uint8_t* codes = &bytes_[row * width];
#pragma GCC unroll 4
    for (size_t m = 0; m < width; ++m) add(first[m] + codes[m], sums);
  }
}

void Stripe::accumulate_bytes(View<uint32_t> rows, const Sums* of_row,
                              Sums* cells) const {
  const size_t width = members_.size();
  std::array<Sums*, kMostByteColumns> first;
  for (size_t m = 0; m < width; ++m) first[m] = cells + members_[m].first_cell;
  // The processor fetches ahead by itself when the rows lie close together.
  const bool scattered =
      !rows.empty() &&
      std::max(rows[0], rows.back()) - std::min(rows[0], rows.back()) >
          2 * rows.size() &&
      bytes_.size() > kCachedBytes;
  static constexpr auto kAdders =
      row_adders(std::make_index_sequence<kMostByteColumns>());
  kAdders[width - 1](rows, of_row, bytes_.data(), first.data(), scattered);
}

// Works inwards from both ends, so the common code's cell is never needed.
void Stripe::Member::take_running_sums(Sums* stripe_cells, Sums total,
                                       Sums* running) const {
  Sums* own = stripe_cells + first_cell;
  const size_t common = common_code;
  Sums below;
#pragma GCC unroll 4
  for (size_t code = 0; code < common; ++code) {
    running[code] = below = below + std::exchange(own[code], {});
  }
#pragma GCC unroll 4
  for (size_t code = cells - 1; code > common; --code) {
    running[code] = total;
    total = total - std::exchange(own[code], {});
  }
  running[common] = total;
  own[common] = {};
}

size_t Stripe::Member::take_marked_sums(Sums* stripe_cells, uint32_t* marked,
                                        Sums total, Sums* running) const {
  const Member member = *this;
  Sums below;
  size_t count = 0;
  for (uint32_t code = UINT32_MAX; code != member.cells - 1; ++count) {
    running[count] = below =
        below + std::exchange(stripe_cells[marked[count]], {});
    marked[count] = code = marked[count] - member.first_cell;
  }
  const Sums unlisted = total - below;
  if (unlisted.empty()) return count;
  for (size_t i = count; i-- > 0 && marked[i] >= member.common_code;) {
    running[i] += unlisted;
  }
  return count;
}

StripedTable::StripedTable(const BinnedTable& binned, size_t row_count,
                           Context& context)
    : columns(binned), rows(row_count) {
  std::vector<uint32_t> in_bytes;
  std::vector<uint32_t> in_lists;
  size_t listed_cells = 0;
  for (uint32_t j = 0; j < binned.size(); ++j) {
    if (!binned[j].varies()) continue;
    const bool listed =
        binned[j].dense_bytes().empty() || binned[j].is_mostly_common();
    (listed ? in_lists : in_bytes).push_back(j);
    listed_cells += listed ? binned[j].missing_code() + 1 : 0;
  }

  const auto deal = [&](const std::vector<uint32_t>& numbers, size_t count,
                        bool listed) {
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (i == 0 ||
          i * count / numbers.size() != (i - 1) * count / numbers.size()) {
        stripes.emplace_back(listed);
      }
      stripes.back().add_column(binned[numbers[i]], numbers[i]);
    }
  };
  deal(in_bytes, (in_bytes.size() + kMostByteColumns - 1) / kMostByteColumns,
       false);
  deal(in_lists,
       std::min(listed_cells / kLeastListedCells + 1, kMostListedStripes),
       true);

  context.parallel_for(stripes.size(), [&](size_t s, size_t /*worker*/) {
    stripes[s].store(binned, rows, context);
  });
  for (const Stripe& stripe : stripes) {
    first_cells.push_back(first_cells.back() + stripe.cell_count() +
                          GainSearch::kPadding);
    // Shards must reckon their costs alike.
    cells_per_row += context.is_sharded()
                         ? static_cast<double>(stripe.members().size())
                         : static_cast<double>(stripe.stored_count()) /
                               static_cast<double>(rows);
  }
}

}  // namespace copse
