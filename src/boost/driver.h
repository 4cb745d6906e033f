#ifndef COPSE_BOOST_DRIVER_H_
#define COPSE_BOOST_DRIVER_H_

#include <memory>
#include <optional>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/boosted_table.h"
#include "boost/booster.h"
#include "boost/callback_learner.h"
#include "boost/settings.h"
#include "data/binned.h"
#include "tree/tree.h"

namespace copse {

// The rounds run so far, which is all that early stopping needs to go on.
struct BoostHistory {
  size_t rounds_run = 0;
  // How many to keep: those up to the best, or all without validation rows.
  size_t rounds = 0;
  // The mean validation loss before the first round, and after each round.
  double baseline = 0;
  std::vector<double> curve;
  // Each fold's validation scores before the first round, and after the best.
  std::vector<std::vector<double>> first_scores;
  std::vector<std::vector<double>> best_scores;
};

// The booster of one fold, and what it has fitted.
struct FoldBooster {
  // The validation rows after a round: their total loss, and their scores.
  struct Outcome {
    double total;
    std::vector<double> scores;
  };

  Booster booster;
  // Trees are boosted unless this is set.
  CallbackLearner::Fit fit_member = {};
  // A shard's rows are binned beforehand. Otherwise the driver bins them.
  std::optional<BinnedTable> binned = {};
  std::shared_ptr<const BoostedTable> table = {};
  std::unique_ptr<WeakLearner> learner = {};
  // The constant scores that it began with, unless it continues a model.
  std::vector<double> start = {};
  // Round by round, and within a round by output.
  std::vector<Tree> trees = {};
  size_t rounds_run = 0;
  // Of the rounds that it is ahead of its config's history.
  std::vector<Outcome> outcomes = {};
};

// One way to grow the trees, and the folds that are boosted with it. Its
// learners point into it, so it must not move while they exist.
struct TreeConfig {
  StepSettings step;
  StoppingRule stopping;
  BoostedTreeSettings settings;
  std::vector<FoldBooster> folds;
  // Whether the last fold only refits on all rows, once the rounds are chosen.
  bool refits_last = false;
  // Of all the folds' validation rows, on all shards.
  double held_out_weight = 0;
  BoostHistory history;
  // For a callback's members: their multipliers, by round, fold and output.
  std::vector<double> factors;
  // Its weight in the blend of several, and whether it has fallen out of it.
  double weight = 1;
  bool dropped = false;

  size_t folds_in_step() const { return folds.size() - (refits_last ? 1 : 0); }
  bool is_finished(const BoostSettings& boosting) const {
    return dropped || history.rounds_run >= boosting.rounds ||
           history.rounds_run - history.rounds >= stopping.patience;
  }
};

// Boosts every fold of every config, on local or sharded rows, continuing their
// histories. A config's folds stop together: after round `until`, or sooner if
// it is finished or out of time.
void run_rounds(Span<TreeConfig> configs, const BoostSettings& settings,
                size_t until, Context& context);

// Boosts the folds that refit, in the configs that have weight.
void run_refits(Span<TreeConfig> configs, const BoostSettings& settings,
                Context& context);

}  // namespace copse

#endif  // COPSE_BOOST_DRIVER_H_
