#include "explain/importance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "explain/tree_nodes.h"

namespace copse {
namespace {

// Sums run within fixed batches of trees, then over the batches in order.
constexpr size_t kBatches = 64;

void add_shares(const TreeView& tree, const TreeNodes& nodes,
                View<double> weight, bool normalize,
                std::vector<double>& shares) {
  double total = 0;
  for (size_t i = 0; i < nodes.size(); ++i) total += nodes[i].decrease;
  if (!(total > 0)) return;
  if (!normalize) total = nodes[0].weight;
  const double divisor = weight.empty() ? 1 : total / std::abs(weight[0]);
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_leaf()) continue;
    const SplitRule rule = tree.rule(nodes[i].link);
    shares[rule.column()] += nodes[i].decrease / divisor;
  }
}

}  // namespace

std::vector<double> impurity_importance(View<TreeView> trees,
                                        View<double> weights, size_t columns,
                                        size_t outputs, Criterion criterion,
                                        bool normalize, Context& context) {
  std::vector<std::vector<double>> batches(std::min(kBatches, trees.size()));
  context.parallel_for(batches.size(), [&](size_t batch, size_t /*worker*/) {
    batches[batch].resize(columns);
    for (size_t t = batch; t < trees.size(); t += batches.size()) {
      context.check();
      add_shares(trees[t], TreeNodes(trees[t], columns, outputs, criterion),
                 weights.empty() ? weights : weights.slice(t, t + 1), normalize,
                 batches[batch]);
    }
  });
  std::vector<double> shares(columns);
  for (const std::vector<double>& batch : batches) {
    for (size_t j = 0; j < columns; ++j) shares[j] += batch[j];
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (normalize && total > 0) {
    for (double& share : shares) share /= total;
  }
  return shares;
}

std::vector<bool> columns_in_use(View<TreeView> trees, size_t columns) {
  std::vector<bool> used(columns);
  for (const TreeView& tree : trees) {
    for (size_t split = 0; split < tree.split_count(); ++split) {
      used[checked_rule(tree, split, columns).column()] = true;
    }
  }
  return used;
}

}  // namespace copse
