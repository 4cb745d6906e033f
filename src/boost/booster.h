#ifndef COPSE_BOOST_BOOSTER_H_
#define COPSE_BOOST_BOOSTER_H_

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/tree_grower.h"
#include "data/bag_plan.h"
#include "data/response.h"
#include "data/table.h"
#include "loss/loss.h"

namespace copse {

// Rows, and their raw scores so far, with a column for each output.
struct BoostedRows {
  Table table;
  Response response;
  // They begin as the offsets, or as what earlier rounds gave.
  std::vector<double> scores;

  ScoredRows scored() const { return {response, scores}; }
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

// The multiple of a learner's `predictions` for the training rows that one
// Newton step finds best.
double line_search(const Round& round, size_t output, View<double> predictions);

class Diverged : public std::runtime_error {
 public:
  Diverged() : std::runtime_error("the scores grow without bound") {}
};

// One boosted model in the making.
class Booster {
 public:
  // Round r learns from bag r. `validation` may have no rows.
  Booster(BoostedRows training, BoostedRows validation,
          std::unique_ptr<Loss> loss, BagPlan bags);

  // Adds the best constant to the scores, and returns it.
  std::vector<double> start(Context& context);
  void add_round(size_t number, WeakLearner& learner, Context& context);

  // Throws if the scores have left the scale of the data far behind.
  void check_for_divergence(Context& context) const;

  // The weighted loss of the validation rows, if they had these scores.
  double validation_total(View<double> scores, Context& context);
  size_t outputs() const { return loss_->outputs(); }
  const BoostedRows& training() const { return training_; }
  const BoostedRows& validation() const { return validation_; }

 private:
  void differentiate(Context& context);
  std::vector<double> best_constant(Context& context) const;
  std::vector<double> constant_steps(Context& context);
  void shift(View<double> steps);
  void draw_sample(size_t number);

  BoostedRows training_;
  BoostedRows validation_;
  std::unique_ptr<Loss> loss_;
  BagPlan bags_;
  std::vector<Derivative> derivatives_;
  RoundSample sample_;
  double score_limit_;
};

// The residuals of some rows, for a loss that steps by them.
std::vector<WeightedValue> residuals_of(const ScoredRows& scored, size_t output,
                                        View<uint32_t> rows);

}  // namespace copse

#endif  // COPSE_BOOST_BOOSTER_H_
