#include "predict/tree_walker.h"

#include <cmath>

#include "kernels/partition.h"
#include "tree/level_set.h"

namespace copse {
namespace {

// A FlatWalker saves as much on a row as it spends on rewriting so many splits.
constexpr size_t kMaxSplitsPerRow = 8;
constexpr size_t kMinRowsToPartition = 12;
// With no more rows than this, cache misses overlap only across trees.
constexpr size_t kMaxRowsAcrossTrees = 8;

// The index may be damaged, as it is checked only when it is read.
template <class T>
void prefetch(View<T> array, size_t index) {
  if (index < array.size()) __builtin_prefetch(&array[index]);
}

// When one row goes down many trees, a cursor's `row` numbers its tree.
void prefetch_splits(View<TreeView> trees, View<Cursor> cursors) {
  for (const Cursor cursor : cursors) {
    prefetch(trees[cursor.row].links, 3 * static_cast<size_t>(cursor.link));
    prefetch(trees[cursor.row].thresholds, cursor.link);
  }
}

void prefetch_leaves(View<TreeView> trees, View<Cursor> cursors) {
  for (const Cursor cursor : cursors) {
    prefetch(trees[cursor.row].entry_ends, cursor.leaf());
  }
  for (const Cursor cursor : cursors) {
    const TreeView& tree = trees[cursor.row];
    const size_t entry =
        cursor.leaf() < tree.entry_ends.size()
            ? static_cast<size_t>(tree.entry_ends[cursor.leaf()]) - 1
            : cursor.leaf();
    prefetch(tree.outputs, entry);
    prefetch(tree.values, entry);
  }
}

}  // namespace

void TreeWalker::load(const Table& table, size_t from, size_t to, bool copied) {
  size_t splits = 0;
  for (const TreeView& tree : trees_) splits += tree.split_count();
  flat_ = copied && to - from > kMaxRowsAcrossTrees &&
          splits <= kMaxSplitsPerRow * (to - from) * trees_.size() &&
          FlatWalker::can_take(table);
  if (flat_) flat_walker_.load(table, from, to);
  chunk_.load(table, from, to, copied && !flat_);
  rows_.resize(2 * rows());
  finished_.resize(rows() + 1);
  known_links_.clear();
  if (rows() <= kMaxRowsAcrossTrees) find_leaves_across_trees();
}

void TreeWalker::find_leaves_across_trees() {
  known_links_.assign(trees_.size() * rows(), ~0);
  std::vector<Cursor> finished(trees_.size() + 1);
  const auto tree_of = [&](size_t t) -> const TreeView& { return trees_[t]; };
  for (size_t row = 0; row < rows(); ++row) {
    Cursor* end = finished.data();
    chunk_.with_cells([&](auto at) {
      const auto in_row = [&](size_t /*t*/, size_t j) { return at(row, j); };
      for (uint32_t t = 0; t < trees_.size() || traversal_.size() > 0;) {
        for (; t < trees_.size() &&
               traversal_.size() < LevelwiseTraversal::kBatch;
             ++t) {
          if (trees_[t].split_count() > 0) traversal_.add({t, 0});
        }
        check_.add_work(traversal_.size(), context_);
        prefetch_splits(trees_, traversal_.cursors());
        end = traversal_.step(tree_of, in_row, chunk_.width(), end);
      }
    });
    const View<Cursor> leaves(finished.data(), end - finished.data());
    prefetch_leaves(trees_, leaves);
    for (const Cursor cursor : leaves) {
      known_links_[cursor.row * rows() + row] = cursor.link;
    }
  }
}

View<Cursor> TreeWalker::find_leaves(size_t t, const RowMask& mask) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < rows(); ++row) {
    rows_[count] = row;
    count += mask.empty() || mask.has(t, first_row() + row) ? 1 : 0;
  }
  if (!known_links_.empty()) {
    for (size_t i = 0; i < count; ++i) {
      finished_[i] = {rows_[i], known_links_[t * rows() + rows_[i]]};
    }
    return {finished_.data(), count};
  }

  const TreeView& tree = trees_[t];
  if (flat_) {
    check_.add_work(16 * size_t{count}, context_);
    flat_walker_.find_leaves(tree, {rows_.data(), count}, finished_.data());
    return {finished_.data(), count};
  }
  finished_end_ = finished_.data();
  pending_.assign(1, {tree.root(), 0, count});
  while (!pending_.empty()) {
    const RowRange range = pending_.back();
    pending_.pop_back();
    const auto rows = View<uint32_t>(rows_).slice(range.from, range.to);
    check_.add_work(rows.size(), context_);
    if (range.link < 0) {
      for (const uint32_t row : rows) *finished_end_++ = {row, range.link};
    } else if (rows.size() < kMinRowsToPartition) {
      traverse_until(LevelwiseTraversal::kBatch - kMinRowsToPartition, tree);
      for (const uint32_t row : rows) traversal_.add({row, range.link});
    } else {
      partition(tree, range);
    }
  }
  traverse_until(0, tree);
  return {finished_.data(), count};
}

void TreeWalker::partition(const TreeView& tree, RowRange range) {
  const auto split = static_cast<size_t>(range.link);
  const SplitRule rule = checked_rule(tree, split, chunk_.width());
  const size_t j = rule.column();
  const double threshold = tree.thresholds[split];
  const auto half = static_cast<uint32_t>(rows());
  const uint32_t count = range.to - range.from;
  const uint32_t from =
      range.from < half ? range.from + half : range.from - half;

  uint32_t lefts = 0;
  chunk_.with_column(j, count, [&](auto at) {
    const auto partition_by = [&](auto goes_left) {
      lefts = partition_rows(
          {&rows_[range.from], count}, &rows_[from], context_.avx2(),
          [=](uint32_t row) { return goes_left(at(row, j)); });
    };
    if (rule.by_level()) {
      partition_by(
          [set = LevelSet(tree.level_sets, threshold), rule](double level) {
            return std::isnan(level) ? rule.missing_goes_left()
                                     : set.contains_value(level);
          });
    } else if (rule.missing_goes_left()) {
      partition_by([=](double value) { return !(value > threshold); });
    } else {
      partition_by([=](double value) { return value <= threshold; });
    }
  });

  const int32_t* links = &tree.links[3 * split];
  check_link(tree, split, links[1]);
  check_link(tree, split, links[2]);
  pending_.push_back({links[2], from + lefts, from + count});
  pending_.push_back({links[1], from, from + lefts});
}

void TreeWalker::traverse_until(size_t size, const TreeView& tree) {
  if (traversal_.size() <= size) return;
  // The copy tells the compiler that the loops do not change it.
  const auto tree_of = [tree](size_t /*row*/) -> const TreeView& {
    return tree;
  };
  chunk_.with_cells([&](auto at) {
    while (traversal_.size() > size) {
      check_.add_work(traversal_.size(), context_);
      finished_end_ =
          traversal_.step(tree_of, at, chunk_.width(), finished_end_);
    }
  });
}

}  // namespace copse
