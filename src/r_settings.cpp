#include "r_settings.h"

#include <utility>

#include "loss/custom_loss.h"

namespace copse {
namespace {

// From list(size, unit_of_row, stratum_of_unit, sizes, replace).
Sampler as_sampler(SEXP sampler) {
  const size_t size = count_field(sampler, "size");
  require_intact(size <= INT32_MAX, "its sampling plan is too large");
  return {size, view<int32_t>(field(sampler, "unit_of_row")),
          view<int32_t>(field(sampler, "stratum_of_unit")),
          view<int32_t>(field(sampler, "sizes")),
          flag_field(sampler, "replace")};
}

// From list(table, response, scores), or NULL for no rows.
BoostedRows as_boosted_rows(SEXP rows) {
  if (Rf_isNull(rows) != FALSE) return {};
  Table table = as_table(field(rows, "table"));
  const Response response = as_response(field(rows, "response"), table.rows);
  return {std::move(table), response,
          Rcpp::as<std::vector<double>>(field(rows, "scores"))};
}

void read_growth_settings(SEXP list, GrowthSettings& settings) {
  settings.max_depth = count_field(list, "max_depth");
  settings.max_leaves = count_field(list, "max_leaves");
  settings.min_split = count_field(list, "min_split");
  settings.min_leaf = count_field(list, "min_leaf");
  settings.max_bins = count_field(list, "max_bins");
  settings.mtry = count_field(list, "mtry");
  settings.random_cuts = flag_field(list, "random_cuts");
  settings.handicap_levels = flag_field(list, "handicap_levels");
}

// Its `column_groups` are the interaction constraints, counted from 0.
BoostedTreeSettings as_boosted_tree_settings(SEXP list) {
  BoostedTreeSettings settings;
  read_growth_settings(list, settings);
  settings.l1 = real_field(list, "l1");
  settings.l2 = real_field(list, "l2");
  settings.min_gain = real_field(list, "min_gain");
  settings.gradient_share = real_field(list, "gradient_share");
  settings.random_rounds = count_field(list, "random_rounds");
  settings.large_factors = flag_field(list, "large_factors");
  settings.vector_leaves = flag_field(list, "vector_leaves");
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

// From list(training, validation, plan, shard, own_loss, fit_member). With an
// `own_loss`, the named loss only limits the steps.
FoldBooster as_fold(SEXP fold, SEXP loss) {
  BoostedRows training = as_boosted_rows(field(fold, "training"));
  std::unique_ptr<Loss> chosen = as_loss(loss, training.response);
  if (has_field(fold, "own_loss")) {
    const auto call = [own = field(fold, "own_loss")](View<double> scores,
                                                      bool held_out) {
      return Rcpp::as<std::vector<double>>(call_r(own, to_r(scores), held_out));
    };
    chosen = std::make_unique<CustomLoss>(call, chosen->max_step());
  }
  BagPlan bags = as_bag_plan(field(fold, "plan"));
  if (has_field(fold, "shard")) bags.shard = count_field(fold, "shard");
  FoldBooster made{{std::move(training),
                    as_boosted_rows(field(fold, "validation")),
                    std::move(chosen), std::move(bags)}};
  if (has_field(fold, "fit_member")) {
    made.fit_member = [fit = field(fold, "fit_member")](
                          const RoundSample& sample,
                          const WorkingResponse& working) {
      const std::vector<int> has_column(sample.has_column.begin(),
                                        sample.has_column.end());
      return Rcpp::as<std::vector<double>>(call_r(fit, sample.drawn_rows,
                                                  has_column, working.targets,
                                                  working.weights));
    };
  }
  return made;
}

}  // namespace

Criterion as_criterion(SEXP name) {
  const std::string text = text_of(name);
  if (text == "gini") return Criterion::kGini;
  if (text == "entropy") return Criterion::kEntropy;
  if (text == "gain_ratio") return Criterion::kGainRatio;
  if (text == "log_rank") return Criterion::kLogRank;
  if (text == "fast_log_rank") return Criterion::kFastLogRank;
  require_intact(text == "squared_error", "its criterion is unknown");
  return Criterion::kSquaredError;
}

LeafReading as_leaf_reading(const std::string& name) {
  if (name == "vote") return LeafReading::kVote;
  return name == "log_share" ? LeafReading::kLogShare : LeafReading::kAsIs;
}

CartSettings as_cart_settings(SEXP list) {
  CartSettings settings;
  read_growth_settings(list, settings);
  settings.criterion = as_criterion(field(list, "criterion"));
  settings.random_columns = flag_field(list, "random_columns");
  settings.draws_responses = flag_field(list, "draws_responses");
  settings.prune = real_field(list, "prune");
  return settings;
}

BagPlan as_bag_plan(SEXP plan) {
  return {as_sampler(field(plan, "rows")),
          as_sampler(field(plan, "columns")),
          static_cast<uint32_t>(Rf_asInteger(field(plan, "seed"))),
          count_field(plan, "count"),
          count_field(plan, "first"),
          view<double>(field(plan, "chances"))};
}

std::unique_ptr<Loss> as_loss(SEXP loss, const Response& response) {
  const View<double> quantiles = view<double>(field(loss, "quantiles"));
  return make_loss({text_of(field(loss, "name")),
                    Rf_asReal(field(loss, "power")),
                    {quantiles.begin(), quantiles.end()}},
                   response, uses_avx2());
}

AdaBoostSettings as_adaboost_settings(SEXP job) {
  const std::string name = text_of(field(job, "algorithm"));
  Algorithm algorithm = Algorithm::kSamme;
  if (name == "m1") algorithm = Algorithm::kM1;
  if (name == "real") algorithm = Algorithm::kReal;
  if (name == "r2") algorithm = Algorithm::kR2;
  return {algorithm, real_field(job, "learning_rate"),
          count_field(job, "rounds"), flag_field(job, "stop_weak")};
}

BoostSettings as_boost_settings(SEXP job) {
  return {count_field(job, "rounds")};
}

std::vector<TreeConfig> as_tree_configs(SEXP job) {
  std::vector<TreeConfig> configs;
  for (SEXP list : Rcpp::List(field(job, "configs"))) {
    TreeConfig& config = configs.emplace_back();
    SEXP settings = field(list, "settings");
    config.step = {real_field(settings, "learning_rate"),
                   flag_field(job, "least_squares")};
    config.stopping = {count_field(settings, "patience"),
                       real_field(settings, "tolerance"),
                       real_field(settings, "least_total")};
    config.settings = as_boosted_tree_settings(settings);
    for (SEXP fold : Rcpp::List(field(list, "folds"))) {
      config.folds.push_back(as_fold(fold, field(job, "loss")));
    }
  }
  return configs;
}

}  // namespace copse
