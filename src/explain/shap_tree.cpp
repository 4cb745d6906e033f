#include "explain/shap_tree.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace copse {
namespace {

struct QuadraturePoint {
  double abscissa;
  double weight;
};

// Gauss and Legendre's rule on [0, 1]. With n points, it is exact for
// polynomials of degree below 2 n.
std::vector<QuadraturePoint> gauss_legendre(size_t count) {
  constexpr double kPi = 3.141592653589793;
  constexpr int kNewtonSteps = 8;
  const auto n = static_cast<double>(count);
  std::vector<QuadraturePoint> points;
  for (size_t i = 0; i < count; ++i) {
    double root = std::cos(kPi * (static_cast<double>(i) + 0.75) / (n + 0.5));
    double slope = 1;
    for (int step = 0; step < kNewtonSteps; ++step) {
      // Legendre's polynomials of degrees n and n - 1.
      double value = 1;
      double lower = 0;
      for (size_t degree = 1; degree <= count; ++degree) {
        const auto k = static_cast<double>(degree);
        lower = std::exchange(
            value, ((2 * k - 1) * root * value - (k - 1) * lower) / k);
      }
      slope = n * (root * value - lower) / (root * root - 1);
      root -= value / slope;
    }
    points.push_back({(1 - root) / 2, 1 / ((1 - root * root) * slope * slope)});
  }
  return points;
}

}  // namespace

ShapTree::ShapTree(const TreeView& view, View<int32_t> sources,
                   const LeafMix& mix, double factor, Context& context)
    : tree(view),
      nodes(view, sources.size(), mix.outputs, Criterion::kSquaredError),
      edges(nodes.size()) {
  divide_weight(mix.boosted);
  trace_edges(sources);
  fill_terms();
  read_leaves(mix, factor, context);
}

void ShapTree::divide_weight(bool boosted) {
  std::vector<double> weights(nodes.size());
  for (size_t i = nodes.size(); i-- > 0;) {
    const TreeNodes::Node& node = nodes[i];
    if (!node.is_leaf()) {
      weights[i] = weights[i + 1] + weights[node.right];
    } else if (!boosted) {
      weights[i] = node.weight;
    } else {
      const size_t leaf = static_cast<uint32_t>(~node.link);
      weights[i] = tree.covers.empty() ? node.rows : tree.covers[leaf];
    }
  }
  for (size_t i = 1; i < nodes.size(); ++i) {
    edges[i].of_parent = weights[i] / weights[nodes[i].parent];
  }
}

void ShapTree::trace_edges(View<int32_t> sources) {
  // By depth: the nodes on the way to this one, and their distinct columns.
  std::vector<size_t> path{0};
  std::vector<size_t> distinct{0};
  for (size_t i = 1; i < nodes.size(); ++i) {
    const TreeNodes::Node& parent = nodes[nodes[i].parent];
    path.resize(nodes[i].depth);
    distinct.resize(nodes[i].depth);
    Edge& edge = edges[i];
    edge.column =
        static_cast<uint32_t>(sources[tree.rule(parent.link).column()]);
    edge.earlier = parent.depth;
    while (edge.earlier > 0 &&
           edges[path[edge.earlier]].column != edge.column) {
      --edge.earlier;
    }
    edge.share = edge.of_parent * edges[path[edge.earlier]].share;
    edge.reach = edge.of_parent * edges[nodes[i].parent].reach;
    path.push_back(i);
    distinct.push_back(distinct.back() + (edge.earlier == 0 ? 1 : 0));
    depth = std::max<size_t>(depth, nodes[i].depth);
    points = std::max(points, (distinct.back() + 1) / 2);
  }
}

void ShapTree::fill_terms() {
  const std::vector<QuadraturePoint> rule = gauss_legendre(points);
  terms.resize(points);
  terms.reserve(nodes.size() * points);
  std::vector<double> shares(depth + 1, 1);
  for (size_t i = 1; i < nodes.size(); ++i) {
    const double old_share = shares[edges[i].earlier];
    const double share = shares[nodes[i].depth] = edges[i].share;
    const double of_parent = edges[i].of_parent;
    for (const auto [t, weight] : rule) {
      const double old_through = old_share * (1 - t) + t;
      const double stopped = share * (1 - t) / old_through;
      const double old_log_slope = (1 - old_share) / old_through;
      const double off = -1 / (1 - t);
      const double on = (1 - share) / (share * (1 - t) + t);
      terms.push_back(
          {{of_parent, stopped - of_parent, t / old_through},
           {off, 0, on - off},
           {0, weight * (off - old_log_slope), weight * (on - off)}});
    }
  }
}

void ShapTree::read_leaves(const LeafMix& mix, double factor,
                           Context& context) {
  std::vector<uint8_t> in_use(mix.outputs);
  for (size_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
    read_leaf(tree, leaf, mix.outputs, mix.reading,
              [&](size_t output, double /*value*/) { in_use[output] = 1; });
  }
  for (uint32_t k = 0; k < mix.quantities(); ++k) {
    bool reached = false;
    for (size_t output = 0; output < mix.outputs; ++output) {
      reached |=
          in_use[output] != 0 && mix.matrix[k * mix.outputs + output] != 0;
    }
    if (reached) quantities.push_back(k);
  }

  const size_t width = quantities.size();
  values.resize(tree.leaf_count() * width);
  means.resize(width);
  PeriodicCheck<size_t{1} << 18> check;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i].is_leaf()) continue;
    const size_t leaf = static_cast<uint32_t>(~nodes[i].link);
    read_leaf(tree, leaf, mix.outputs, mix.reading,
              [&](size_t output, double value) {
                check.add_work(width, context);
                for (size_t k = 0; k < width; ++k) {
                  const double part =
                      factor * value *
                      mix.matrix[quantities[k] * mix.outputs + output];
                  values[leaf * width + k] += part;
                  means[k] += part * edges[i].reach;
                }
              });
  }
}

}  // namespace copse
