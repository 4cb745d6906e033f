#include "boost/tree_learner.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "predict/predict.h"

namespace copse {

TreeLearner::TreeLearner(BinnedTable table, size_t rows,
                         const BoostedTreeSettings& settings,
                         const BoostSettings& boosting,
                         std::vector<Tree>& trees, Context& context)
    : settings_(settings),
      boosting_(boosting),
      binned_(std::move(table)),
      grouped_(binned_, rows, context),
      growers_(context.threads()),
      trees_(trees) {}

void TreeLearner::add_round(const Round& round, Context& context) {
  const size_t outputs = round.loss.outputs();
  const size_t first = trees_.size();
  trees_.resize(first + outputs);
  const auto grow_one = [&](size_t output, size_t worker) {
    if (!growers_[worker]) {
      growers_[worker] =
          std::make_unique<BoostedTreeGrower>(grouped_, settings_, context);
    }
    trees_[first + output] = grow(round, output, *growers_[worker], context);
  };
  // With enough outputs, a tree for each thread is the best division of work.
  context.parallel_for_if(
      outputs >= 2 * context.threads() && !context.is_sharded(), outputs,
      grow_one);

  std::vector<TreeView> views;
  for (size_t t = first; t < trees_.size(); ++t) {
    views.push_back(view_of(trees_[t]));
  }
  add_trees({views, outputs}, round.validation.table, round.validation.scores,
            context);
}

Tree TreeLearner::grow(const Round& round, size_t output,
                       BoostedTreeGrower& grower, Context& context) const {
  GrowingTree& growing =
      grower.grow(round.derivatives_of(output), round.training.response.weights,
                  boosting_.least_squares, round.sample, output);
  Tree tree;
  std::vector<Leaf> leaves;
  growing.write(tree, [&](size_t node) { leaves.push_back({node}); });
  fit_leaves(round, output, grower.drawn_rows(), leaves, context);
  if (!settings_.monotone.empty()) make_monotone(growing, leaves);
  double* scores = round.training.scores_of(output).data();
  for (const RowPartition* rows :
       {&grower.drawn_rows(), &grower.other_rows()}) {
    context.parallel_for(
        rows->row_blocks(), [&](size_t row_block, size_t /*worker*/) {
          for (const Leaf leaf : leaves) {
            for (const uint32_t row : rows->rows(leaf.node, row_block)) {
              scores[row] += leaf.value;
            }
          }
        });
  }

  for (const Leaf& leaf : leaves) {
    tree.rows.push_back(leaf.rows);
    tree.weights.push_back(leaf.weight);
    tree.values.push_back(leaf.value);
  }
  if (round.loss.outputs() > 1) {
    tree.outputs.assign(leaves.size(), static_cast<int32_t>(output));
  }
  return tree;
}

// Leaf values come from exact sums, not the fixed-point ones that chose splits.
void TreeLearner::fit_leaves(const Round& round, size_t output,
                             const RowPartition& rows,
                             std::vector<Leaf>& leaves,
                             Context& context) const {
  const View<Derivative> derivatives = round.derivatives_of(output);
  std::vector<Derivative> parts(rows.row_blocks() * leaves.size());
  context.parallel_for(
      rows.row_blocks(), [&](size_t row_block, size_t /*worker*/) {
        for (size_t i = 0; i < leaves.size(); ++i) {
          Derivative sum;
          for (const uint32_t row : rows.rows(leaves[i].node, row_block)) {
            sum += derivatives[row];
          }
          parts[row_block * leaves.size() + i] = sum;
        }
      });
  std::vector<double> sums;
  for (size_t i = 0; i < leaves.size(); ++i) {
    Derivative sum;
    for (size_t j = i; j < parts.size(); j += leaves.size()) sum += parts[j];
    const auto count = static_cast<double>(rows.size(leaves[i].node));
    sums.insert(sums.end(), {sum.gradient, sum.hessian, count});
  }
  context.sum_over_shards(sums);
  for (size_t i = 0; i < leaves.size(); ++i) {
    Derivative sum{sums[3 * i], sums[3 * i + 1]};
    leaves[i].rows = static_cast<int32_t>(sums[3 * i + 2]);
    sum.gradient -= std::clamp(sum.gradient, -settings_.l1, settings_.l1);
    leaves[i].weight = std::max(sum.hessian, 1e-150);
    leaves[i].value =
        boosting_.learning_rate * round.loss.step(sum, settings_.l2);
  }
  if (!round.loss.steps_by_residuals()) return;
  context.parallel_for(leaves.size(), [&](size_t i, size_t /*worker*/) {
    std::vector<uint32_t> own;
    for (size_t row_block = 0; row_block < rows.row_blocks(); ++row_block) {
      const View<uint32_t> part = rows.rows(leaves[i].node, row_block);
      own.insert(own.end(), part.begin(), part.end());
    }
    std::vector<WeightedValue> residuals =
        residuals_of(round.training.scored(), output, own);
    leaves[i].value = boosting_.learning_rate *
                      round.loss.step_from_residuals(output, residuals);
  });
}

// A constrained split orders its children's means, but leaves further down may
// still cross. So each split bounds its two sides at the midpoint of the means.
void TreeLearner::make_monotone(const GrowingTree& growing,
                                std::vector<Leaf>& leaves) const {
  struct Bounded {
    double weight = 0;
    double sum = 0;
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();

    double mean() const { return std::clamp(sum / weight, lowest, highest); }
  };
  std::vector<Bounded> nodes(growing.size());
  for (const Leaf& leaf : leaves) {
    nodes[leaf.node] = {leaf.weight, leaf.weight * leaf.value};
  }
  for (size_t i = growing.size(); i-- > 0;) {
    const size_t left = growing[i].children;
    if (left == 0) continue;
    nodes[i] = {nodes[left].weight + nodes[left + 1].weight,
                nodes[left].sum + nodes[left + 1].sum};
  }
  for (size_t i = 0; i < growing.size(); ++i) {
    if (growing[i].children == 0) continue;
    Bounded& left = nodes[growing[i].children];
    Bounded& right = nodes[growing[i].children + 1];
    left.lowest = right.lowest = nodes[i].lowest;
    left.highest = right.highest = nodes[i].highest;
    const int direction = settings_.monotone[growing[i].column];
    const bool parts_missing =
        growing[i].threshold == std::numeric_limits<double>::infinity();
    if (direction == 0 || parts_missing) continue;
    const double middle = left.mean() / 2 + right.mean() / 2;
    (direction > 0 ? left : right).highest = middle;
    (direction > 0 ? right : left).lowest = middle;
  }
  for (Leaf& leaf : leaves) {
    leaf.value = std::clamp(leaf.value, nodes[leaf.node].lowest,
                            nodes[leaf.node].highest);
  }
}

}  // namespace copse
