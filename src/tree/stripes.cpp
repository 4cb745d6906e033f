#include "tree/stripes.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "kernels/screen.h"

namespace copse {
namespace {

constexpr size_t kMostByteColumns = 32;
constexpr size_t kLeastListedCells = 2048;
// Each costs a word per row.
constexpr size_t kMostListedStripes = 16;
constexpr size_t kPrefetchedRows = 12;
constexpr size_t kCachedBytes = size_t{1} << 19;
constexpr size_t kStoredRows = 4096;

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
  listed_cells_.resize(list_starts_.back());
  for_each_cell([&](size_t row, uint32_t cell) {
    listed_cells_[list_starts_[row + 1]++] = cell;
  });
}

void Stripe::accumulate(View<uint32_t> rows, const Sums* of_row,
                        Sums* cells) const {
  if (listed_) {
    accumulate_lists(rows, of_row, cells);
  } else {
    accumulate_bytes(rows, of_row, cells);
  }
}

void Stripe::accumulate_bytes(View<uint32_t> rows, const Sums* of_row,
                              Sums* cells) const {
  const size_t width = members_.size();
  std::array<Sums*, kMostByteColumns> first;
  for (size_t m = 0; m < width; ++m) first[m] = cells + members_[m].first_cell;
  const uint8_t* bytes = bytes_.data();
  const size_t count = rows.size();
  // The processor fetches ahead by itself when the rows lie close together.
  const bool scattered =
      count > 0 &&
      std::max(rows[0], rows.back()) - std::min(rows[0], rows.back()) >
          2 * count &&
      bytes_.size() > kCachedBytes;
  for (size_t i = 0; i < count; ++i) {
    if (scattered && i + kPrefetchedRows < count) {
      const size_t ahead = rows[i + kPrefetchedRows];
      __builtin_prefetch(bytes + ahead * width);
      __builtin_prefetch(bytes + ahead * width + width - 1);
      __builtin_prefetch(of_row + ahead);
    }
    const Sums sums = of_row[rows[i]];
    const uint8_t* codes = bytes + rows[i] * width;
    size_t m = 0;
    for (; m + 4 <= width; m += 4) {
      Sums& a = first[m][codes[m]];
      Sums& b = first[m + 1][codes[m + 1]];
      Sums& c = first[m + 2][codes[m + 2]];
      Sums& d = first[m + 3][codes[m + 3]];
      a += sums;
      b += sums;
      c += sums;
      d += sums;
    }
    for (; m < width; ++m) first[m][codes[m]] += sums;
  }
}

void Stripe::accumulate_lists(View<uint32_t> rows, const Sums* of_row,
                              Sums* cells) const {
  const View<uint32_t> listed = listed_cells_;
  const size_t* starts = list_starts_.data();
  for (const uint32_t row : rows) {
    const Sums sums = of_row[row];
    for (const uint32_t cell : listed.slice(starts[row], starts[row + 1])) {
      cells[cell] += sums;
    }
  }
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
                          Screen::kLanes);
    cells_per_row +=
        static_cast<double>(stripe.stored_count()) / static_cast<double>(rows);
  }
}

}  // namespace copse
