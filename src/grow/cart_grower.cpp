#include "grow/cart_grower.h"

#include <algorithm>

namespace copse {
namespace {

double as_is(double response) { return response; }

// The Gini impurity of two classes is the variance of a response that is 0 for
// one and sqrt(2) for the other, and variance is cheaper to search.
constexpr double kRootOfTwo = 1.4142135623730951;

// The row at which the running weight passes `weight`.
DrawnRow row_at(const DrawnRows& node, double weight) {
  size_t position = 0;
  for (size_t i = 0; i + 1 < node.size(); ++i) {
    weight -= node.weight(node.rows[i]);
    position += weight >= 0 ? 1 : 0;
  }
  return node.rows[position];
}

}  // namespace

CartGrower::CartGrower(const CodeReader& reader, const Response& response,
                       const CartSettings& settings, Context& context)
    : response_(response),
      settings_(settings),
      impurity_(choose_impurity(response, settings.criterion)),
      splitter_(reader, settings, context),
      gini_(response.classes),
      growing_(reader.table()) {
  if (impurity_ == Impurity::kEntropy) {
    entropy_.emplace(response, settings.criterion == Criterion::kGainRatio);
  }
  if (impurity_ == Impurity::kSummedVariance) summed_.emplace(response);
  if (impurity_ == Impurity::kLogRank) life_table_.emplace(response);
}

CartGrower::Impurity CartGrower::choose_impurity(const Response& response,
                                                 Criterion criterion) {
  switch (response.task) {
    case Task::kRegression:
      return response.columns > 1 ? Impurity::kSummedVariance
                                  : Impurity::kVariance;
    case Task::kSurvival:
      return Impurity::kLogRank;
    case Task::kRanking:
      response.require_one_column();
      break;
    case Task::kClassification:
      break;
  }
  if (criterion == Criterion::kEntropy || criterion == Criterion::kGainRatio) {
    return Impurity::kEntropy;
  }
  return response.classes > 2 ? Impurity::kGini : Impurity::kTwoClassGini;
}

// Calls use(criterion, summary) with the criterion prepared for the rows.
template <class Use>
void CartGrower::with_criterion(const DrawnRows& rows, Use use) {
  if (life_table_) return with_log_rank(rows, use);
  if (summed_) return use(*summed_, summed_->prepare(rows));
  if (entropy_) return use(*entropy_, entropy_->prepare(rows));
  NodeSummary summary;
  if (impurity_ == Impurity::kGini) {
    summary = gini_.prepare(rows);
    if (gini_.width() != 2) return use(gini_, summary);
    const double first = rows.rows[0].response;
    summary = variance_.prepare(rows, [first](double label) {
      return kRootOfTwo * static_cast<int>(label != first);
    });
  } else {
    const double scale = impurity_ == Impurity::kTwoClassGini ? kRootOfTwo : 1;
    summary = variance_.prepare(rows, [scale](double y) { return scale * y; });
  }
  use(variance_, summary);
}

// The impurity is the variance of the restricted time, but gains are on the
// scale of a test statistic, which chance makes about one row's weight.
template <class Use>
void CartGrower::with_log_rank(const DrawnRows& rows, Use use) {
  if (!life_table_) return;
  NodeSummary summary = life_table_->fill(rows);
  summary.loss = summary.weight * life_table_->restricted_time().variance;
  summary.noise = summary.weight;
  if (settings_.criterion == Criterion::kLogRank) {
    log_rank_.prepare(rows, *life_table_);
    return use(log_rank_, summary);
  }
  prepare_fast_log_rank(rows, *life_table_, variance_);
  use(variance_, summary);
}

void CartGrower::add_node(uint32_t from, uint32_t to, uint32_t depth,
                          Random& random) {
  const auto index = static_cast<uint32_t>(growing_.size());
  GrowingTree::Node& node = growing_.add_node();
  node.from = from;
  node.to = to;
  node.depth = depth;
  const DrawnRows rows = bag_.node(from, to);
  // A node that must stay a leaf needs its loss only for pruning.
  if (rows.size() < settings_.min_split ||
      rows.size() < 2 * settings_.min_leaf) {
    size_t count = 0;
    for (const DrawnRow& drawn : rows.rows) {
      count += drawn.count;
      node.weight += rows.weight(drawn);
    }
    const bool stays = !settings_.allows_split(depth, count);
    if (rows.size() == 1 || (stays && settings_.prune == 0)) return;
  }
  with_criterion(rows, [&](auto& criterion, const NodeSummary& summary) {
    node.weight = summary.weight;
    node.loss = summary.loss;
    if (summary.loss == 0 || !settings_.allows_split(depth, summary.rows)) {
      return;
    }
    const Split& split =
        splitter_.find(criterion, summary, bag_, from, to, random);
    if (!split.found()) return;
    growing_.set_split(node, split);
    // The codes are at hand now, and this is harmless if it stays a leaf.
    node.middle = static_cast<uint32_t>(splitter_.partition(bag_, from, to));
    candidates_.push_back({split.gain, index});
    if (settings_.max_leaves != kUnlimited) {
      std::push_heap(candidates_.begin(), candidates_.end());
    }
  });
}

uint32_t CartGrower::take_candidate() {
  if (settings_.max_leaves != kUnlimited) {
    std::pop_heap(candidates_.begin(), candidates_.end());
  }
  const uint32_t node = candidates_.back().node;
  candidates_.pop_back();
  return node;
}

Tree CartGrower::grow(View<uint32_t> row_counts, View<uint32_t> column_counts,
                      Random& random) {
  bag_.fill(response_, row_counts);
  splitter_.start_tree(bag_.size(), column_counts);
  growing_.clear();
  candidates_.clear();

  add_node(0, static_cast<uint32_t>(bag_.size()), 0, random);
  for (size_t leaves = 1; leaves < settings_.max_leaves && !candidates_.empty();
       ++leaves) {
    const uint32_t index = take_candidate();
    growing_[index].children = static_cast<uint32_t>(growing_.size());
    const GrowingTree::Node parent = growing_[index];
    const size_t earlier = candidates_.size();
    add_node(parent.from, parent.middle, parent.depth + 1, random);
    add_node(parent.middle, parent.to, parent.depth + 1, random);
    if (settings_.max_leaves == kUnlimited) {
      // Left children go first, to match the order of the saved form.
      std::reverse(candidates_.data() + earlier,
                   candidates_.data() + candidates_.size());
    }
  }
  if (settings_.prune > 0) growing_.prune(settings_.prune);

  for_each_array([](const char*, auto& array) { array.clear(); }, tree_);
  leaves_.clear();
  growing_.write(tree_, [&](size_t node) {
    leaves_.push_back(bag_.node(growing_[node].from, growing_[node].to));
    write_leaf(leaves_.back(), random);
  });
  if (tree_.values.size() == tree_.leaf_count()) tree_.entry_ends.clear();
  // The copy has no spare capacity.
  return tree_;
}

void CartGrower::write_leaf(const DrawnRows& rows, Random& random) {
  NodeSummary summary;
  if (impurity_ == Impurity::kVariance) {
    summary = variance_.prepare(rows, as_is);
    tree_.variances.push_back(summary.loss / summary.weight);
    tree_.values.push_back(variance_.mean());
    if (settings_.draws_responses) {
      const DrawnRow drawn = row_at(rows, random.uniform() * summary.weight);
      tree_.draws.push_back(drawn.response);
      tree_.drawn_rows.push_back(static_cast<int32_t>(drawn.row) + 1);
    }
  } else if (life_table_) {
    summary = life_table_->fill(rows);
    const LifeTable::RestrictedTime time = life_table_->restricted_time();
    tree_.variances.push_back(time.variance);
    tree_.values.push_back(time.mean);
    life_table_->write_steps(tree_);
  } else if (summed_) {
    summary = summed_->prepare(rows);
    tree_.variances.push_back(summary.loss / summary.weight);
    for (const double mean : summed_->means()) tree_.values.push_back(mean);
    tree_.entry_ends.push_back(static_cast<int32_t>(tree_.values.size()));
  } else {
    summary = gini_.count(rows);
    for (size_t k = 0; k < gini_.width(); ++k) {
      tree_.outputs.push_back(static_cast<int32_t>(gini_.classes()[k]));
      tree_.values.push_back(gini_.totals()[k] / summary.weight);
    }
    tree_.entry_ends.push_back(static_cast<int32_t>(tree_.values.size()));
  }
  tree_.rows.push_back(static_cast<int32_t>(summary.rows));
  tree_.weights.push_back(summary.weight);
}

}  // namespace copse
