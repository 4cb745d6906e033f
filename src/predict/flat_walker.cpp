#include "predict/flat_walker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/damage.h"
#include "base/sort.h"
#include "tree/level_set.h"

namespace copse {
namespace {

// No number has this key, and a leaf's is higher still.
constexpr uint64_t kAboveNumbers = uint64_t{0xFFF8} << 48;
constexpr uint32_t kWordLevels = 64;
constexpr uint32_t kMaxWords = 4;
constexpr size_t kTogether = 8;

// After the last level come one for missing values, and one for any others.
uint32_t word_count(uint32_t levels) { return (levels + 1) / kWordLevels + 1; }

}  // namespace

bool FlatWalker::can_take(const Table& table) {
  return !table.columns.empty() && 2 * table.columns.size() <= UINT16_MAX &&
         std::all_of(table.columns.begin(), table.columns.end(),
                     [](const Column& column) {
                       return word_count(column.levels) <= kMaxWords;
                     });
}

inline void FlatWalker::write_cells(double value, ColumnCells column,
                                    uint64_t* row) {
  const bool missing = std::isnan(value);
  if (column.levels == 0) {
    row[column.last] = missing ? 0 : number_key(value);
    row[column.first] = missing ? kAboveNumbers : row[column.last];
    return;
  }
  const bool known = value >= 1 && value <= column.levels;
  const uint32_t other = column.levels + (missing ? 0 : 1);
  const uint32_t level = known ? static_cast<uint32_t>(value) - 1 : other;
  row[column.last] = level / kWordLevels;
  row[column.first] = uint64_t{1} << level % kWordLevels;
}

void FlatWalker::add_column(uint32_t levels, bool may_be_missing) {
  const auto first = static_cast<uint16_t>(width_);
  width_ += (levels == 0 ? may_be_missing : word_count(levels) > 1) ? 2 : 1;
  columns_.push_back({first, static_cast<uint16_t>(width_ - 1), levels});
}

void FlatWalker::load(const Table& table, size_t from, size_t to) {
  columns_.clear();
  width_ = 0;
  for (const Column& column : table.columns) {
    bool has_missing = false;
    if (column.levels == 0) {
      column.for_each_stored(from, to, [&](size_t /*row*/, double value) {
        has_missing |= std::isnan(value);
      });
    }
    add_column(column.levels, has_missing);
  }

  // Few enough rows at a time that their cells stay in the cache.
  constexpr size_t kLoadRows = 64;
  cells_.resize((to - from) * width_);
  for (size_t first = from; first < to; first += kLoadRows) {
    const size_t count = std::min(kLoadRows, to - first);
    const size_t width = width_;
    uint64_t* cells = &cells_[(first - from) * width];
    for (size_t j = 0; j < columns_.size(); ++j) {
      std::array<double, kLoadRows> values{};
      table.columns[j].for_each_stored(
          first, first + count,
          [&](size_t row, double value) { values[row - first] = value; });
      for (size_t i = 0; i < count; ++i) {
        write_cells(values[i], columns_[j], cells + i * width);
      }
    }
  }
}

// With several words, a chain of nodes first finds the row's.
FlatWalker::Node FlatWalker::test_levels(const TreeView& tree, size_t split,
                                         uint32_t next) {
  const SplitRule rule = tree.rule(split);
  const ColumnCells column = columns_[rule.column()];
  const LevelSet left(tree.level_sets, tree.thresholds[split]);
  const auto test_word = [&](uint32_t word) {
    const bool has_missing =
        rule.missing_goes_left() && word == column.levels / kWordLevels;
    const uint64_t missing = static_cast<uint64_t>(has_missing)
                             << column.levels % kWordLevels;
    return Node(~(left.word(word) | missing), column.first, true, next);
  };
  uint32_t word = word_count(column.levels) - 1;
  Node node = test_word(word);
  while (word-- > 0) {
    const auto pair = static_cast<uint32_t>(nodes_.size());
    nodes_.push_back(test_word(word));
    nodes_.push_back(node);
    node = {word, column.last, false, pair};
  }
  return node;
}

// The children of split s are 2s + 1 and 2s + 2 nodes after the root. They
// start as leaves.
void FlatWalker::flatten(const TreeView& tree, uint32_t root) {
  const size_t splits = tree.split_count();
  nodes_.resize(root + 2 * splits + 1);
  nodes_[root] = Node::leaf(tree.root(), root);
  node_of_split_.assign(splits + 1, root);
  for (size_t split = 0; split < splits; ++split) {
    const auto next = static_cast<uint32_t>(root + 2 * split + 1);
    for (uint32_t side = 0; side < 2; ++side) {
      const int32_t link = tree.links[3 * split + 1 + side];
      const size_t number = static_cast<uint32_t>(link);
      require_intact(number > split, "its links are out of order");
      nodes_[next + side] = Node::leaf(link, next + side);
      node_of_split_[std::min(number, splits)] = next + side;
    }
    const SplitRule rule = checked_rule(tree, split, columns_.size());
    const ColumnCells column = columns_[rule.column()];
    check_kind(rule, column.levels);
    require_intact(split == 0 || node_of_split_[split] > root,
                   "no link leads to one of its splits");
    const size_t cell = column.first + (column.last - column.first) *
                                           (rule.missing_goes_left() ? 1 : 0);
    const Node node = rule.by_level() ? test_levels(tree, split, next)
                                      : Node(number_key(tree.thresholds[split]),
                                             cell, false, next);
    nodes_[node_of_split_[split]] = node;
  }
}

// Several rows take each step together, since a step waits on its loads.
void FlatWalker::advance(Span<Cursor> cursors, size_t steps) const {
  const Node* nodes = nodes_.data();
  for (size_t first = 0; first < cursors.size(); first += kTogether) {
    std::array<const uint64_t*, kTogether> cells{};
    std::array<uint32_t, kTogether> at{};
#pragma GCC unroll 8
    for (size_t i = 0; i < kTogether; ++i) {
      cells[i] = &cells_[cursors[first + i].row * width_];
      at[i] = cursors[first + i].link;
    }
    for (size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kTogether; ++i) {
        at[i] = nodes[at[i]].step(cells[i]);
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < kTogether; ++i) {
      const Node& node = nodes[at[i]];
      const uint32_t at_leaf = 0U - static_cast<uint32_t>(node.next() == at[i]);
      cursors[first + i].link =
          static_cast<int32_t>(at[i] ^ ((at[i] ^ node.link()) & at_leaf));
    }
  }
}

// Cursors first take as many steps as most need in a tree of so many `nodes`,
// and then a few at a time.
template <class Start>
void FlatWalker::walk(size_t total, Start start, size_t nodes,
                      Cursor* finished) const {
  constexpr size_t kBatch = 256;
  constexpr size_t kLaterSteps = 4;
  size_t first_steps = 1;
  while (size_t{1} << first_steps <= nodes) ++first_steps;
  std::array<Cursor, kBatch + kTogether> moving;
  for (size_t from = 0; from < total; from += kBatch) {
    size_t count = std::min(kBatch, total - from);
    for (size_t i = 0; i < count; ++i) moving[i] = start(from + i);
    for (size_t steps = first_steps; count > 0; steps = kLaterSteps) {
      std::fill_n(&moving[count], kTogether, moving[count - 1]);
      advance({moving.data(), count}, steps);
      const View<Cursor> moved(moving.data(), std::exchange(count, 0));
      for (const Cursor cursor : moved) {
        const size_t at_leaf = static_cast<uint32_t>(cursor.link) >> 31;
        *finished = moving[count] = cursor;
        finished += at_leaf;
        count += 1 - at_leaf;
      }
    }
  }
}

void FlatWalker::find_leaves(const TreeView& tree, View<uint32_t> rows,
                             Cursor* finished) {
  flatten(tree, 0);
  const auto start = [&](size_t i) { return Cursor{rows[i], 0}; };
  walk(rows.size(), start, nodes_.size(), finished);
}

void FlatWalker::keep(View<TreeView> trees, const Table& table) {
  for (const Column& column : table.columns) add_column(column.levels, true);
  cells_.resize(std::exchange(width_, 0));
  for (const TreeView& tree : trees) {
    roots_.push_back(static_cast<uint32_t>(nodes_.size()));
    flatten(tree, roots_.back());
  }
}

void FlatWalker::find_leaves_in_kept(const Table& table, Cursor* finished) {
  for (size_t j = 0; j < columns_.size(); ++j) {
    write_cells(table.columns[j].reals[0], columns_[j], cells_.data());
  }
  const auto start = [&](size_t t) {
    return Cursor{static_cast<uint32_t>(t), static_cast<int32_t>(roots_[t])};
  };
  walk(roots_.size(), start, nodes_.size() / roots_.size(), finished);
}

}  // namespace copse
