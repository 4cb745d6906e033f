// Bindings that grow trees and predict from them.

#include "data/binned.h"
#include "ensemble/forest.h"
#include "predict/average.h"
#include "r_convert.h"

namespace copse {
namespace {

TreeSettings as_tree_settings(SEXP list) {
  TreeSettings settings;
  settings.criterion = as_criterion(field(list, "criterion"));
  settings.max_depth = count_field(list, "max_depth");
  settings.max_leaves = count_field(list, "max_leaves");
  settings.min_split = count_field(list, "min_split");
  settings.min_leaf = count_field(list, "min_leaf");
  settings.mtry = count_field(list, "mtry");
  settings.random_columns = Rcpp::as<bool>(field(list, "random_columns"));
  settings.random_cuts = Rcpp::as<bool>(field(list, "random_cuts"));
  settings.handicap_levels = Rcpp::as<bool>(field(list, "handicap_levels"));
  settings.prune = Rcpp::as<double>(field(list, "prune"));
  return settings;
}

// From what plan_bags() makes.
Bags as_bags(SEXP plan) {
  const size_t rows = count_field(plan, "rows");
  const size_t count = count_field(plan, "count");
  require_intact(rows <= INT32_MAX && count <= INT32_MAX,
                 "its sampling plan is too large");
  return {RowSampler(rows, view<int32_t>(field(plan, "unit_of_row")),
                     view<int32_t>(field(plan, "stratum_of_unit")),
                     view<int32_t>(field(plan, "sizes")),
                     Rf_asLogical(field(plan, "replace")) == TRUE),
          static_cast<uint32_t>(Rf_asInteger(field(plan, "seed"))), count};
}

Rcpp::RawVector new_mask(size_t members, size_t rows) {
  return Rcpp::no_init(
      static_cast<R_xlen_t>(RowMask::bytes_needed(members, rows)));
}

// NULL gives an empty mask.
RowMask as_mask(SEXP bytes, size_t members, size_t rows) {
  if (Rf_isNull(bytes) != FALSE) return {};
  const auto size = static_cast<size_t>(Rf_xlength(bytes));
  require_intact(
      TYPEOF(bytes) == RAWSXP && size >= RowMask::bytes_needed(members, rows),
      "its bags do not match its trees");
  return {{RAW(bytes), size}, rows};
}

Rcpp::NumericMatrix new_scores(size_t rows, size_t outputs) {
  return Rcpp::no_init(static_cast<int>(rows), static_cast<int>(outputs));
}

}  // namespace
}  // namespace copse

// [[Rcpp::export(rng = false)]]
Rcpp::List core_grow_trees(SEXP table, SEXP response, SEXP settings, SEXP plan,
                           bool mark_out_of_bag, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table columns = as_table(table);
  const Bags bags = as_bags(plan);
  Rcpp::RObject mask;
  if (mark_out_of_bag) mask = new_mask(bags.count, columns.rows);
  std::vector<Tree> trees = grow_forest(
      bin_table(columns, count_field(settings, "max_bins"), context),
      as_response(response, columns.rows), as_tree_settings(settings), bags,
      as_mask(mask, bags.count, columns.rows), context);
  return Rcpp::List::create(Rcpp::Named("trees") = to_r_trees(trees, context),
                            Rcpp::Named("out_of_bag") = mask);
}

// [[Rcpp::export(rng = false)]]
Rcpp::RawVector core_out_of_bag(SEXP plan, SEXP training_rows, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Bags bags = as_bags(plan);
  const View<int32_t> rows = view<int32_t>(training_rows);
  Rcpp::RawVector mask = new_mask(bags.count, rows.size());
  mark_out_of_bag(bags, rows, as_mask(mask, bags.count, rows.size()), context);
  return mask;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_average_trees(SEXP trees, int count, int outputs,
                                       SEXP table, SEXP mask, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table columns = as_table(table);
  Rcpp::NumericMatrix scores = new_scores(columns.rows, outputs);
  const std::vector<TreeView> views = as_trees(trees, 0, count);
  average_trees(views, columns, as_mask(mask, count, columns.rows), outputs,
                span_of(scores), context);
  return scores;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_trace_trees(SEXP trees, int count, SEXP table, SEXP response,
                            SEXP mask, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table columns = as_table(table);
  const Response truth = as_response(response, columns.rows);
  Rcpp::NumericMatrix scores =
      new_scores(columns.rows, std::max<size_t>(truth.classes, 1));
  const std::vector<TreeView> views = as_trees(trees, 0, count);
  const std::vector<double> curve = average_trees_with_curve(
      views, columns, as_mask(mask, count, columns.rows), truth,
      span_of(scores), context);
  return Rcpp::List::create(Rcpp::Named("scores") = scores,
                            Rcpp::Named("curve") = curve);
}

// Tree `number`, counted from 1, in the format of a whole model's trees.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_one_tree(SEXP trees, int number) {
  using namespace copse;
  std::vector<Tree> copy(1);
  for_each_array([](const char* /*name*/, auto& to,
                    const auto& from) { to.assign(from.begin(), from.end()); },
                 copy[0], as_trees(trees, number - 1, 1)[0]);
  Context context(1, [](double /*done*/) {});
  return to_r_trees(copy, context);
}
