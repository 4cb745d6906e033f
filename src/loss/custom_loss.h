#ifndef COPSE_LOSS_CUSTOM_LOSS_H_
#define COPSE_LOSS_CUSTOM_LOSS_H_

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "loss/loss.h"

namespace copse {

// The user's own loss, of which only the derivatives are known.
class CustomLoss : public Loss {
 public:
  // Returns the gradients and then the hessians, given the scores of the
  // training rows or, if `held_out`, of the validation rows.
  using Function =
      std::function<std::vector<double>(View<double> scores, bool held_out)>;

  CustomLoss(Function function, double max_step)
      : function_(std::move(function)), max_step_(max_step) {}

  void prepare(const ScoredRows& scored, Context& /*context*/) override {
    training_ = call(scored, false);
  }

  void differentiate(const ScoredRows& /*scored*/, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    std::copy_n(&training_[from], to - from, &derivatives[from]);
  }

  // Only the derivatives are known, so the change in the loss is integrated
  // from round to round, by the trapezoidal rule with its end correction.
  void prepare_total(const ScoredRows& scored) override {
    const std::vector<Derivative> now = call(scored, true);
    changes_.resize(now.size());
    for (size_t row = 0; row < last_.size(); ++row) {
      const double step = scored.score(row) - last_scores_[row];
      changes_[row] +=
          step * ((last_[row].gradient + now[row].gradient) / 2 +
                  (last_[row].hessian - now[row].hessian) * step / 12);
    }
    last_ = now;
    last_scores_.assign(scored.scores.begin(), scored.scores.end());
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    return scored.weighted_sum(changes_, from, to);
  }

  double max_step() const override { return max_step_; }

 private:
  std::vector<Derivative> call(const ScoredRows& scored, bool held_out) const {
    const std::vector<double> values = function_(scored.scores, held_out);
    std::vector<Derivative> derivatives(scored.rows());
    for (size_t row = 0; row < scored.rows(); ++row) {
      derivatives[row] = {values[row], values[scored.rows() + row]};
    }
    return derivatives;
  }

  Function function_;
  double max_step_;
  std::vector<Derivative> training_;
  // For each validation row: its last derivatives and score, and the change in
  // its loss since the first round.
  std::vector<Derivative> last_;
  std::vector<double> last_scores_;
  std::vector<double> changes_;
};

}  // namespace copse

#endif  // COPSE_LOSS_CUSTOM_LOSS_H_
