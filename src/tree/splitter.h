#ifndef COPSE_TREE_SPLITTER_H_
#define COPSE_TREE_SPLITTER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/context.h"
#include "base/random.h"
#include "data/binned.h"
#include "tree/bag.h"
#include "tree/column_search.h"
#include "tree/groups.h"
#include "tree/settings.h"
#include "tree/split.h"

namespace copse {

// Chooses the columns of a node, finds the best split among them and applies
// it. It allocates only at the start of a tree.
class Splitter {
 public:
  Splitter(const BinnedTable& table, const TreeSettings& settings,
           Context& context)
      : table_(table), settings_(settings), context_(context) {}

  // The tree may use each column as often as `column_counts` says.
  void start_tree(size_t bag_size, View<uint32_t> column_counts) {
    columns_.clear();
    for (uint32_t j = 0; j < table_.size(); ++j) {
      if (table_[j].varies())
        columns_.insert(columns_.end(), column_counts[j], j);
    }
    drawn_.resize(std::min(settings_.mtry, columns_.size()));
    constant_within_.assign(table_.size(), {0, 0});
    codes_.resize(bag_size);
    best_codes_.resize(bag_size);
  }

  // Searches rows [from, to) of the bag, for which `criterion` is prepared.
  // They must number at least twice min_leaf.
  template <class Criterion>
  const Split& find(Criterion& criterion, const NodeSummary& summary,
                    const Bag& bag, size_t from, size_t to, Random& random) {
    const NodeRows node = bag.node(from, to);
    state_.best.gain = state_.bar = Split::kNoGain;
    state_.tolerance = criterion.tolerance();
    state_.level_handicap =
        settings_.handicap_levels
            ? kChanceGain * summary.loss / static_cast<double>(node.size() - 1)
            : 0;
    const View<uint32_t> columns = draw_columns(from, to, random);
    for (size_t k = 0; k < columns.size(); ++k) {
      const uint32_t j = columns[k];
      if (k + 1 < columns.size()) table_[columns[k + 1]].prefetch(node.rows);
      count_work(node.size());
      if (!table_[j].gather(node.rows, codes_.data())) {
        constant_within_[j] = {from, to};
      } else if (table_[j].fits_bytes() && node.size() > kMostRowsToSort) {
        search(criterion, histogram_, node, j, random);
      } else {
        search(criterion, sorted_rows_, node, j, random);
      }
    }
    return state_.best;
  }

  // Applies the split that find() returned, and says where its right child
  // starts.
  size_t partition(Bag& bag, size_t from, size_t to) {
    const Split& split = state_.best;
    const BinnedColumn& column = table_[split.column];
    const uint32_t* codes = best_codes_.data();
    const bool missing_left = split.missing == MissingSide::kLeft;
    if (!column.is_factor()) {
      const uint32_t last_left = split.last_left;
      const uint32_t also_left = missing_left ? column.missing_code() : 0;
      return bag.partition(from, to, [=](size_t i) {
        return static_cast<int>(codes[i] <= last_left) |
               static_cast<int>(codes[i] == also_left);
      });
    }
    if (level_goes_left_.size() <= column.missing_code()) {
      level_goes_left_.resize(column.missing_code() + 1);
    }
    uint8_t* goes_left = level_goes_left_.data();
    for (size_t k = 0; k < split.levels.size(); ++k) {
      goes_left[split.levels[k]] = k < split.left_levels ? 1 : 0;
    }
    goes_left[column.missing_code()] = missing_left ? 1 : 0;
    return bag.partition(from, to,
                         [=](size_t i) { return goes_left[codes[i]]; });
  }

 private:
  // Parting normal noise at its mean explains 2 / pi of it, so that is what
  // each level gains by chance, in units of one row's variance.
  static constexpr double kChanceGain = 0.6366197723675814;
  static constexpr size_t kMostRowsToSort = 8;
  static constexpr size_t kRowsPerCheck = size_t{1} << 15;

  struct Stretch {
    size_t from;
    size_t to;
  };

  // Draws mtry columns, and leaves out those known to be constant in the node.
  View<uint32_t> draw_columns(size_t from, size_t to, Random& random) {
    size_t count = 0;
    for (size_t k = 0; k < drawn_.size(); ++k) {
      const uint32_t j = settings_.random_columns
                             ? random.draw_into<uint32_t>(columns_, k)
                             : columns_[k];
      const Stretch constant = constant_within_[j];
      drawn_[count] = j;
      count += static_cast<size_t>(from < constant.from) |
               static_cast<size_t>(constant.to < to);
    }
    return {drawn_.data(), count};
  }

  template <class Criterion, class Groups>
  void search(Criterion& criterion, Groups& groups, const NodeRows& node,
              uint32_t j, Random& random) {
    groups.fill(criterion, {codes_.data(), node.size()},
                settings_.min_leaf > 1 ? node.rows : View<DrawnRow>(),
                table_[j].missing_code());
    const size_t count = groups.ids().size();
    if (state_.gains.size() < count) {
      state_.gains.resize(count);
      state_.order.resize(count);
      state_.keys.resize(count);
    }
    if (ColumnSearch(criterion, groups, table_[j], settings_, state_)
            .run(random)) {
      state_.best.column = j;
      std::swap(codes_, best_codes_);
    }
    groups.release(criterion);
  }

  void count_work(size_t rows) {
    unchecked_rows_ += rows;
    if (unchecked_rows_ < kRowsPerCheck) return;
    unchecked_rows_ = 0;
    context_.check();
  }

  const BinnedTable& table_;
  const TreeSettings& settings_;
  Context& context_;
  size_t unchecked_rows_ = 0;

  // The tree's columns that vary, shuffled as they are drawn.
  std::vector<uint32_t> columns_;
  std::vector<uint32_t> drawn_;
  // The last node in which each column was constant, as it is in all below.
  std::vector<Stretch> constant_within_;
  // The node's codes in the column being searched, and in the best one.
  std::vector<uint32_t> codes_;
  std::vector<uint32_t> best_codes_;
  std::vector<uint8_t> level_goes_left_;
  Histogram histogram_;
  SortedRows sorted_rows_;
  SearchState state_;
};

}  // namespace copse

#endif  // COPSE_TREE_SPLITTER_H_
