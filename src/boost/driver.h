#ifndef COPSE_BOOST_DRIVER_H_
#define COPSE_BOOST_DRIVER_H_

#include <memory>
#include <optional>
#include <vector>

#include "base/context.h"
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

  bool is_finished(const BoostSettings& settings) const {
    return rounds_run >= settings.rounds ||
           rounds_run - rounds >= settings.patience;
  }
};

// The booster of one fold, and what it has fitted.
struct FoldBooster {
  Booster booster;
  // Trees are boosted unless this is set.
  CallbackLearner::Fit fit_member = {};
  // A shard's rows are binned beforehand. Otherwise the driver bins them.
  std::optional<BinnedTable> binned = {};
  std::unique_ptr<WeakLearner> learner = {};
  // The constant scores that it began with, unless it continues a model.
  std::vector<double> start = {};
  // Round by round, and within a round by output.
  std::vector<Tree> trees = {};
};

// One way to grow the trees, and the folds that are boosted with it. Its
// learners point into it, so it must not move while they exist.
struct TreeConfig {
  BoostedTreeSettings settings;
  std::vector<FoldBooster> folds;
  BoostHistory history;
  // For a callback's members: their multipliers, by round, fold and output.
  std::vector<double> factors;
  // Its weight in the blend of several.
  double weight = 1;

  double validation_weight() const;
};

// Boosts all the folds in step, on local or sharded rows, continuing the
// history. Stops after round `until`, or sooner if finished or out of time.
void run_rounds(TreeConfig& config, const BoostSettings& settings, size_t until,
                Context& context);

}  // namespace copse

#endif  // COPSE_BOOST_DRIVER_H_
