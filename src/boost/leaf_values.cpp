#include "boost/leaf_values.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace copse {
namespace {

constexpr double kLeastWeight = 1e-150;
constexpr size_t kUpdatedRows = 2048;

struct Leaf {
  double weight = 0;
  double value = 0;
};

// Each leaf's sum of term(row), over the rows that the round drew.
template <class Sum, class Term>
std::vector<Sum> sum_by_leaf(const RoundSample& sample, const TreeRows& rows,
                             Context& context, Term term) {
  constexpr size_t kMinBlockRows = 4096;
  constexpr size_t kMaxBlocks = 32;
  // Neighbouring rows often share a leaf. With copies of the sums, they need
  // not wait for each other.
  constexpr size_t kCopies = 4;
  const size_t leaves = rows.leaf_nodes.size();
  const View<uint32_t> drawn = sample.drawn_rows;
  const size_t block_rows =
      std::max({kMinBlockRows, drawn.size() / kMaxBlocks + 1, 16 * leaves});
  const size_t per_block = kCopies * leaves + 64 / sizeof(Sum);
  std::vector<Sum> parts((drawn.size() / block_rows + 1) * per_block);
  context.for_blocks(drawn.size(), block_rows, [&](size_t from, size_t to) {
    Sum* sums = &parts[from / block_rows * per_block];
    const auto add = [=, leaf_of = rows.leaves.data()](size_t row, size_t i) {
      sums[kCopies * leaf_of[row] + i] += term(row);
    };
    const auto add_all = [&](auto row_at) {
      for (; from + kCopies <= to; from += kCopies) {
#pragma GCC unroll 4
        for (size_t i = 0; i < kCopies; ++i) add(row_at(from + i), i);
      }
      for (; from < to; ++from) add(row_at(from), 0);
    };
    if (sample.other_rows.empty()) {
      add_all([](size_t i) { return i; });
    } else {
      add_all([=](size_t i) { return drawn[i]; });
    }
  });
  std::vector<Sum> sums(leaves);
  for (size_t first = 0; first < parts.size(); first += per_block) {
    for (size_t i = 0; i < kCopies * leaves; ++i) {
      sums[i / kCopies] += parts[first + i];
    }
  }
  return sums;
}

std::vector<Leaf> newton_leaves(const Round& round,
                                const BoostedTreeSettings& settings,
                                const TreeRows& rows, size_t output,
                                Context& context) {
  std::vector<Derivative> sums = sum_by_leaf<Derivative>(
      round.sample, rows, context,
      [all = round.derivatives_of(output)](size_t row) { return all[row]; });
  context.sum_over_shards({&sums[0].gradient, 2 * sums.size()});
  std::vector<Leaf> leaves;
  leaves.reserve(sums.size());
  for (Derivative sum : sums) {
    sum.gradient -= std::clamp(sum.gradient, -settings.l1, settings.l1);
    leaves.push_back({std::max(sum.hessian, kLeastWeight),
                      round.learning_rate * round.loss.step(sum, settings.l2)});
  }
  return leaves;
}

void step_by_residuals(const Round& round, const TreeRows& rows, size_t output,
                       std::vector<Leaf>& leaves, Context& context) {
  std::vector<std::vector<uint32_t>> by_leaf(leaves.size());
  for (const uint32_t row : round.sample.drawn_rows) {
    by_leaf[rows.leaves[row]].push_back(row);
  }
  context.parallel_for(leaves.size(), [&](size_t i, size_t /*worker*/) {
    std::vector<WeightedValue> residuals =
        residuals_of(round.training.scored(), output, by_leaf[i]);
    leaves[i].value =
        round.learning_rate * round.loss.step_from_residuals(output, residuals);
  });
}

// A constrained split orders its children's means, but leaves further down may
// still cross. So each split bounds its two sides at the midpoint of the means.
void make_monotone(const TreeRows& rows, View<int32_t> directions,
                   std::vector<Leaf>& leaves) {
  struct Bounded {
    double weight = 0;
    double sum = 0;
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();

    double mean() const { return std::clamp(sum / weight, lowest, highest); }
  };
  const GrowingTree& growing = rows.growing;
  std::vector<Bounded> nodes(growing.size());
  for (size_t i = 0; i < leaves.size(); ++i) {
    nodes[rows.leaf_nodes[i]] = {leaves[i].weight,
                                 leaves[i].weight * leaves[i].value};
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
    const int direction = directions[growing[i].column];
    const bool parts_missing =
        growing[i].threshold == std::numeric_limits<double>::infinity();
    if (direction == 0 || parts_missing) continue;
    const double middle = left.mean() / 2 + right.mean() / 2;
    (direction > 0 ? left : right).highest = middle;
    (direction > 0 ? right : left).lowest = middle;
  }
  for (size_t i = 0; i < leaves.size(); ++i) {
    const Bounded& node = nodes[rows.leaf_nodes[i]];
    leaves[i].value = std::clamp(leaves[i].value, node.lowest, node.highest);
  }
}

// Empty if the leaves' counts of drawn rows say the same.
std::vector<double> covers_of(const Round& round, const TreeRows& rows,
                              Context& context) {
  const View<double> weights = round.training.response.case_weights;
  // Shards could disagree on whether some rows were not drawn.
  if (weights.empty() &&
      (round.sample.other_rows.empty() || context.is_sharded())) {
    return {};
  }
  std::vector<double> covers(rows.leaf_nodes.size());
  for (size_t row = 0; row < rows.leaves.size(); ++row) {
    covers[rows.leaves[row]] += weights.empty() ? 1 : weights[row];
  }
  context.sum_over_shards(covers);
  return covers;
}

}  // namespace

void fit_leaves(const Round& round, const BoostedTreeSettings& settings,
                const TreeRows& rows, size_t first, size_t last, Tree& tree,
                Context& context) {
  const size_t count = rows.leaf_nodes.size();
  const size_t width = last - first;
  std::vector<int64_t> sizes = sum_by_leaf<int64_t>(
      round.sample, rows, context, [](size_t /*row*/) { return 1; });
  context.sum_over_shards({}, sizes);
  tree.rows.assign(sizes.begin(), sizes.end());
  tree.covers = covers_of(round, rows, context);
  tree.values.resize(count * width);
  std::vector<double> weights(count * width);

  const auto fit_output = [&](size_t k, size_t /*worker*/) {
    std::vector<Leaf> leaves =
        newton_leaves(round, settings, rows, first + k, context);
    if (round.loss.steps_by_residuals()) {
      step_by_residuals(round, rows, first + k, leaves, context);
    }
    if (!settings.monotone.empty()) {
      make_monotone(rows, settings.monotone, leaves);
    }
    for (size_t i = 0; i < count; ++i) {
      weights[i * width + k] = leaves[i].weight;
      tree.values[i * width + k] = leaves[i].value;
    }
    const Span<double> scores = round.training.scores_of(first + k);
    context.for_blocks(scores.size(), kUpdatedRows,
                       [&](size_t from, size_t to) {
                         const Leaf* fitted = leaves.data();
                         const uint32_t* leaf_of = rows.leaves.data();
                         double* score = scores.data();
#pragma GCC unroll 4
                         for (size_t row = from; row < to; ++row) {
                           score[row] += fitted[leaf_of[row]].value;
                         }
                       });
  };
  context.parallel_for_if(
      width >= 2 * context.threads() && !context.is_sharded(), width,
      fit_output);

  tree.weights.resize(count);
  for (size_t i = 0; i < count; ++i) {
    const double* own = &weights[i * width];
    tree.weights[i] = std::accumulate(own, own + width, 0.0);
    if (width > 1) {
      tree.entry_ends.push_back(static_cast<int32_t>((i + 1) * width));
    }
  }
  if (width < round.loss.outputs()) {
    tree.outputs.assign(count, static_cast<int32_t>(first));
  }
}

}  // namespace copse
