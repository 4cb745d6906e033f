#include "predict/batch_predictor.h"

#include <algorithm>
#include <cmath>

#include "base/damage.h"
#include "base/sort.h"
#include "tree/level_set.h"

namespace copse {

bool BatchPredictor::is_worthwhile(View<TreeView> trees, const Table& table) {
  // Ranking a value costs a few times less than walking a row down a tree, and
  // a level's set several times less again.
  constexpr size_t kMaxColumnsPerTree = 8;
  constexpr size_t kMaxLevelsPerTreeAndRow = 16;
  if (table.rows < kBatchRows / 4 ||
      table.columns.size() > kMaxColumnsPerTree * trees.size()) {
    return false;
  }
  size_t level_sets = 0;
  for (const Column& column : table.columns) level_sets += column.levels;
  for (const TreeView& tree : trees) {
    if (tree.leaf_count() > kMaxBatchLeaves) return false;
    for (size_t split = 0; split < tree.split_count(); ++split) {
      const SplitRule rule = checked_rule(tree, split, table.columns.size());
      const size_t levels = table.columns[rule.column()].levels;
      check_kind(rule, levels);
      if (!rule.by_level()) continue;
      const LevelSet left(tree.level_sets, tree.thresholds[split]);
      level_sets += std::min(left.size(), levels - left.size());
    }
  }
  return level_sets <= kMaxLevelsPerTreeAndRow * trees.size() *
                           std::min(table.rows, kBatchRows);
}

BatchPredictor::BatchPredictor(View<TreeView> trees, const Table& table,
                               Context& context)
    : table_(table),
      trees_(trees),
      columns_(table.columns.size()),
      converted_(trees.size()) {
  rank_thresholds(context);
  context.for_blocks(trees.size(), 16, [&](size_t from, size_t to) {
    for (size_t t = from; t < to; ++t) converted_[t] = convert(trees[t]);
  });
}

void BatchPredictor::rank_thresholds(Context& context) {
  for (const TreeView& tree : trees_) {
    for (size_t split = 0; split < tree.split_count(); ++split) {
      columns_[tree.rule(split).column()].threshold_keys.push_back(
          number_key(tree.thresholds[split]));
    }
  }
  context.parallel_for(columns_.size(), [&](size_t j, size_t /*worker*/) {
    ColumnSets& own = columns_[j];
    std::vector<uint64_t>& keys = own.threshold_keys;
    if (keys.empty()) return;
    own.has_missing = table_.columns[j].count_missing() > 0;
    own.count = table_.columns[j].levels + 2;
    if (table_.columns[j].levels > 0) return;
    KeySorter().sort(keys);
    std::vector<double> cuts(std::unique(keys.begin(), keys.end()) -
                             keys.begin());
    for (size_t i = 0; i < cuts.size(); ++i) {
      cuts[i] = number_of(keys[i]);
      require_intact(!std::isnan(cuts[i]), "a threshold is missing");
    }
    own.count += static_cast<uint32_t>(cuts.size());
    own.ranks = BinFinder(std::move(cuts));
  });
  for (ColumnSets& own : columns_) {
    own.first = set_count_;
    set_count_ += own.count;
  }
}

BatchPredictor::BitTree BatchPredictor::convert(const TreeView& tree) const {
  for (size_t split = 0; split < tree.split_count(); ++split) {
    check_link(tree, split, tree.links[3 * split + 1]);
    check_link(tree, split, tree.links[3 * split + 2]);
  }
  BitTree result{{}, bit_splits(tree.links)};
  RowUnions& plan = result.unions;
  for (size_t split = 0; split < tree.split_count(); ++split) {
    const SplitRule rule = tree.rule(split);
    const ColumnSets& column = columns_[rule.column()];
    uint32_t& left_set = result.splits[split].left_set;
    if (rule.by_level()) {
      add_level_union(tree, split, plan);
    } else {
      left_set = column.first + column.ranks.find(tree.thresholds[split]);
      if (!column.has_missing || !rule.missing_goes_left()) continue;
      plan.terms.insert(plan.terms.end(), {left_set, column.missing()});
      plan.finish(false);
    }
    left_set = set_count_ + static_cast<uint32_t>(plan.unions.size()) - 1;
  }
  return result;
}

// It lists the side that has fewer levels.
void BatchPredictor::add_level_union(const TreeView& tree, size_t split,
                                     RowUnions& plan) const {
  const SplitRule rule = tree.rule(split);
  const ColumnSets& column = columns_[rule.column()];
  const uint32_t levels = table_.columns[rule.column()].levels;
  const LevelSet left(tree.level_sets, tree.thresholds[split]);
  const bool lists_right = 2 * left.size() > levels + 1;
  uint32_t next = column.first;
  const auto list_right_up_to = [&](uint32_t end) {
    for (; lists_right && next < end; ++next) plan.terms.push_back(next);
  };
  left.for_each([&](uint32_t level) {
    if (level >= levels) return;
    list_right_up_to(column.first + level);
    if (!lists_right) plan.terms.push_back(column.first + level);
    ++next;
  });
  list_right_up_to(column.missing());
  if (column.has_missing && rule.missing_goes_left() != lists_right) {
    plan.terms.push_back(column.missing());
  }
  plan.finish(lists_right);
}

// Adds each row to the set of its level, or of the least threshold not below
// it.
void BatchPredictor::sort_rows(size_t j, size_t from, size_t to,
                               RowBits* sets) const {
  static_assert(BinFinder::kBatch == kBatchRows);
  const size_t count = to - from;
  const ColumnSets& column = columns_[j];
  BinFinder::Numbers values{};
  table_.columns[j].for_each_stored(
      from, to, [&](size_t row, double value) { values[row - from] = value; });
  BinFinder::Bins places;
  if (const uint32_t levels = table_.columns[j].levels; levels > 0) {
    for (size_t i = 0; i < count; ++i) {
      const bool known = values[i] >= 1 && values[i] <= levels;
      places[i] = known ? static_cast<uint32_t>(values[i]) - 1 : levels;
    }
  } else {
    column.ranks.find(values, count, places);
  }
  for (size_t i = 0; column.has_missing && i < count; ++i) {
    places[i] = std::isnan(values[i]) ? column.count - 1 : places[i];
  }
  RowBits* own = sets + column.first;
  for (size_t i = 0; i < count; ++i) own[places[i]].add(i);
}

void BatchPredictor::run(Context& context, const Visit& visit) const {
  constexpr size_t kTreesTogether = 32;
  const bool avx2 = context.avx2();
  std::vector<std::vector<RowBits>> scratch(context.threads());
  const size_t batches = (table_.rows + kBatchRows - 1) / kBatchRows;
  context.parallel_for(batches, [&](size_t batch, size_t worker) {
    const size_t from = batch * kBatchRows;
    const size_t to = std::min(from + kBatchRows, table_.rows);
    scratch[worker].resize(set_count_ + kMaxBatchLeaves);
    RowBits* sets = scratch[worker].data();
    for (size_t j = 0; j < columns_.size(); ++j) {
      const ColumnSets& column = columns_[j];
      if (column.count == 0) continue;
      std::memset(sets + column.first, 0, column.count * sizeof(RowBits));
      sort_rows(j, from, to, sets);
      if (table_.columns[j].levels > 0) continue;
      accumulate_rows({sets + column.first, column.count - 2}, avx2);
    }
    std::array<BatchBytes, kTreesTogether> leaves;
    for (size_t first = 0; first < trees_.size(); first += leaves.size()) {
      const size_t count = std::min(leaves.size(), trees_.size() - first);
      for (size_t i = 0; i < count; ++i) {
        const BitTree& tree = converted_[first + i];
        unite_rows(tree.unions, sets, sets + set_count_, avx2);
        find_leaves_of_batch(tree.splits, sets, leaves[i], avx2);
      }
      visit(first, {leaves.data(), count}, from, to - from);
    }
  });
}

}  // namespace copse
