#include "boost/driver.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "boost/tree_learner.h"

namespace copse {
namespace {

// Diverging scores cannot overflow within this many rounds.
constexpr size_t kRoundsPerCheck = 16;

// One fold of one config, which is to run until after a round.
struct FoldTask {
  TreeConfig* config;
  FoldBooster* fold;
  size_t until;
  // The last round before the caller sees the result.
  size_t last;

  bool is_done() const { return fold->rounds_run >= until; }
};

BinnedTable bin_rows(FoldBooster& fold, const BoostedTreeSettings& settings,
                     Context& context) {
  if (fold.binned) return std::move(*fold.binned);
  BinnedTable binned =
      bin_table(fold.booster.training().table, settings.max_bins, context);
  for (BinnedColumn& column : binned) {
    // An empty column does not vary, and so is never searched.
    if (column.is_factor() && !column.fits_bytes() && !settings.large_factors) {
      column = {};
    }
  }
  return binned;
}

// Bins fold k, once for all the configs that have the same bins.
void bin_fold(Span<TreeConfig> configs, size_t k, Context& context) {
  for (TreeConfig& config : configs) {
    FoldBooster& fold = config.folds[k];
    if (fold.table || fold.fit_member || config.weight == 0) continue;
    const bool samples =
        std::any_of(configs.begin(), configs.end(), [&](const TreeConfig& one) {
          return one.settings.bins_as(config.settings) &&
                 (one.settings.gradient_share < 1 ||
                  one.folds[k].booster.samples_rows());
        });
    const auto table = std::make_shared<BoostedTable>(
        bin_rows(fold, config.settings, context),
        fold.booster.training().table.rows, fold.booster.validation().table,
        samples, context);
    for (TreeConfig& one : configs) {
      if (one.settings.bins_as(config.settings)) one.folds[k].table = table;
    }
  }
}

// Makes a fold's learner and, for a new model, its start.
void prepare_fold(TreeConfig& config, FoldBooster& fold,
                  const BoostSettings& settings, Context& context) {
  if (fold.fit_member) {
    fold.learner =
        std::make_unique<CallbackLearner>(fold.fit_member, config.factors);
  } else {
    fold.learner = std::make_unique<TreeLearner>(*fold.table, config.settings,
                                                 fold.trees, context.threads());
  }
  if (settings.first_round + fold.rounds_run == 0) {
    fold.start = fold.booster.start(context);
  }
}

void prepare_config(TreeConfig& config, const BoostSettings& settings,
                    Context& context) {
  BoostHistory& history = config.history;
  // With no validation rows on any shard, shards skip the loss's exchange.
  config.held_out_weight = 0;
  for (const FoldBooster& fold : config.folds) {
    config.held_out_weight += fold.booster.validation().response.total_weight();
  }
  config.held_out_weight = context.total_over_shards(config.held_out_weight);
  const bool validates = config.held_out_weight > 0;
  require_intact(history.rounds <= history.rounds_run &&
                     (!validates || history.curve.size() == history.rounds_run),
                 "its history does not match its rounds");
  double total = 0;
  for (size_t k = 0; k < config.folds_in_step(); ++k) {
    FoldBooster& fold = config.folds[k];
    fold.rounds_run = history.rounds_run;
    prepare_fold(config, fold, settings, context);
    if (history.rounds_run > 0 || !validates) continue;
    history.first_scores.push_back(fold.booster.validation().scores);
    total +=
        fold.booster.validation_total(history.first_scores.back(), context);
    history.baseline = total / config.held_out_weight;
  }
}

void add_round(const FoldTask& task, const BoostSettings& settings,
               Context& context) {
  FoldBooster& fold = *task.fold;
  Booster& booster = fold.booster;
  const size_t round = fold.rounds_run++;
  booster.add_round(settings.first_round + round, task.config->step,
                    *fold.learner, context);
  if (round % kRoundsPerCheck == 0 || round + 1 == task.last) {
    booster.check_for_divergence(context);
  }
  const std::vector<double>& scores = booster.validation().scores;
  const bool validates = task.config->held_out_weight > 0;
  fold.outcomes.push_back(
      {validates ? booster.validation_total(scores, context) : 0, scores});
  context.check();
}

// How many threads one fold's rounds can keep busy.
size_t useful_threads(const FoldBooster& fold, const Context& context) {
  constexpr size_t kScoresPerThread = 8192;
  return std::clamp<size_t>(
      fold.booster.training().scores.size() / kScoresPerThread, 1,
      context.idle_threads() + 1);
}

// Threads take whole folds while there are enough of those. The last few folds
// then take turns with all the threads.
void run_tasks(std::vector<FoldTask> tasks, const BoostSettings& settings,
               Context& context) {
  const size_t enough = useful_threads(*tasks[0].fold, context);
  std::atomic<size_t> left{tasks.size()};
  if (settings.side_by_side && tasks.size() > 1) {
    context.parallel_for(tasks.size(), [&](size_t i, size_t /*worker*/) {
      while (!tasks[i].is_done() && left >= enough) {
        add_round(tasks[i], settings, context);
      }
      left -= tasks[i].is_done() ? 1 : 0;
    });
  }
  for (const FoldTask& task : tasks) {
    while (!task.is_done()) add_round(task, settings, context);
  }
}

// Whether the last loss on the curve is a new best. It must fall by a share of
// the progress so far, and not only of its own level, which one outlier can
// inflate.
bool has_improved(const TreeConfig& config) {
  const BoostHistory& history = config.history;
  const double loss = history.curve.back();
  const double progress = std::abs(history.baseline - loss);
  const double min_fall =
      config.stopping.tolerance * std::min(progress, std::abs(loss)) +
      config.stopping.least_total / config.held_out_weight + 1e-5 * progress +
      1e-14 * std::abs(history.baseline);
  return history.rounds == 0 ||
         loss < history.curve[history.rounds - 1] - min_fall;
}

// Moves the folds' outcomes into the history.
void record_outcomes(TreeConfig& config, Context& context) {
  BoostHistory& history = config.history;
  const Span<FoldBooster> folds(config.folds.data(), config.folds_in_step());
  for (size_t i = 0; i < folds[0].outcomes.size(); ++i) {
    ++history.rounds_run;
    context.finish_step();
    if (config.held_out_weight > 0) {
      double total = 0;
      for (const FoldBooster& fold : folds) {
        total += fold.outcomes[i].total;
      }
      history.curve.push_back(total / config.held_out_weight);
      if (!has_improved(config)) continue;
      history.best_scores.clear();
      for (FoldBooster& fold : folds) {
        history.best_scores.push_back(std::move(fold.outcomes[i].scores));
      }
    }
    history.rounds = history.rounds_run;
  }
  for (FoldBooster& fold : folds) fold.outcomes.clear();
}

// How many rounds the folds may run before they next wait for each other. More
// keep each one's rows in the cache for longer, but keep more of its scores.
size_t rounds_at_once(View<TreeConfig> configs, const BoostSettings& settings) {
  constexpr size_t kMostRounds = 16;
  constexpr size_t kMostKeptScores = size_t{1} << 19;
  const size_t tasks = configs.size() * configs[0].folds_in_step();
  if (!settings.side_by_side || tasks == 1 || settings.has_time_limit()) {
    return 1;
  }
  const size_t scores =
      tasks * configs[0].folds[0].booster.validation().scores.size();
  return std::clamp<size_t>(kMostKeptScores / (scores + 1), 1, kMostRounds);
}

}  // namespace

void run_rounds(Span<TreeConfig> configs, const BoostSettings& settings,
                size_t until, Context& context) {
  const size_t folds = configs[0].folds_in_step();
  if (!configs[0].folds[0].table && !configs[0].folds[0].learner) {
    context.parallel_for_if(
        folds >= 2 * context.threads(), folds,
        [&](size_t k, size_t /*worker*/) { bin_fold(configs, k, context); });
    for (TreeConfig& config : configs) {
      prepare_config(config, settings, context);
    }
  }

  until = std::min(until, settings.rounds);
  const size_t at_once = rounds_at_once(configs, settings);
  while (configs[0].history.rounds_run == 0 || !settings.is_out_of_time()) {
    std::vector<FoldTask> tasks;
    for (TreeConfig& config : configs) {
      const BoostHistory& history = config.history;
      if (history.rounds_run >= until || config.is_finished(settings)) continue;
      const size_t rounds = std::min(
          {at_once, until - history.rounds_run,
           config.stopping.patience - (history.rounds_run - history.rounds)});
      for (size_t k = 0; k < folds; ++k) {
        tasks.push_back(
            {&config, &config.folds[k], history.rounds_run + rounds, until});
      }
    }
    if (tasks.empty()) return;
    run_tasks(std::move(tasks), settings, context);
    for (TreeConfig& config : configs) {
      record_outcomes(config, context);
    }
  }
}

void run_refits(Span<TreeConfig> configs, const BoostSettings& settings,
                Context& context) {
  if (!configs[0].refits_last) return;
  bin_fold(configs, configs[0].folds.size() - 1, context);
  std::vector<FoldTask> tasks;
  for (TreeConfig& config : configs) {
    if (config.weight == 0) continue;
    prepare_fold(config, config.folds.back(), settings, context);
    tasks.push_back({&config, &config.folds.back(), config.history.rounds,
                     config.history.rounds});
  }
  run_tasks(std::move(tasks), settings, context);
}

}  // namespace copse
