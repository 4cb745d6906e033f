#include "predict/batch_predictor.h"

#include <algorithm>
#include <cmath>

#include "base/damage.h"
#include "base/sort.h"
#include "tree/level_set.h"

namespace copse {
namespace {

constexpr size_t kBatchRows = sizeof(ByteColumn);
constexpr uint32_t kMissingByte = 255;
constexpr uint32_t kRanksPerPage = 255;
constexpr uint32_t kUnknownLevel = 254;

bool fits_bytes(const TreeView& tree, const Table& table) {
  if (tree.leaf_count() > 256) return false;
  for (size_t split = 0; split < tree.split_count(); ++split) {
    const SplitRule rule = checked_rule(tree, split, table.columns.size());
    const uint32_t levels = table.columns[rule.column()].levels;
    if (levels > kUnknownLevel || rule.by_level() != (levels > 0)) {
      return false;
    }
  }
  return true;
}

uint8_t level_byte(double level) {
  if (level >= 1 && level <= kUnknownLevel) {
    return static_cast<uint8_t>(level - 1);
  }
  return std::isnan(level) ? kMissingByte : kUnknownLevel;
}

}  // namespace

bool BatchPredictor::is_worthwhile(View<TreeView> trees, const Table& table,
                                   const Context& context) {
  // Ranking a value costs a few times less than walking a row down a tree.
  constexpr size_t kMaxColumnsPerTree = 8;
  return context.avx2() && table.rows >= kBatchRows / 2 &&
         table.columns.size() <= kMaxColumnsPerTree * trees.size() &&
         std::all_of(trees.begin(), trees.end(), [&](const TreeView& tree) {
           return fits_bytes(tree, table);
         });
}

BatchPredictor::BatchPredictor(View<TreeView> trees, const Table& table,
                               Context& context)
    : trees_(trees), table_(table), columns_(table.columns.size()) {
  rank_thresholds(context);
  for (const TreeView& tree : trees) {
    first_splits_.push_back(first_splits_.back() + tree.split_count());
  }
  byte_splits_.resize(first_splits_.back());
  context.for_blocks(trees.size(), 64, [&](size_t from, size_t to) {
    for (size_t t = from; t < to; ++t) {
      convert_splits(trees[t],
                     Span<ByteSplit>(byte_splits_)
                         .slice(first_splits_[t], first_splits_[t + 1]));
    }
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
    RankedColumn& ranked = columns_[j];
    std::vector<uint64_t>& keys = ranked.threshold_keys;
    ranked.byte_columns = keys.empty() ? 0 : 1;
    if (keys.empty() || table_.columns[j].levels > 0) return;
    KeySorter().sort(keys);
    std::vector<double> cuts(std::unique(keys.begin(), keys.end()) -
                             keys.begin());
    for (size_t i = 0; i < cuts.size(); ++i) {
      cuts[i] = number_of(keys[i]);
      require_intact(!std::isnan(cuts[i]), "a threshold is missing");
    }
    ranked.byte_columns =
        2 * static_cast<uint32_t>((cuts.size() - 1) / kRanksPerPage + 1);
    ranked.ranks = BinFinder(std::move(cuts));
  });
  for (RankedColumn& ranked : columns_) {
    ranked.first_byte_column = byte_column_count_;
    byte_column_count_ += ranked.byte_columns;
  }
}

void BatchPredictor::convert_splits(const TreeView& tree,
                                    Span<ByteSplit> byte_splits) const {
  for (size_t split = 0; split < byte_splits.size(); ++split) {
    check_link(tree, split, tree.links[3 * split + 1]);
    check_link(tree, split, tree.links[3 * split + 2]);
    const SplitRule rule = tree.rule(split);
    const RankedColumn& ranked = columns_[rule.column()];
    ByteSplit& byte_split = byte_splits[split];
    byte_split.by_level = rule.by_level();
    byte_split.byte_column = ranked.first_byte_column;
    if (byte_split.by_level) {
      const LevelSet set(tree.level_sets, tree.thresholds[split]);
      for (uint32_t level = 0; level < table_.columns[rule.column()].levels;
           ++level) {
        if (set.contains(level)) byte_split.send_left(level);
      }
      if (rule.missing_goes_left()) byte_split.send_left(kMissingByte);
    } else {
      const uint32_t rank = ranked.ranks.find(tree.thresholds[split]);
      byte_split.byte_column +=
          2 * (rank / kRanksPerPage) + (rule.missing_goes_left() ? 1 : 0);
      byte_split.last_left = static_cast<uint8_t>(rank % kRanksPerPage);
    }
  }
  link_byte_splits(tree.links, byte_splits);
}

void BatchPredictor::convert_values(size_t j, size_t from, size_t to,
                                    ByteColumn* byte_columns) const {
  const size_t count = to - from;
  BinFinder::Numbers values{};
  table_.columns[j].for_each_stored(
      from, to, [&](size_t row, double value) { values[row - from] = value; });
  if (table_.columns[j].levels > 0) {
    std::transform(values.begin(), values.end(), byte_columns->begin(),
                   level_byte);
    return;
  }
  BinFinder::Bins ranks;
  columns_[j].ranks.find(values, count, ranks);
  for (uint32_t page = 0; 2 * page < columns_[j].byte_columns; ++page) {
    const uint32_t first = page * kRanksPerPage;
    ByteColumn& missing_above = byte_columns[2 * page];
    ByteColumn& missing_below = byte_columns[2 * page + 1];
    for (size_t i = 0; i < count; ++i) {
      const auto byte = static_cast<uint8_t>(
          std::clamp(ranks[i], first, first + kRanksPerPage) - first);
      missing_below[i] = byte;
      missing_above[i] = byte | (std::isnan(values[i]) ? kMissingByte : 0);
    }
  }
}

void BatchPredictor::run(Context& context, const Visit& visit) const {
  context.for_blocks(
      table_.rows, 2 * kBatchRows, [&](size_t first, size_t last) {
        std::vector<ByteColumn> byte_columns(byte_column_count_);
        ByteColumn leaves;
        for (size_t from = first; from < last; from += kBatchRows) {
          const size_t to = std::min(from + kBatchRows, last);
          for (size_t j = 0; j < columns_.size(); ++j) {
            if (columns_[j].byte_columns == 0) continue;
            convert_values(j, from, to,
                           &byte_columns[columns_[j].first_byte_column]);
          }
          for (size_t t = 0; t < trees_.size(); ++t) {
            find_leaves_of_batch(
                View<ByteSplit>(byte_splits_)
                    .slice(first_splits_[t], first_splits_[t + 1]),
                byte_columns.data(), leaves);
            visit(t, from, {leaves.data(), to - from});
          }
        }
      });
}

}  // namespace copse
