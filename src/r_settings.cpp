#include "r_settings.h"

#include <string>
#include <utility>

#include "r_loss.h"

namespace copse {
namespace {

// From what new_sampler() makes.
Sampler as_sampler(SEXP sampler) {
  const size_t size = count_field(sampler, "size");
  require_intact(size <= INT32_MAX, "its sampling plan is too large");
  return {size, view<int32_t>(field(sampler, "unit_of_row")),
          view<int32_t>(field(sampler, "stratum_of_unit")),
          view<int32_t>(field(sampler, "sizes")),
          Rf_asLogical(field(sampler, "replace")) == TRUE};
}

// From list(table, response, scores), or NULL for no rows.
BoostedRows as_boosted_rows(SEXP rows) {
  if (Rf_isNull(rows) != FALSE) return {};
  Table table = as_table(field(rows, "table"));
  const Response response = as_response(field(rows, "response"), table.rows);
  return {std::move(table), response,
          Rcpp::as<std::vector<double>>(field(rows, "scores"))};
}

}  // namespace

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
  settings.draws_responses = Rcpp::as<bool>(field(list, "draws_responses"));
  settings.prune = Rcpp::as<double>(field(list, "prune"));
  return settings;
}

BagPlan as_bag_plan(SEXP plan) {
  return {as_sampler(field(plan, "rows")), as_sampler(field(plan, "columns")),
          static_cast<uint32_t>(Rf_asInteger(field(plan, "seed"))),
          count_field(plan, "count"), count_field(plan, "first")};
}

BoostedTreeSettings as_boosted_tree_settings(SEXP list) {
  BoostedTreeSettings settings;
  settings.max_depth = count_field(list, "max_depth");
  settings.max_leaves = count_field(list, "max_leaves");
  settings.min_split = count_field(list, "min_split");
  settings.min_leaf = count_field(list, "min_leaf");
  settings.max_bins = count_field(list, "max_bins");
  settings.mtry = count_field(list, "mtry");
  settings.random_cuts = Rcpp::as<bool>(field(list, "random_cuts"));
  settings.handicap_levels = Rcpp::as<bool>(field(list, "handicap_levels"));
  settings.l1 = Rcpp::as<double>(field(list, "l1"));
  settings.l2 = Rcpp::as<double>(field(list, "l2"));
  settings.min_gain = Rcpp::as<double>(field(list, "min_gain"));
  const View<int32_t> directions = view<int32_t>(field(list, "directions"));
  settings.monotone.assign(directions.begin(), directions.end());
  SEXP groups = field(list, "column_groups");
  settings.limits_interactions = Rf_isNull(groups) == FALSE;
  for (R_xlen_t i = 0; i < Rf_xlength(groups); ++i) {
    const View<int32_t> group = view<int32_t>(VECTOR_ELT(groups, i));
    settings.interactions.emplace_back(group.begin(), group.end());
  }
  return settings;
}

Booster as_booster(SEXP fold, SEXP loss) {
  BoostedRows training = as_boosted_rows(field(fold, "training"));
  auto chosen =
      as_loss(loss, training.response.classes, field(fold, "own_loss"));
  BagPlan bags = as_bag_plan(field(fold, "plan"));
  if (Rf_isNull(field(fold, "shard")) == FALSE) {
    bags.shard = count_field(fold, "shard");
  }
  return {std::move(training), as_boosted_rows(field(fold, "validation")),
          std::move(chosen), std::move(bags)};
}

LeafReading as_leaf_reading(const std::string& name) {
  if (name == "vote") return LeafReading::kVote;
  return name == "log_share" ? LeafReading::kLogShare : LeafReading::kAsIs;
}

}  // namespace copse
