#include "tree/gradient_grower.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace copse {
namespace {

constexpr size_t kBlockRows = 2048;

}  // namespace

GradientGrower::GradientGrower(const StripedTable& table,
                               const BoostedTreeSettings& settings,
                               Context& context)
    : table_(table),
      settings_(settings),
      context_(context),
      of_row_(table.rows),
      histograms_(table, drawn_, settings, context),
      draft_(table.columns) {}

// Returns the total of the drawn rows.
Sums GradientGrower::quantize(View<Derivative> derivatives,
                              View<double> weights, bool least_squares) {
  const View<uint32_t> rows = sample_->drawn_rows;
  const auto searched = [=](uint32_t row) {
    Derivative derivative = derivatives[row];
    if (least_squares) derivative.hessian = weights.empty() ? 1 : weights[row];
    return derivative;
  };
  const auto magnitudes = context_.sum_blocks<Derivative>(
      rows.size(), kBlockRows, [&](size_t from, size_t to) {
        Derivative sum;
        for (const uint32_t row : rows.slice(from, to)) {
          sum += {std::abs(searched(row).gradient), searched(row).hessian};
        }
        return sum;
      });
  units_ = FixedPoint(rows.size(), magnitudes);
  return context_.sum_blocks<Sums>(
      rows.size(), kBlockRows, [&](size_t from, size_t to) {
        const FixedPoint units = units_;
        Sums sum;
        for (const uint32_t row : rows.slice(from, to)) {
          of_row_[row] = units.of_row(searched(row));
        }
        for (const uint32_t row : rows.slice(from, to)) sum += of_row_[row];
        return sum;
      });
}

Draft& GradientGrower::grow(View<Derivative> derivatives, View<double> weights,
                            bool least_squares, const RoundSample& sample) {
  sample_ = &sample;
  weighted_ = !weights.empty();
  const Sums total = quantize(derivatives, weights, least_squares);
  histograms_.start_tree(units_, of_row_);
  drawn_.assign(sample.drawn_rows);
  others_.assign(sample.other_rows);
  draft_.clear();
  states_.clear();
  candidates_.clear();

  add_node(0, total);
  open(0, settings_.max_leaves > 1);
  histograms_.search_root(states_[0].search);
  offer(0);
  for (size_t leaves = 1; leaves < settings_.max_leaves && !candidates_.empty();
       ++leaves) {
    context_.check();
    split(take_candidate(), leaves + 1 < settings_.max_leaves);
  }
  for (const size_t node : candidates_) {
    histograms_.recycle(std::exchange(states_[node].search.kept, {}));
  }
  return draft_;
}

void GradientGrower::add_node(uint32_t depth, Sums total) {
  Draft::Node& node = draft_.add_node();
  node.depth = depth;
  // Histograms have no case weights, but the hessians are in proportion.
  node.weight = weighted_ ? units_.hessian(total)
                          : static_cast<double>(units_.rows(total));
  Histograms::Node& search = states_.emplace_back().search;
  search.number = states_.size() - 1;
  search.total = total;
}

// Says which columns to search in a node.
void GradientGrower::open(size_t node, bool has_room) {
  State& state = states_[node];
  const size_t rows = units_.rows(state.search.total);
  if (has_room && draft_[node].depth < settings_.max_depth &&
      rows >= settings_.min_split && rows / 2 >= settings_.min_leaf) {
    state.search.allowed =
        state.allowed.empty() ? sample_->has_column : state.allowed;
  }
}

void GradientGrower::offer(size_t node) {
  Histograms::Node& search = states_[node].search;
  if (search.best.found()) {
    candidates_.push_back(node);
  } else {
    histograms_.recycle(std::exchange(search.kept, {}));
  }
}

// Without a limit on the leaves any order gives one tree, and going depth first
// keeps the fewest histograms.
size_t GradientGrower::take_candidate() {
  auto chosen = candidates_.end() - 1;
  if (settings_.max_leaves != kUnlimited) {
    chosen = std::max_element(
        candidates_.begin(), candidates_.end(), [&](size_t a, size_t b) {
          return states_[b].search.best.beats(states_[a].search.best);
        });
  }
  const size_t node = *chosen;
  candidates_.erase(chosen);
  return node;
}

void GradientGrower::split(size_t node, bool has_room) {
  const size_t left = draft_.size();
  const size_t right = left + 1;
  const Sums left_total = states_[node].search.best.left;
  const Sums right_total = states_[node].search.total - left_total;
  add_node(draft_[node].depth + 1, left_total);
  add_node(draft_[node].depth + 1, right_total);
  State& state = states_[node];
  const GainSplit& best = state.search.best;
  draft_.set_split(draft_[node], best);
  draft_[node].children = static_cast<uint32_t>(left);

  fill_sides(best, draft_.left_is_heavier(draft_[node]));
  table_.columns[best.column].with_all_codes(
      table_.rows, expanded_codes_, [&](const auto* codes) {
        const auto goes_left = [codes, sides = goes_left_.data()](
                                   uint32_t row) { return sides[codes[row]]; };
        drawn_.split(node, goes_left, context_);
        others_.split(node, goes_left, context_);
      });

  for (const size_t child : {left, right}) {
    if (settings_.limits_interactions) {
      restrict_columns(state, best.column, states_[child]);
    }
    open(child, has_room);
  }
  const bool left_is_smaller =
      units_.rows(left_total) <= units_.rows(right_total);
  histograms_.search_children(std::exchange(state.search.kept, {}),
                              states_[left_is_smaller ? left : right].search,
                              states_[left_is_smaller ? right : left].search);
  offer(left);
  offer(right);
}

// As in the saved tree, what the node never saw follows its heavier child.
void GradientGrower::fill_sides(const Split& split, bool left_is_heavier) {
  const BinnedColumn& column = table_.columns[split.column];
  goes_left_.assign(column.missing_code() + 1, left_is_heavier ? 1 : 0);
  if (column.is_factor()) {
    for (size_t i = 0; i < split.levels.size(); ++i) {
      goes_left_[split.levels[i]] = i < split.left_levels ? 1 : 0;
    }
  } else {
    std::fill_n(goes_left_.data(), split.first_right, 1);
    std::fill(goes_left_.data() + split.first_right, &goes_left_.back(), 0);
  }
  if (split.missing != MissingSide::kNoneSeen) {
    goes_left_.back() = split.missing == MissingSide::kLeft ? 1 : 0;
  }
}

// A column may follow if some group has it along with all those on the path.
void GradientGrower::restrict_columns(const State& parent, uint32_t column,
                                      State& child) const {
  child.path = parent.path;
  child.path.push_back(column);
  child.allowed.assign(table_.columns.size(), 0);
  child.allowed[column] = 1;
  for (const std::vector<uint32_t>& group : settings_.interactions) {
    const auto in_group = [&](uint32_t j) {
      return std::binary_search(group.begin(), group.end(), j);
    };
    if (!std::all_of(child.path.begin(), child.path.end(), in_group)) continue;
    for (const uint32_t j : group) child.allowed[j] = sample_->has_column[j];
  }
}

}  // namespace copse
