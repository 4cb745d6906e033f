#ifndef COPSE_GROW_SPLITTER_H_
#define COPSE_GROW_SPLITTER_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "base/context.h"
#include "base/random.h"
#include "data/binned.h"
#include "grow/bag.h"
#include "grow/code_reader.h"
#include "grow/column_search.h"
#include "grow/groups_binned.h"
#include "grow/groups_few.h"
#include "grow/groups_sorted.h"
#include "grow/settings.h"
#include "grow/split.h"

namespace copse {

// Chooses the columns of a node, finds the best split among them and applies
// it. Its buffers last from node to node.
class Splitter {
 public:
  Splitter(const CodeReader& reader, const CartSettings& settings,
           Context& context)
      : reader_(reader),
        table_(reader.table()),
        settings_(settings),
        context_(context) {}

  // The tree may use each column as often as `column_counts` says.
  void start_tree(size_t bag_size, View<uint32_t> column_counts) {
    columns_.clear();
    bool skips_common = false;
    for (uint32_t j = 0; j < table_.size(); ++j) {
      if (!table_[j].varies()) continue;
      skips_common = skips_common || table_[j].is_mostly_common();
      columns_.insert(columns_.end(), column_counts[j], j);
    }
    drawn_.resize(std::min(settings_.mtry, columns_.size()));
    constant_within_.assign(table_.size(), {0, 0});
    slots_.resize(context_.idle_threads() > 0 && bag_size >= kRowsForThreads
                      ? std::clamp<size_t>(drawn_.size(), 1, kMaxSlots)
                      : 1,
                  Slot(context_.avx2()));
    for (Slot& slot : slots_) {
      slot.codes.resize(bag_size + FewRows::kMaxRows);
      slot.uncommon.resize(skips_common ? bag_size + 1 : 0);
    }
    best_codes_.resize(bag_size + FewRows::kMaxRows);
  }

  // Searches rows [from, to) of the bag, for which `criterion` is prepared.
  // They must number at least twice min_leaf.
  template <class Criterion>
  const Split& find(Criterion& criterion, const NodeSummary& summary,
                    const Bag& bag, size_t from, size_t to, Random& random) {
    const DrawnRows node = bag.node(from, to);
    reader_.index(node.rows, indexed_);
    node_rows_ = summary.rows;
    state_.best.gain = state_.gain_to_beat = Split::kNoGain;
    state_.tolerance = criterion.tolerance();
    const double noise = summary.noise > 0 ? summary.noise : summary.loss;
    state_.level_penalty =
        settings_.handicap_levels
            ? kChanceGainPerLevel * noise / static_cast<double>(node.size() - 1)
            : 0;
    const View<uint32_t> columns = draw_columns(from, to, random);
    if (slots_.size() == 1 || node.size() < kRowsForThreads) {
      for (size_t k = 0; k < columns.size(); ++k) {
        if (k + 2 < columns.size()) reader_.prefetch(columns[k + 2], node.rows);
        group(criterion, node, columns[k], slots_[0]);
        search(criterion, columns[k], {from, to}, slots_[0], random);
      }
      return state_.best;
    }
    // A single tree has idle threads, which group one column each.
    for (size_t first = 0; first < columns.size(); first += slots_.size()) {
      const size_t count = std::min(slots_.size(), columns.size() - first);
      context_.parallel_for(count, [&](size_t k, size_t /*worker*/) {
        group(criterion, node, columns[first + k], slots_[k]);
      });
      for (size_t k = 0; k < count; ++k) {
        search(criterion, columns[first + k], {from, to}, slots_[k], random);
      }
    }
    return state_.best;
  }

  // Applies the split that find() returned, and says where its right child
  // starts.
  size_t partition(Bag& bag, size_t from, size_t to) {
    const Split& split = state_.best;
    const BinnedColumn& column = table_[split.column];
    uint32_t* codes = best_codes_.data();
    if (!has_best_codes_) {
      reader_.read(split.column, indexed_, codes);
    }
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
    split.mark_levels(goes_left);
    goes_left[column.missing_code()] = missing_left ? 1 : 0;
    return bag.partition(from, to,
                         [=](size_t i) { return goes_left[codes[i]]; });
  }

 private:
  static constexpr size_t kMaxCells = size_t{1} << 17;
  static constexpr size_t kRowsForThreads = 4096;
  static constexpr size_t kMaxSlots = 16;
  static constexpr size_t kRowsPerCheck = size_t{1} << 15;

  struct RowRange {
    size_t from;
    size_t to;
  };

  enum class Grouping : uint8_t {
    kConstant,
    kHistogram,
    kExceptCommon,
    kFew,
    kSorted
  };

  // A node's rows in one column.
  struct Slot {
    explicit Slot(bool avx2) : histogram(avx2) {}

    // Every row's code or, for kExceptCommon, the rows without the common one.
    std::vector<uint32_t> codes;
    std::vector<CodedRow> uncommon;
    Grouping grouping = Grouping::kConstant;
    Histogram histogram;
    FewRows few_rows;
    SortedRows sorted_rows;
  };

  // Draws mtry columns, and leaves out those known to be constant in the node.
  View<uint32_t> draw_columns(size_t from, size_t to, Random& random) {
    size_t count = 0;
    for (size_t k = 0; k < drawn_.size(); ++k) {
      const uint32_t j = settings_.random_columns
                             ? random.draw_into<uint32_t>(columns_, k)
                             : columns_[k];
      const RowRange constant = constant_within_[j];
      drawn_[count] = j;
      count += static_cast<size_t>(from < constant.from) |
               static_cast<size_t>(constant.to < to);
    }
    return {drawn_.data(), count};
  }

  template <class Criterion>
  void group(const Criterion& criterion, const DrawnRows& node, uint32_t j,
             Slot& slot) const {
    const View<DrawnRow> counted =
        settings_.min_leaf > 1 ? node.rows : View<DrawnRow>();
    if constexpr (Criterion::kAdditive) {
      if (group_in_cells(criterion, node, counted, j, slot)) return;
    }
    slot.grouping = Grouping::kConstant;
    if (reader_.read(j, indexed_, slot.codes.data())) {
      slot.grouping = Grouping::kSorted;
      slot.sorted_rows.fill(criterion, {slot.codes.data(), node.size()},
                            counted, table_[j].missing_code());
    }
  }

  // Returns false if sorting is the quicker way.
  template <class Criterion>
  bool group_in_cells(const Criterion& criterion, const DrawnRows& node,
                      View<DrawnRow> counted, uint32_t j, Slot& slot) const {
    const BinnedColumn& column = table_[j];
    const View<uint32_t> codes(slot.codes.data(), node.size());
    const uint32_t last_code = column.missing_code();
    const bool few =
        node.size() <= FewRows::kMaxRows && last_code <= FewRows::kLastCode;
    const bool worth_a_histogram =
        !few &&
        (column.fits_bytes() || (node.size() > last_code / 8 &&
                                 last_code * criterion.width() < kMaxCells));
    if (!few && !worth_a_histogram) return false;
    const bool skips_common = worth_a_histogram && column.is_mostly_common();
    const size_t uncommon =
        skips_common ? reader_.read_uncommon(j, indexed_, slot.uncommon.data())
                     : node.size();
    if (0 < uncommon && uncommon < node.size()) {
      slot.grouping = Grouping::kExceptCommon;
      slot.histogram.fill_except_common(
          criterion, {slot.uncommon.data(), uncommon}, column.common_code(),
          counted, node_rows_, last_code);
    } else if (uncommon == 0 || !reader_.read(j, indexed_, slot.codes.data())) {
      slot.grouping = Grouping::kConstant;
    } else if (few) {
      slot.grouping = Grouping::kFew;
      slot.few_rows.fill(criterion, codes, counted, last_code);
    } else {
      slot.grouping = Grouping::kHistogram;
      slot.histogram.fill(criterion, codes, counted, last_code);
    }
    return true;
  }

  template <class Criterion>
  void search(Criterion& criterion, uint32_t j, RowRange node, Slot& slot,
              Random& random) {
    check_.add_work(node.to - node.from, context_);
    if (slot.grouping == Grouping::kConstant) {
      constant_within_[j] = node;
      return;
    }
    bool improved = false;
    if (slot.grouping == Grouping::kSorted) {
      improved = improves(criterion, slot.sorted_rows, j, random);
    } else if constexpr (Criterion::kAdditive) {
      improved = slot.grouping == Grouping::kFew
                     ? improves(criterion, slot.few_rows, j, random)
                     : improves(criterion, slot.histogram, j, random);
    }
    if (improved) {
      has_best_codes_ = slot.grouping != Grouping::kExceptCommon;
      state_.best.column = j;
      std::swap(slot.codes, best_codes_);
    }
  }

  template <class Criterion, class Groups>
  bool improves(Criterion& criterion, Groups& groups, uint32_t j,
                Random& random) {
    const size_t count = groups.ids().size();
    if (state_.gains.size() < count) {
      state_.gains.resize(count);
      state_.order.resize(count);
      state_.keys.resize(count);
    }
    const bool improved =
        ColumnSearch(criterion, groups, table_[j], settings_, state_)
            .run(random);
    groups.release(criterion);
    return improved;
  }

  const CodeReader& reader_;
  const BinnedTable& table_;
  const CartSettings& settings_;
  Context& context_;
  PeriodicCheck<kRowsPerCheck> check_;

  // The tree's columns that vary, shuffled as they are drawn.
  std::vector<uint32_t> columns_;
  std::vector<uint32_t> drawn_;
  // The last node in which each column was constant. Its descendants skip it.
  std::vector<RowRange> constant_within_;
  std::vector<Slot> slots_;
  IndexedRows indexed_;
  // The node's count of rows, and perhaps its codes in the best column.
  size_t node_rows_ = 0;
  bool has_best_codes_ = false;
  std::vector<uint32_t> best_codes_;
  std::vector<uint8_t> level_goes_left_;
  SearchState state_;
};

}  // namespace copse

#endif  // COPSE_GROW_SPLITTER_H_
