#include "boost/driver.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "boost/tree_learner.h"

namespace copse {
namespace {

// Diverging scores cannot overflow within this many rounds.
constexpr size_t kRoundsPerCheck = 16;

std::unique_ptr<WeakLearner> make_learner(FoldBooster& fold, TreeConfig& config,
                                          const BoostSettings& settings,
                                          Context& context) {
  if (fold.fit_member) {
    return std::make_unique<CallbackLearner>(fold.fit_member, settings,
                                             config.factors);
  }
  const Table& table = fold.booster.training().table;
  return std::make_unique<TreeLearner>(
      fold.binned ? std::move(*fold.binned)
                  : bin_table(table, config.settings.max_bins, context),
      table.rows, config.settings, settings, fold.trees, context);
}

void prepare_folds(TreeConfig& config, const BoostSettings& settings,
                   Context& context) {
  for (FoldBooster& fold : config.folds) {
    if (settings.first_round + config.history.rounds_run == 0) {
      fold.start = fold.booster.start(context);
    }
    if (!fold.learner) {
      fold.learner = make_learner(fold, config, settings, context);
    }
  }
}

std::vector<std::vector<double>> validation_scores(const TreeConfig& config) {
  std::vector<std::vector<double>> scores;
  for (const FoldBooster& fold : config.folds) {
    scores.push_back(fold.booster.validation().scores);
  }
  return scores;
}

// Whether the last loss on the curve is a new best. It must fall by a share of
// the progress so far, and not of its own level, which one outlier can inflate.
bool has_improved(const BoostHistory& history) {
  const double loss = history.curve.back();
  const double min_fall = 1e-5 * std::abs(history.baseline - loss) +
                          1e-14 * std::abs(history.baseline);
  return history.rounds == 0 ||
         loss < history.curve[history.rounds - 1] - min_fall;
}

}  // namespace

double TreeConfig::validation_weight() const {
  double total = 0;
  for (const FoldBooster& fold : folds) {
    total += fold.booster.validation().response.total_weight();
  }
  return total;
}

void run_rounds(TreeConfig& config, const BoostSettings& settings, size_t until,
                Context& context) {
  BoostHistory& history = config.history;
  std::vector<FoldBooster>& folds = config.folds;
  prepare_folds(config, settings, context);

  // With no validation rows on any shard, shards skip the loss's exchange.
  const double weight = context.total_over_shards(config.validation_weight());
  require_intact(
      history.rounds <= history.rounds_run &&
          (weight == 0 || history.curve.size() == history.rounds_run),
      "its history does not match its rounds");
  std::vector<double> totals(folds.size());
  const auto evaluate = [&](size_t k) {
    Booster& booster = folds[k].booster;
    totals[k] = booster.validation_total(booster.validation().scores, context);
  };
  const auto mean_loss = [&] {
    return std::accumulate(totals.begin(), totals.end(), 0.0) / weight;
  };
  if (history.rounds_run == 0 && weight > 0) {
    for (size_t k = 0; k < folds.size(); ++k) evaluate(k);
    history.baseline = mean_loss();
    history.first_scores = validation_scores(config);
  }

  until = std::min(until, settings.rounds);
  while (history.rounds_run < until && !history.is_finished(settings)) {
    if (history.rounds_run > 0 && settings.is_out_of_time()) break;
    const size_t round = history.rounds_run++;
    const auto advance = [&](size_t k, size_t /*worker*/) {
      folds[k].booster.add_round(settings.first_round + round,
                                 *folds[k].learner, context);
      if (round % kRoundsPerCheck == 0 || round + 1 == until) {
        folds[k].booster.check_for_divergence(context);
      }
      if (weight > 0) evaluate(k);
    };
    context.parallel_for_if(settings.side_by_side, folds.size(), advance);
    context.finish_step();
    context.check();
    if (weight > 0) {
      history.curve.push_back(mean_loss());
      if (!has_improved(history)) continue;
      history.best_scores = validation_scores(config);
    }
    history.rounds = history.rounds_run;
  }
}

}  // namespace copse
