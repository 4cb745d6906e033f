#include "tree/gradient_grower.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace copse {
namespace {

constexpr size_t kBlockRows = 2048;

// Of a node's seed. The low streams belong to the columns' searches.
constexpr uint64_t kLeftStream = UINT64_MAX;
constexpr uint64_t kRightStream = UINT64_MAX - 1;
constexpr uint64_t kColumnStream = UINT64_MAX - 2;

}  // namespace

GradientGrower::GradientGrower(const StripedTable& table,
                               const BoostedTreeSettings& settings,
                               Context& context)
    : table_(table),
      settings_(settings),
      context_(context),
      of_row_(table.rows),
      histograms_(table, drawn_, settings, context),
      draft_(table.columns),
      scratch_(context.threads()) {}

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
  std::array sizes{static_cast<double>(rows.size()), magnitudes.gradient,
                   magnitudes.hessian};
  context_.pool(sizes);
  units_ = FixedPoint(static_cast<size_t>(sizes[0]), {sizes[1], sizes[2]});
  auto total = context_.sum_blocks<Sums>(
      rows.size(), kBlockRows, [&](size_t from, size_t to) {
        const FixedPoint units = units_;
        Sums sum;
        for (const uint32_t row : rows.slice(from, to)) {
          of_row_[row] = units.of_row(searched(row));
        }
        for (const uint32_t row : rows.slice(from, to)) sum += of_row_[row];
        return sum;
      });
  context_.pool({}, as_integers({&total, 1}));
  return total;
}

// The mean gain of one split that is blind to the gradients.
double GradientGrower::chance_gain(Sums total) {
  const View<uint32_t> rows = sample_->drawn_rows;
  const auto squares = context_.sum_blocks<double>(
      rows.size(), kBlockRows, [&](size_t from, size_t to) {
        double sum = 0;
        for (const uint32_t row : rows.slice(from, to)) {
          const double gradient = FixedPoint::gradient(of_row_[row]);
          sum += gradient * gradient;
        }
        return sum;
      });
  return context_.pooled(squares) / units_.hessian(total);
}

Draft& GradientGrower::grow(View<Derivative> derivatives, View<double> weights,
                            bool least_squares, const RoundSample& sample,
                            size_t output) {
  sample_ = &sample;
  weighted_ = !weights.empty();
  const Sums total = quantize(derivatives, weights, least_squares);
  histograms_.start_tree(units_, of_row_,
                         settings_.handicap_levels ? chance_gain(total) : 0);
  drawn_.assign(sample.drawn_rows);
  others_.assign(sample.other_rows);
  draft_.clear();
  states_.clear();
  candidates_.clear();

  add_node(0, total, Random(sample.seed, output));
  open(0, settings_.max_leaves > 1);
  histograms_.search_root(states_[0].search);
  offer(0);
  for (size_t leaves = 1; leaves < settings_.max_leaves && !candidates_.empty();
       ++leaves) {
    context_.check();
    split(take_candidate(), settings_.max_leaves - leaves - 1);
  }
  for (State& state : states_) {
    histograms_.recycle(std::exchange(state.search.kept, {}));
  }
  return draft_;
}

void GradientGrower::add_node(uint32_t depth, Sums total, Random random) {
  Draft::Node& node = draft_.add_node();
  node.depth = depth;
  // Histograms have no case weights, but the hessians are in proportion.
  node.weight = weighted_ ? units_.hessian(total)
                          : static_cast<double>(units_.rows(total));
  Histograms::Node& search = states_.emplace_back().search;
  search.number = states_.size() - 1;
  search.total = total;
  search.seed = random.next();
}

// Says which columns to search in a node.
void GradientGrower::open(size_t node, bool has_room) {
  State& state = states_[node];
  const size_t rows = units_.rows(state.search.total);
  if (has_room && draft_[node].depth < settings_.max_depth &&
      rows >= settings_.min_split && rows / 2 >= settings_.min_leaf) {
    state.search.allowed =
        state.allowed.empty() ? sample_->has_column : state.allowed;
    if (settings_.mtry < table_.columns.size()) draw_columns(state);
  }
}

// Narrows the allowed columns to `mtry`, by selection sampling.
void GradientGrower::draw_columns(State& state) const {
  const View<uint8_t> allowed = state.search.allowed;
  state.drawn.assign(allowed.begin(), allowed.end());
  auto left = static_cast<uint32_t>(
      allowed.size() - std::count(allowed.begin(), allowed.end(), 0));
  size_t wanted = settings_.mtry;
  Random random(state.search.seed, kColumnStream);
  for (uint8_t& drawn : state.drawn) {
    if (drawn == 0) continue;
    drawn = random.below(left--) < wanted ? 1 : 0;
    wanted -= drawn;
  }
  state.search.allowed = state.drawn;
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
// keeps the fewest histograms. Breadth first takes shards the fewest exchanges.
size_t GradientGrower::take_candidate() {
  auto chosen =
      context_.is_sharded() ? candidates_.begin() : candidates_.end() - 1;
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

// `later_splits` is how many more the tree has room for.
void GradientGrower::split(size_t node, size_t later_splits) {
  if (states_[node].children == 0) {
    choose_batch(node, later_splits);
    for (const size_t next : batch_) add_children(next, later_splits > 0);
    if (context_.is_sharded()) {
      fill_batch_from_shards();
    } else {
      fill_batch();
    }
  }
  const size_t left = states_[node].children;
  draft_[node].children = static_cast<uint32_t>(left);
  offer(left);
  offer(left + 1);
}

// They join the tree only when split() links them.
void GradientGrower::add_children(size_t node, bool has_room) {
  const size_t left = draft_.size();
  const Sums left_total = states_[node].search.best.left;
  const uint64_t seed = states_[node].search.seed;
  add_node(draft_[node].depth + 1, left_total, Random(seed, kLeftStream));
  add_node(draft_[node].depth + 1, states_[node].search.total - left_total,
           Random(seed, kRightStream));
  drawn_.add_pair();
  others_.add_pair();
  State& state = states_[node];
  state.children = left;
  draft_.set_split(draft_[node], state.search.best);
  for (const size_t child : {left, left + 1}) {
    if (settings_.limits_interactions) {
      restrict_columns(state, state.search.best.column, states_[child]);
    }
    open(child, has_room);
  }
  const auto [smaller, larger] = children_by_size(node);
  histograms_.prepare_children(std::exchange(state.search.kept, {}), smaller,
                               larger);
}

std::pair<Histograms::Node&, Histograms::Node&>
GradientGrower::children_by_size(size_t node) {
  Histograms::Node& left = states_[states_[node].children].search;
  Histograms::Node& right = states_[states_[node].children + 1].search;
  if (units_.rows(left.total) <= units_.rows(right.total)) return {left, right};
  return {right, left};
}

void GradientGrower::deal_rows(size_t node, size_t worker) {
  const GainSplit& best = states_[node].search.best;
  const size_t left = states_[node].children;
  Scratch& scratch = scratch_[worker];
  fill_sides(best, draft_.first_is_heavier(left), scratch.goes_left);
  table_.columns[best.column].with_all_codes(
      table_.rows, scratch.expanded_codes, [&](const auto* codes) {
        const auto goes_left = [codes, sides = scratch.goes_left.data()](
                                   uint32_t row) { return sides[codes[row]]; };
        drawn_.split(node, left, goes_left, context_);
        others_.split(node, left, goes_left, context_);
      });
}

// As in the saved tree, what the node never saw follows its heavier child.
void GradientGrower::fill_sides(const Split& split, bool left_is_heavier,
                                std::vector<uint8_t>& goes_left) const {
  const BinnedColumn& column = table_.columns[split.column];
  goes_left.assign(column.missing_code() + 1, left_is_heavier ? 1 : 0);
  if (column.is_factor()) {
    split.mark_levels(goes_left.data());
  } else {
    std::fill_n(goes_left.data(), split.first_right, 1);
    std::fill(goes_left.data() + split.first_right, &goes_left.back(), 0);
  }
  if (split.missing != MissingSide::kNoneSeen) {
    goes_left.back() = split.missing == MissingSide::kLeft ? 1 : 0;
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
