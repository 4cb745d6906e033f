#include "explain/shap.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "kernels/vectors.h"
#include "tree/level_set.h"

namespace copse {
namespace {

// Every row visits every node, so several go together as vector lanes.
constexpr size_t kLanes = 16;
using Lanes = std::array<double, kLanes>;

// How many leaves' worth of trees are prepared at a time.
constexpr size_t kBatchLeaves = size_t{1} << 15;
// And how many values, for trees with many quantities in a leaf.
constexpr size_t kBatchValues = size_t{1} << 21;

template <class Value>
Lanes lanes_of(Value value) {
  Lanes lanes;
#pragma GCC unroll 16
  for (size_t i = 0; i < kLanes; ++i) lanes[i] = value(i);
  return lanes;
}

// Takes a block of rows through a tree. On the way down it keeps the product of
// the path's factors f (see ShapTree). On the way up it sums, over the leaves,
// that product times the leaf's value.
class ShapWalker {
 public:
  ShapWalker(const Table& table, const ShapValues& shap, size_t from, size_t to)
      : table_(table), shap_(shap), from_(from), rows_(to - from) {}

  void add(const ShapTree& tree, Context& context) {
    tree_ = &tree;
    width_ = tree.points * tree.quantities.size();
    path_.resize(tree.depth + 1);
    path_[0].passes.fill(1);
    products_.assign((tree.depth + 1) * tree.points, path_[0].passes);
    sums_.resize((tree.depth + 1) * width_);
    for (size_t i = 1; i < tree.nodes.size(); ++i) {
      check_.add_work(width_, context);
      enter(i);
      if (!tree.nodes[i].is_leaf()) continue;
      for (size_t node = i; node > 0; node = tree.nodes[node].parent) {
        leave(node);
        if (is_left(node)) break;
      }
    }
  }

 private:
  // The edge at one depth of the path. Lanes are 1 for yes and 0 for no.
  struct Step {
    size_t node = 0;
    Lanes goes_left;
    // Whether the row passes this edge and all above it on the same column.
    Lanes passes;
    // Whether a later edge is on the same column.
    bool replaced = false;
  };

  bool is_left(size_t node) const {
    return tree_->nodes[node].parent + 1 == node;
  }

  void find_left(size_t split, Lanes& left) const {
    const TreeView& tree = tree_->tree;
    const SplitRule rule = tree.rule(split);
    const Column& column = table_.columns[rule.column()];
    const double threshold = tree.thresholds[split];
    Lanes values{};
    if (rows_ == kLanes && !column.sparse && column.integers.empty()) {
      load(values, &column.reals[from_]);
    } else {
      column.for_each_stored(from_, from_ + rows_, [&](size_t row, double one) {
        values[row - from_] = one;
      });
    }
    if (rule.by_level()) {
      const LevelSet set(tree.level_sets, threshold);
      for (size_t i = 0; i < kLanes; ++i) {
        left[i] = static_cast<double>(std::isnan(values[i])
                                          ? rule.missing_goes_left()
                                          : set.contains_value(values[i]));
      }
    } else if (rule.missing_goes_left()) {
      left = lanes_of([&](size_t i) { return values[i] > threshold ? 0 : 1; });
    } else {
      left = lanes_of([&](size_t i) { return values[i] <= threshold ? 1 : 0; });
    }
  }

  void enter(size_t node) {
    const ShapTree& tree = *tree_;
    const TreeNodes::Node& own = tree.nodes[node];
    Step& step = path_[own.depth];
    Step& earlier = path_[tree.edges[node].earlier];
    step.node = node;
    earlier.replaced = true;
    const Lanes above = earlier.passes;
    if (is_left(node)) find_left(tree.nodes[own.parent].link, step.goes_left);
    const double other_side = is_left(node) ? 0 : 1;
    const Lanes here = step.passes = lanes_of([&](size_t i) {
      return above[i] * std::abs(step.goes_left[i] - other_side);
    });
    Lanes* products = &products_[own.depth * tree.points];
    for (size_t q = 0; q < tree.points; ++q) {
      const ShapTree::PathValue ratio =
          tree.terms[node * tree.points + q].ratio;
      const Lanes& before = (products - tree.points)[q];
      products[q] = lanes_of(
          [&](size_t i) { return before[i] * ratio.at(above[i], here[i]); });
    }
    if (!own.is_leaf()) return;
    const size_t count = tree.quantities.size();
    const size_t leaf = static_cast<uint32_t>(~own.link);
    Lanes* sum = sums_.data() + own.depth * width_;
    for (size_t k = 0; k < count; ++k) {
      const double value = tree.values[leaf * count + k];
      for (size_t q = 0; q < tree.points; ++q) {
        *sum++ = lanes_of([&](size_t i) { return value * products[q][i]; });
      }
    }
  }

  // The integral of an edge's change in log slope, times the sums below it,
  // times `other(point, lane)`.
  template <class Other>
  Lanes integral(size_t node, size_t k, Other other) const {
    const ShapTree& tree = *tree_;
    const size_t depth = tree.nodes[node].depth;
    const Lanes& above = path_[tree.edges[node].earlier].passes;
    const Lanes& here = path_[depth].passes;
    const Lanes* sums = &sums_[depth * width_ + k * tree.points];
    Lanes total{};
    for (size_t q = 0; q < tree.points; ++q) {
      const ShapTree::PathValue change =
          tree.terms[node * tree.points + q].change;
      total = lanes_of([&](size_t i) {
        return total[i] +
               sums[q][i] * change.at(above[i], here[i]) * other(q, i);
      });
    }
    return total;
  }

  void add_to(Span<double> array, size_t column, const Lanes& lanes) const {
    double* cells = &array[column * table_.rows + from_];
    for (size_t i = 0; i < rows_; ++i) cells[i] += lanes[i];
  }

  void leave(size_t node) {
    const ShapTree& tree = *tree_;
    const size_t depth = tree.nodes[node].depth;
    const size_t columns = shap_.columns;
    for (size_t k = 0; k < tree.quantities.size(); ++k) {
      add_to(shap_.values,
             tree.quantities[k] * columns + tree.edges[node].column,
             integral(node, k, [](size_t, size_t) { return 1.0; }));
      if (!shap_.pairs.empty()) add_pairs(node, k);
    }
    path_[tree.edges[node].earlier].replaced = false;
    const Lanes* own = sums_.data() + depth * width_;
    Lanes* parents = sums_.data() + (depth - 1) * width_;
    for (size_t j = 0; j < width_; ++j) {
      parents[j] = is_left(node) ? own[j] : lanes_of([&](size_t i) {
        return parents[j][i] + own[j][i];
      });
    }
  }

  // A pair's integral has both log slopes, and each of the two gets half.
  void add_pairs(size_t node, size_t k) {
    const ShapTree& tree = *tree_;
    const size_t columns = shap_.columns;
    const size_t first = tree.quantities[k] * columns * columns;
    const size_t own = tree.edges[node].column;
    for (size_t depth = 1; depth < tree.nodes[node].depth; ++depth) {
      const Step& step = path_[depth];
      if (step.replaced) continue;
      const ShapTree::Term* terms = &tree.terms[step.node * tree.points];
      const Lanes half = integral(node, k, [&](size_t q, size_t i) {
        return terms[q].log_slope.at(0, step.passes[i]) / 2;
      });
      const size_t other = tree.edges[step.node].column;
      add_to(shap_.pairs, first + own * columns + other, half);
      add_to(shap_.pairs, first + other * columns + own, half);
    }
  }

  const Table& table_;
  const ShapValues& shap_;
  size_t from_;
  size_t rows_;
  const ShapTree* tree_ = nullptr;
  size_t width_ = 0;
  PeriodicCheck<size_t{1} << 16> check_;
  // By depth, and then by quantity, if they have any, and point.
  std::vector<Step> path_;
  std::vector<Lanes> products_;
  std::vector<Lanes> sums_;
};

}  // namespace

void add_shap_values(View<TreeView> trees, View<double> factors,
                     const LeafMix& mix, const Table& table,
                     View<int32_t> sources, const ShapValues& shap,
                     Context& context) {
  context.expect_steps(trees.size() * ((table.rows + kLanes - 1) / kLanes));
  const size_t most_leaves =
      std::clamp<size_t>(kBatchValues / mix.outputs, 1, kBatchLeaves);
  for (size_t first = 0, last = 0; first < trees.size(); first = last) {
    for (size_t leaves = 0; last < trees.size() && leaves < most_leaves;) {
      leaves += trees[last++].leaf_count();
    }
    std::vector<std::unique_ptr<ShapTree>> batch(last - first);
    context.parallel_for(batch.size(), [&](size_t t, size_t /*worker*/) {
      batch[t] = std::make_unique<ShapTree>(trees[first + t], sources, mix,
                                            factors[first + t], context);
    });
    for (const std::unique_ptr<ShapTree>& tree : batch) {
      for (size_t k = 0; k < tree->quantities.size(); ++k) {
        shap.baseline[tree->quantities[k]] += tree->means[k];
      }
    }
    context.for_blocks(table.rows, kLanes, [&](size_t from, size_t to) {
      ShapWalker walker(table, shap, from, to);
      for (const std::unique_ptr<ShapTree>& tree : batch) {
        run_kernel(context.avx2(),
                   [&](auto /*vectors*/) { walker.add(*tree, context); });
        context.finish_step();
      }
    });
  }
}

}  // namespace copse
