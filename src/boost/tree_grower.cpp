#include "boost/tree_grower.h"

#include <algorithm>
#include <utility>

namespace copse {
namespace {

// Streams of a node's seed. The low numbers belong to the columns' searches.
constexpr uint64_t kLeftStream = UINT64_MAX;
constexpr uint64_t kRightStream = UINT64_MAX - 1;
constexpr uint64_t kColumnStream = UINT64_MAX - 2;

}  // namespace

BoostedTreeGrower::BoostedTreeGrower(const GroupedTable& table,
                                     const BoostedTreeSettings& settings,
                                     const RowSums& sums, Context& context)
    : table_(table),
      settings_(settings),
      sums_(sums),
      units_(sums.units()),
      context_(context),
      builder_(table, drawn_, sums, settings, context),
      growing_(table.columns),
      scratch_(context.threads()) {}

GrowingTree& BoostedTreeGrower::grow(View<uint32_t> other_rows,
                                     View<uint8_t> has_column, bool weighted,
                                     Random random) {
  has_column_ = has_column;
  weighted_ = weighted;
  drawn_.assign(sums_.rows(), context_);
  others_.assign(other_rows, context_);
  growing_.clear();
  states_.clear();
  candidates_.clear();

  add_node(0, sums_.total(), random);
  choose_columns(0, settings_.max_leaves > 1);
  builder_.search_root(states_[0].search);
  add_candidate(0);
  for (size_t leaves = 1; leaves < settings_.max_leaves && !candidates_.empty();
       ++leaves) {
    context_.check();
    split(take_candidate(), settings_.max_leaves - leaves - 1);
  }
  for (NodeState& state : states_) {
    builder_.recycle(std::exchange(state.search.cached, {}));
  }
  return growing_;
}

void BoostedTreeGrower::find_leaves(View<size_t> leaf_nodes,
                                    Span<uint32_t> leaves) const {
  for (const RowPartition* partition : {&drawn_, &others_}) {
    partition->for_each_list(leaf_nodes, context_,
                             [=](size_t leaf, View<uint32_t> rows) {
#pragma GCC unroll 4
                               for (const uint32_t row : rows) {
                                 leaves[row] = static_cast<uint32_t>(leaf);
                               }
                             });
  }
}

void BoostedTreeGrower::add_node(uint32_t depth, GradientSum total,
                                 Random random) {
  GrowingTree::Node& node = growing_.add_node();
  node.depth = depth;
  // Histograms have no case weights, but the hessians are in proportion.
  node.weight = weighted_ ? units_.hessian(total)
                          : static_cast<double>(units_.rows(total));
  HistogramBuilder::Node& search = states_.emplace_back().search;
  search.number = states_.size() - 1;
  search.total = total;
  search.seed = random.next();
}

// Leaves the node with no allowed columns if it must stay a leaf.
void BoostedTreeGrower::choose_columns(size_t node, bool may_split) {
  NodeState& state = states_[node];
  const size_t rows = units_.rows(state.search.total);
  if (may_split && settings_.allows_split(growing_[node].depth, rows)) {
    state.search.allowed =
        state.allowed.empty() ? has_column_ : View<uint8_t>(state.allowed);
    if (settings_.mtry < table_.columns.size()) draw_columns(state);
  }
}

// Narrows the allowed columns to `mtry`, by selection sampling.
void BoostedTreeGrower::draw_columns(NodeState& state) const {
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

void BoostedTreeGrower::add_candidate(size_t node) {
  HistogramBuilder::Node& search = states_[node].search;
  if (search.best.found()) {
    candidates_.push_back(node);
  } else {
    builder_.recycle(std::exchange(search.cached, {}));
  }
}

// With unlimited leaves, any order gives the same tree. Depth first caches the
// fewest histograms, and breadth first needs the fewest exchanges.
size_t BoostedTreeGrower::take_candidate() {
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
void BoostedTreeGrower::split(size_t node, size_t later_splits) {
  if (states_[node].children == 0) {
    choose_batch(node, later_splits);
    for (const size_t next : batch_) add_children(next, later_splits > 0);
    if (context_.is_sharded()) {
      search_batch_over_shards();
    } else {
      search_batch();
    }
  }
  const size_t left = states_[node].children;
  growing_[node].children = static_cast<uint32_t>(left);
  add_candidate(left);
  add_candidate(left + 1);
}

// The children join the tree only when split() links them.
void BoostedTreeGrower::add_children(size_t node, bool may_split) {
  const size_t left = growing_.size();
  const GradientSum left_total = states_[node].search.best.left;
  const uint64_t seed = states_[node].search.seed;
  add_node(growing_[node].depth + 1, left_total, Random(seed, kLeftStream));
  add_node(growing_[node].depth + 1, states_[node].search.total - left_total,
           Random(seed, kRightStream));
  drawn_.add_pair();
  others_.add_pair();
  NodeState& state = states_[node];
  state.children = left;
  growing_.set_split(growing_[node], state.search.best);
  for (const size_t child : {left, left + 1}) {
    if (settings_.limits_interactions) {
      restrict_columns(state, state.search.best.column, states_[child]);
    }
    choose_columns(child, may_split);
  }
  const auto [smaller, larger] = children_by_size(node);
  builder_.prepare_children(std::exchange(state.search.cached, {}), smaller,
                            larger);
}

std::pair<HistogramBuilder::Node&, HistogramBuilder::Node&>
BoostedTreeGrower::children_by_size(size_t node) {
  HistogramBuilder::Node& left = states_[states_[node].children].search;
  HistogramBuilder::Node& right = states_[states_[node].children + 1].search;
  if (units_.rows(left.total) <= units_.rows(right.total)) return {left, right};
  return {right, left};
}

void BoostedTreeGrower::partition_node(size_t node, size_t worker) {
  const SplitInfo& best = states_[node].search.best;
  const size_t left = states_[node].children;
  Scratch& scratch = scratch_[worker];
  fill_sides(best, growing_.first_is_heavier(left), scratch.goes_left);
  table_.columns[best.column].with_all_codes(
      table_.rows, scratch.expanded_codes, [&](const auto* codes) {
        const auto goes_left = [codes, sides = scratch.goes_left.data()](
                                   uint32_t row) { return sides[codes[row]]; };
        drawn_.split(node, left, goes_left, context_);
        others_.split(node, left, goes_left, context_);
      });
}

// As in the saved tree, codes that the node lacks follow its heavier child.
void BoostedTreeGrower::fill_sides(const Split& split, bool left_is_heavier,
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
void BoostedTreeGrower::restrict_columns(const NodeState& parent,
                                         uint32_t column,
                                         NodeState& child) const {
  child.path = parent.path;
  child.path.push_back(column);
  child.allowed.assign(table_.columns.size(), 0);
  child.allowed[column] = 1;
  for (const std::vector<uint32_t>& group : settings_.interactions) {
    const auto in_group = [&](uint32_t j) {
      return std::binary_search(group.begin(), group.end(), j);
    };
    if (!std::all_of(child.path.begin(), child.path.end(), in_group)) continue;
    for (const uint32_t j : group) child.allowed[j] = has_column_[j];
  }
}

}  // namespace copse
