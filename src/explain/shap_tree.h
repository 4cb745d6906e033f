#ifndef COPSE_EXPLAIN_SHAP_TREE_H_
#define COPSE_EXPLAIN_SHAP_TREE_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "explain/tree_nodes.h"
#include "predict/leaf_reading.h"
#include "tree/tree.h"

namespace copse {

// How a tree's leaves enter what is explained.
struct LeafMix {
  size_t outputs;
  LeafReading reading;
  // A row for each output, and a column for each quantity to explain.
  View<double> matrix;
  // Whether the trees are a booster's, whose leaves weigh as their covers.
  bool boosted;

  size_t quantities() const { return matrix.size() / outputs; }
};

// What TreeSHAP needs of a tree, whatever the row.
//
// Let each column be known with chance t. On the path to a leaf, column j lets
// through f = z (1 - t) + o t of the weight, where z is the share of training
// weight that passes its splits, and o is 1 if the row does and otherwise 0.
// The leaf adds to j's Shapley value the integral over t of its value, times
// the product of all f, times j's log slope f' / f = (o - z) / f. That is a
// polynomial, so a few points give it exactly. Each edge replaces one f.
struct ShapTree {
  // A number that depends on whether the row passes the column's splits above
  // an edge, and on whether it passes the edge as well.
  struct PathValue {
    double base;
    double if_above;
    double if_here;

    double at(double above, double here) const {
      return base + if_above * above + if_here * here;
    }
  };

  // For one edge and point: the new f over the old, the new log slope, and the
  // change in log slope times the point's weight.
  struct Term {
    PathValue ratio;
    PathValue log_slope;
    PathValue change;
  };

  // The edge into a node.
  struct Edge {
    uint32_t column = 0;
    // The depth of the last edge above it on the same column, or 0.
    uint32_t earlier = 0;
    // Its share of its parent's weight, the z of its column, and the share of
    // all the weight that reaches it.
    double of_parent = 1;
    double share = 1;
    double reach = 1;
  };

  // An edge's column is the source of the one that its split tests.
  ShapTree(const TreeView& view, View<int32_t> sources, const LeafMix& mix,
           double factor, Context& context);

  TreeView tree;
  TreeNodes nodes;
  std::vector<Edge> edges;
  size_t depth = 0;
  size_t points = 1;
  // Edge by edge, and within an edge by point.
  std::vector<Term> terms;
  // The quantities that it adds to. Each leaf's value for them, and their mean.
  std::vector<uint32_t> quantities;
  std::vector<double> values;
  std::vector<double> means;

 private:
  void divide_weight(bool boosted);
  void trace_edges(View<int32_t> sources);
  void fill_terms();
  void read_leaves(const LeafMix& mix, double factor, Context& context);
};

}  // namespace copse

#endif  // COPSE_EXPLAIN_SHAP_TREE_H_
