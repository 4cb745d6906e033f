#ifndef COPSE_BOOST_BOOSTER_H_
#define COPSE_BOOST_BOOSTER_H_

#include <memory>
#include <stdexcept>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/round.h"
#include "data/sampling.h"
#include "loss/loss.h"

namespace copse {

class Diverged : public std::runtime_error {
 public:
  Diverged() : std::runtime_error("the scores grow without bound") {}
};

// The scores and gradients of one boosted model, from round to round.
class Booster {
 public:
  // Round r learns from bag r. `validation` may have no rows.
  Booster(BoostedRows training, BoostedRows validation,
          std::unique_ptr<Loss> loss, BagPlan bags);

  // Adds the best constant to the scores, and returns it.
  std::vector<double> start(Context& context);
  void add_round(size_t number, const StepSettings& step, WeakLearner& learner,
                 Context& context);

  // Frees what only further rounds would need.
  void finish();

  // Throws Diverged if the scores are far beyond the scale of the data.
  void check_for_divergence(Context& context) const;

  // The weighted loss of the validation rows, if they had these scores.
  double validation_total(View<double> scores, Context& context);
  bool samples_rows() const { return !bags_.rows.takes_all(); }
  size_t outputs() const { return loss_->outputs(); }
  const BoostedRows& training() const { return training_; }
  const BoostedRows& validation() const { return validation_; }

 private:
  void differentiate(size_t from, size_t to);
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

}  // namespace copse

#endif  // COPSE_BOOST_BOOSTER_H_
