// Bindings that describe, explain and select fitted trees.

#include <algorithm>

#include "explain/importance.h"
#include "explain/shap.h"
#include "explain/tree_nodes.h"
#include "predict/leaves.h"
#include "r_convert.h"
#include "r_settings.h"
#include "tree/level_set.h"

using namespace copse;
using Rcpp::Named;

namespace {

Span<int32_t> integers_of(SEXP integers) {
  return {INTEGER(integers), static_cast<size_t>(Rf_xlength(integers))};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> core_impurity_importance(SEXP trees, int count,
                                             SEXP weights, int columns,
                                             int outputs, SEXP criterion,
                                             bool normalize, SEXP run) {
  Context context = as_context(run);
  const std::vector<TreeView> views = as_trees(trees, 0, count);
  const View<double> tree_weights = view<double>(weights);
  require_intact(tree_weights.empty() || tree_weights.size() == views.size(),
                 "its trees do not match their weights");
  return impurity_importance(views, tree_weights, columns, outputs,
                             as_criterion(criterion), normalize, context);
}

// [[Rcpp::export(rng = false)]]
std::vector<bool> core_columns_in_use(SEXP trees, int count, int columns) {
  const std::vector<TreeView> views = as_trees(trees, 0, count);
  return columns_in_use(views, columns);
}

// The nodes of one tree in preorder. Trees, nodes and columns count from 1 and
// levels from 0. What a node lacks is NA.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_tree_nodes(SEXP trees, int number, int columns, int outputs,
                           SEXP criterion) {
  const TreeView tree = as_trees(trees, number - 1, 1)[0];
  const TreeNodes nodes(tree, columns, outputs, as_criterion(criterion));
  const auto size = static_cast<int>(nodes.size());

  Rcpp::IntegerVector parent(size, NA_INTEGER);
  Rcpp::IntegerVector depth(size);
  Rcpp::IntegerVector right(size, NA_INTEGER);
  Rcpp::IntegerVector column(size, NA_INTEGER);
  Rcpp::NumericVector threshold(size, NA_REAL);
  Rcpp::List left_levels(size);
  Rcpp::LogicalVector missing_left(size, NA_LOGICAL);
  Rcpp::NumericVector rows(size);
  Rcpp::NumericVector weight(size);
  Rcpp::NumericVector impurity(size);
  Rcpp::NumericMatrix values(size, outputs);
  for (int i = 0; i < size; ++i) {
    const TreeNodes::Node& node = nodes[i];
    if (i > 0) parent[i] = static_cast<int>(node.parent) + 1;
    depth[i] = static_cast<int>(node.depth);
    rows[i] = node.rows;
    weight[i] = node.weight;
    impurity[i] = node.impurity;
    for (int k = 0; k < outputs; ++k) values(i, k) = nodes.values(i)[k];
    if (node.is_leaf()) continue;

    const auto split = static_cast<size_t>(node.link);
    const SplitRule rule = tree.rule(split);
    right[i] = static_cast<int>(node.right) + 1;
    column[i] = static_cast<int>(rule.column()) + 1;
    missing_left[i] = static_cast<int>(rule.missing_goes_left());
    if (rule.by_level()) {
      left_levels[i] =
          LevelSet(tree.level_sets, tree.thresholds[split]).levels();
    } else {
      threshold[i] = tree.thresholds[split];
    }
  }
  return Rcpp::List::create(
      Named("parent") = parent, Named("depth") = depth, Named("right") = right,
      Named("column") = column, Named("threshold") = threshold,
      Named("left_levels") = left_levels, Named("missing_left") = missing_left,
      Named("rows") = rows, Named("weight") = weight,
      Named("impurity") = impurity, Named("values") = values);
}

// The `baseline`, `values` and `pairs` of explain/shap.h. `mix` has a row for
// each of the trees' outputs, and a column for each quantity to explain. The
// `sources` number the table's columns among the user's `columns`, from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_shap(SEXP trees, bool boosted,
                     const std::vector<double>& factors,
                     const std::string& reading, const Rcpp::NumericMatrix& mix,
                     SEXP table, SEXP sources, int columns, bool with_pairs,
                     SEXP run) {
  Context context = as_context(run);
  const Table data = as_table(table);
  const std::vector<TreeView> views = as_trees(trees, 0, factors.size());
  const auto width = static_cast<size_t>(columns);
  Rcpp::NumericVector baseline(mix.ncol());
  Rcpp::NumericMatrix values = new_scores(data.rows, width * mix.ncol());
  Rcpp::NumericMatrix pairs =
      new_scores(data.rows, with_pairs ? width * width * mix.ncol() : 0);
  std::fill(values.begin(), values.end(), 0);
  std::fill(pairs.begin(), pairs.end(), 0);
  add_shap_values(views, factors,
                  {static_cast<size_t>(mix.nrow()), as_leaf_reading(reading),
                   view<double>(mix), boosted},
                  data, view<int32_t>(sources),
                  {width, span_of(baseline), span_of(values), span_of(pairs)},
                  context);
  return Rcpp::List::create(Named("baseline") = baseline,
                            Named("values") = values, Named("pairs") = pairs);
}

// The trees with these numbers, counted from 1, out of a list of models' trees.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_pick_trees(const Rcpp::List& sources,
                           const std::vector<int>& source,
                           const std::vector<int>& number) {
  std::vector<Tree> copies(number.size());
  for (size_t t = 0; t < copies.size(); ++t) {
    copies[t] = copy_of(as_trees(sources[source[t] - 1], number[t] - 1, 1)[0]);
  }
  Context context(1, false, [](double /*done*/) {});
  return to_r_trees(copies, context);
}

// See find_all_leaves().
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix core_leaves(SEXP trees, int count, SEXP table, SEXP run) {
  Context context = as_context(run);
  const Table data = as_table(table);
  const std::vector<TreeView> views = as_trees(trees, 0, count);
  Rcpp::IntegerMatrix leaves(static_cast<int>(data.rows), count);
  find_all_leaves(views, data, integers_of(leaves), context);
  return leaves;
}

// See find_nearest_by_leaves().
// [[Rcpp::export(rng = false)]]
Rcpp::List core_nearest_by_leaves(const Rcpp::IntegerMatrix& leaves, int k,
                                  SEXP run) {
  Context context = as_context(run);
  const Rcpp::IntegerMatrix nearest(k, leaves.nrow());
  const Rcpp::IntegerMatrix shared(k, leaves.nrow());
  find_nearest_by_leaves(view<int32_t>(leaves), leaves.nrow(),
                         integers_of(nearest), integers_of(shared), context);
  return Rcpp::List::create(Named("nearest") = nearest,
                            Named("shared") = shared);
}
