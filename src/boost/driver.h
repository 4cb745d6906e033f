#ifndef COPSE_BOOST_DRIVER_H_
#define COPSE_BOOST_DRIVER_H_

#include <chrono>
#include <cstddef>
#include <memory>
#include <vector>

#include "base/context.h"
#include "boost/booster.h"

namespace copse {

// Boosters that advance in step, as the folds of one model do.
struct FoldBooster {
  Booster booster;
  std::unique_ptr<WeakLearner> learner;
};

struct Schedule {
  size_t first_round = 0;
  size_t rounds = 0;
  // Stop after this many rounds with no new least validation loss.
  size_t patience = 0;
  // Whether the lanes may run on other threads, as they may not if they call R.
  bool side_by_side = false;
  // Stop once this long has passed since it was made.
  double seconds = 0;
  std::chrono::steady_clock::time_point made = std::chrono::steady_clock::now();

  bool is_over() const {
    return std::chrono::steady_clock::now() - made >
           std::chrono::duration<double>(seconds);
  }
};

struct BoostHistory {
  // How many rounds to keep, of those run.
  size_t rounds = 0;
  size_t rounds_run = 0;
  // The mean validation loss after each round that was run, and each lane's
  // validation scores after the best. Empty without validation rows.
  std::vector<double> curve;
  std::vector<std::vector<double>> best_scores;
  // The same before the first round.
  double baseline = 0;
  std::vector<std::vector<double>> first_scores;
};

double validation_weight(const std::vector<FoldBooster>& folds);

// Takes up a course where it has got to.
void run_rounds(std::vector<FoldBooster>& folds, const Schedule& schedule,
                BoostHistory& history, Context& context);

}  // namespace copse

#endif  // COPSE_BOOST_DRIVER_H_
