#include "boost/column_groups.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "boost/split_finder.h"

namespace copse {
namespace {

// A sparse group's lists cost as much as a few dense columns.
constexpr size_t kMinSparseColumns = 8;
constexpr size_t kMinSparseCells = 2048;
// Each sparse group costs a word per row.
constexpr size_t kMaxSparseGroups = 16;
constexpr size_t kShortList = 8;
constexpr size_t kStoredRows = 4096;

}  // namespace

void ColumnGroup::add_column(const BinnedColumn& column, uint32_t number) {
  members_.push_back(
      {number, cell_count_, column.missing_code() + 1, column.common_code()});
  cell_count_ += members_.back().cells;
}

void ColumnGroup::store(const BinnedTable& table, size_t rows,
                        Context& context) {
  if (sparse_) {
    store_sparse(table, rows);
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
  std::vector<ColumnBundles::Part> parts;
  for (const Member& member : members_) {
    const View<uint8_t> codes = table[member.column].dense_bytes();
    const bool has_missing =
        std::find(codes.begin(), codes.end(), member.cells - 1) != codes.end();
    parts.push_back(
        {codes, member.first_cell, member.cells - (has_missing ? 0 : 1)});
  }
  bundles_ = ColumnBundles(parts, {bytes_, width}, context);
}

void ColumnGroup::store_sparse(const BinnedTable& table, size_t rows) {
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
  sparse_cells_.resize(list_starts_.back() + kShortList);
  for_each_cell([&](size_t row, uint32_t cell) {
    sparse_cells_[list_starts_[row + 1]++] = cell;
  });
}

// A loop over each row's short list would be mispredicted at its end. So the
// lists are first concatenated, by fixed-size copies that may overrun.
template <class Sums, class Add>
void ColumnGroup::for_each_sparse(View<uint32_t> rows, Sums row_sums,
                                  Add add) const {
  constexpr size_t kJoined = 512;
  std::array<uint32_t, kJoined + kShortList> cells;
  std::array<uint32_t, kJoined + kShortList> cell_rows;
  size_t count = 0;
  const auto add_joined = [&] {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) add(cells[i], row_sums[cell_rows[i]]);
    count = 0;
  };
  const uint32_t* sparse = sparse_cells_.data();
  const size_t* starts = list_starts_.data();
  for (const uint32_t row : rows) {
    size_t from = starts[row];
    const size_t to = starts[row + 1];
    do {
      std::memcpy(&cells[count], sparse + from, kShortList * sizeof(uint32_t));
      std::fill_n(&cell_rows[count], kShortList, row);
      count += std::min(to - from, kShortList);
      from += kShortList;
      if (count > kJoined) add_joined();
    } while (from < to);
  }
  add_joined();
}

void ColumnGroup::accumulate(const NodeRows& rows, const RowSums& sums,
                             BundleCells& scratch, GradientSum* cells) const {
  if (!sparse_ && bundles_.is_worthwhile(rows.size(), sums)) {
    bundles_.accumulate(rows, sums, scratch, cells);
    return;
  }
  std::array<GradientSum*, kMaxRowBytes> first;
  for (size_t m = 0; !sparse_ && m < members_.size(); ++m) {
    first[m] = cells + members_[m].first_cell;
  }
  sums.with_wide([&](auto row_sums) {
    rows.for_each_list([&](View<uint32_t> list) {
      if (sparse_) {
        for_each_sparse(list, row_sums, [=](uint32_t cell, GradientSum sum) {
          cells[cell] += sum;
        });
      } else {
        add_rows(list, row_sums, {bytes_, members_.size()}, first);
      }
    });
  });
}

void ColumnGroup::accumulate(const NodeRows& rows, const RowSums& sums,
                             GradientSum* cells, UsedCells& used_cells) const {
  UsedCells::Flag* used = used_cells.data();
  const auto add = [=](uint32_t cell, GradientSum sum) {
    cells[cell] += sum;
    used[cell] = UsedCells::Flag::kSet;
  };
  const size_t width = members_.size();
  std::array<uint32_t, kMaxRowBytes> first{};
  for (size_t m = 0; m < width; ++m) {
    const Member& member = members_[m];
    used[member.first_cell + member.common_code] = UsedCells::Flag::kSet;
    used[member.first_cell + member.cells - 1] = UsedCells::Flag::kSet;
    if (!sparse_) first[m] = member.first_cell;
  }
  sums.with_wide([&](auto row_sums) {
    rows.for_each_list([&](View<uint32_t> list) {
      if (sparse_) return for_each_sparse(list, row_sums, add);
      for (const uint32_t row : list) __builtin_prefetch(&bytes_[row * width]);
      for (const uint32_t row : list) {
        const GradientSum sum = row_sums[row];
        const uint8_t* codes = &bytes_[row * width];
#pragma GCC unroll 4
        for (size_t m = 0; m < width; ++m) add(first[m] + codes[m], sum);
      }
    });
  });
}

// It works inwards from both ends, so the common code's cell is never read.
void ColumnGroup::Member::take_running_sums(GradientSum* group_cells,
                                            GradientSum total,
                                            GradientSum* running) const {
  GradientSum* own = group_cells + first_cell;
  const size_t common = common_code;
  GradientSum below;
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

size_t ColumnGroup::Member::take_used_sums(GradientSum* group_cells,
                                           uint32_t* used, GradientSum total,
                                           GradientSum* running) const {
  const Member member = *this;
  GradientSum below;
  size_t count = 0;
  for (uint32_t code = UINT32_MAX; code != member.cells - 1; ++count) {
    running[count] = below =
        below + std::exchange(group_cells[used[count]], {});
    used[count] = code = used[count] - member.first_cell;
  }
  const GradientSum in_common_code = total - below;
  if (in_common_code.empty()) return count;
  for (size_t i = count; i-- > 0 && used[i] >= member.common_code;) {
    running[i] += in_common_code;
  }
  return count;
}

GroupedTable::GroupedTable(const BinnedTable& binned, size_t row_count,
                           Context& context)
    : columns(binned), rows(row_count) {
  std::vector<uint32_t> dense_columns;
  std::vector<uint32_t> sparse_columns;
  size_t sparse_cells = 0;
  const auto mostly_common = static_cast<size_t>(
      std::count_if(binned.begin(), binned.end(), [](const BinnedColumn& one) {
        return one.varies() && one.is_mostly_common();
      }));
  for (uint32_t j = 0; j < binned.size(); ++j) {
    if (!binned[j].varies()) continue;
    const bool sparse =
        binned[j].dense_bytes().empty() ||
        (binned[j].is_mostly_common() && mostly_common >= kMinSparseColumns);
    (sparse ? sparse_columns : dense_columns).push_back(j);
    sparse_cells += sparse ? binned[j].missing_code() + 1 : 0;
  }

  const auto make_groups = [&](const std::vector<uint32_t>& numbers,
                               size_t count, bool sparse) {
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (i == 0 ||
          i * count / numbers.size() != (i - 1) * count / numbers.size()) {
        groups.emplace_back(sparse);
      }
      groups.back().add_column(binned[numbers[i]], numbers[i]);
    }
  };
  make_groups(dense_columns,
              (dense_columns.size() + kMaxRowBytes - 1) / kMaxRowBytes, false);
  make_groups(sparse_columns,
              std::min(sparse_cells / kMinSparseCells + 1, kMaxSparseGroups),
              true);

  context.parallel_for(groups.size(), [&](size_t g, size_t /*worker*/) {
    groups[g].store(binned, rows, context);
  });
  for (const ColumnGroup& group : groups) {
    first_cells.push_back(first_cells.back() + group.cell_count() +
                          SplitFinder::kPadding);
    // Shards ignore their own sparsity, so that all estimate the same costs.
    cells_per_row += context.is_sharded()
                         ? static_cast<double>(group.members().size())
                         : static_cast<double>(group.stored_count()) /
                               static_cast<double>(rows);
  }
}

}  // namespace copse
