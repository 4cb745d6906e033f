#ifndef COPSE_ENSEMBLE_BOOSTER_H_
#define COPSE_ENSEMBLE_BOOSTER_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/response.h"
#include "data/table.h"
#include "ensemble/bags.h"
#include "loss/loss.h"
#include "tree/gradient_grower.h"

namespace copse {

// Rows, and their raw scores so far, with a column for each output.
struct BoostedRows {
  Table table;
  Response response;
  // They begin as the offsets, or as what earlier rounds gave.
  std::vector<double> scores;

  Scored scored() const { return {response, scores}; }
  Span<double> scores_of(size_t output) {
    return Span<double>(scores).slice(output * table.rows,
                                      (output + 1) * table.rows);
  }
};

// What the members of one round learn from, and whose scores they add to.
struct Round {
  const Loss& loss;
  // Weighted, and laid out as the scores.
  View<Derivative> derivatives;
  const RoundSample& sample;
  BoostedRows& training;
  BoostedRows& validation;

  View<Derivative> derivatives_of(size_t output) const {
    const size_t rows = training.table.rows;
    return derivatives.slice(output * rows, (output + 1) * rows);
  }
};

// What is boosted. In each round it fits a member for each output.
class WeakLearner {
 public:
  virtual ~WeakLearner() = default;
  virtual void add_round(const Round& round, Context& context) = 0;
};

// What a learner other than our trees is to fit, for each drawn row.
struct WorkingResponse {
  std::vector<double> targets;
  std::vector<double> weights;
};

// Each row's own Newton step, weighted by its hessian, or with `least_squares`
// its negative gradient.
WorkingResponse working_response(const Round& round, size_t output,
                                 bool least_squares);

// One boosted model in the making.
class Booster {
 public:
  // Round r learns from bag r. `validation` may have no rows.
  Booster(BoostedRows training, BoostedRows validation,
          std::unique_ptr<Loss> loss, Bags bags);

  // Adds the best constant to the scores, and returns it.
  std::vector<double> start(Context& context);
  void add_round(size_t number, WeakLearner& learner, Context& context);

  // The weighted loss of the validation rows.
  double validation_total(Context& context);
  const BoostedRows& training() const { return training_; }
  const BoostedRows& validation() const { return validation_; }

 private:
  void differentiate(Context& context);
  std::vector<double> constant_steps(Context& context);
  void shift(View<double> steps);
  void draw_sample(size_t number);

  BoostedRows training_;
  BoostedRows validation_;
  std::unique_ptr<Loss> loss_;
  Bags bags_;
  std::vector<Derivative> derivatives_;
  RoundSample sample_;
};

// Boosters that advance in step, as the folds of one model do.
struct Lane {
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
};

struct Course {
  // How many rounds to keep.
  size_t rounds = 0;
  // The mean validation loss after each round that was run, and each lane's
  // validation scores after the best. Empty without validation rows.
  std::vector<double> curve;
  std::vector<std::vector<double>> best_scores;
};

Course run_rounds(std::vector<Lane>& lanes, const Schedule& schedule,
                  Context& context);

// The residuals of some rows, for a loss that steps by them.
std::vector<Residual> residuals_of(const Scored& scored, size_t output,
                                   View<uint32_t> rows);

}  // namespace copse

#endif  // COPSE_ENSEMBLE_BOOSTER_H_
