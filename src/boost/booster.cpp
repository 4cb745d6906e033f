#include "boost/booster.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/find_root.h"

namespace copse {
namespace {

constexpr size_t kBlockRows = 2048;

}  // namespace

Booster::Booster(BoostedRows training, BoostedRows validation,
                 std::unique_ptr<Loss> loss, BagPlan bags)
    : training_(std::move(training)),
      validation_(std::move(validation)),
      loss_(std::move(loss)),
      bags_(std::move(bags)),
      score_limit_(1e6 * (1 + max_abs(training_.response.values) +
                          max_abs(training_.scores))) {}

void Booster::check_for_divergence(Context& context) const {
  // A loss that limits its steps cannot diverge.
  if (std::isfinite(loss_->max_step())) return;
  const double limit = context.total_over_shards(score_limit_);
  for (const double score : training_.scores) {
    if (!(std::abs(score) <= limit)) throw Diverged();
  }
}

void Booster::differentiate(size_t from, size_t to) {
  const ScoredRows scored = training_.scored();
  loss_->differentiate(scored, from, to, derivatives_);
  if (scored.response.weights.empty()) return;
  for (size_t k = 0; k < loss_->outputs(); ++k) {
    for (size_t row = from; row < to; ++row) {
      Derivative& derivative = derivatives_[k * scored.rows() + row];
      derivative = Derivative::of(derivative.lanes() * scored.weight(row));
    }
  }
}

// The best constant depends only on the class weights or the mean, so shards
// need exchange no more than those.
std::vector<double> Booster::best_constant(Context& context) const {
  if (!context.is_sharded()) return loss_->best_constant(training_.response);
  std::vector<double> values;
  std::vector<double> weights;
  return loss_->best_constant(
      summarize_over_shards(training_.response, values, weights, context));
}

// For each output, the step that a leaf with every row would take.
std::vector<double> Booster::constant_steps(Context& context) {
  const size_t rows = training_.table.rows;
  derivatives_.resize(training_.scores.size());
  loss_->prepare(training_.scored(), context);
  context.for_blocks(rows, kBlockRows,
                     [&](size_t from, size_t to) { differentiate(from, to); });
  std::vector<uint32_t> all(loss_->steps_by_residuals() ? rows : 0);
  std::iota(all.begin(), all.end(), 0);
  std::vector<double> steps;
  for (size_t k = 0; k < loss_->outputs(); ++k) {
    if (loss_->steps_by_residuals()) {
      std::vector<WeightedValue> residuals =
          residuals_of(training_.scored(), k, all);
      steps.push_back(loss_->step_from_residuals(k, residuals));
    } else {
      Derivative sum;
      for (size_t row = 0; row < rows; ++row) {
        sum += derivatives_[k * rows + row];
      }
      sum = {context.total_over_shards(sum.gradient),
             context.total_over_shards(sum.hessian)};
      steps.push_back(loss_->step(sum, 0));
    }
  }
  return steps;
}

void Booster::shift(View<double> steps) {
  for (BoostedRows* rows : {&training_, &validation_}) {
    for (size_t k = 0; k < steps.size(); ++k) {
      for (double& score : rows->scores_of(k)) score += steps[k];
    }
  }
}

std::vector<double> Booster::start(Context& context) {
  const bool has_offset =
      context.total_over_shards(max_abs(training_.scores)) > 0;
  std::vector<double> constant;
  if (!has_offset) constant = best_constant(context);
  if (constant.empty() && loss_->steps_by_residuals()) {
    constant = constant_steps(context);
  }
  if (!constant.empty()) {
    shift(constant);
    return constant;
  }

  // The scores are rebuilt each time, so that they round as predictions will.
  const std::vector<double> offsets = training_.scores;
  const auto step_at = [&](double point) {
    for (size_t row = 0; row < offsets.size(); ++row) {
      training_.scores[row] = offsets[row] + point;
    }
    return constant_steps(context)[0];
  };
  constant = {find_root(step_at, 2 * context.total_over_shards(score_limit_))};
  training_.scores = offsets;
  shift(constant);
  return constant;
}

void Booster::draw_sample(size_t number) {
  sample_.seed = Random(~bags_.seed, number).next();
  const bool unchanged = !sample_.drawn_rows.empty() && bags_.takes_all();
  if (unchanged) return;
  BagPlan::Counts counts;
  bags_.draw(number, counts);
  sample_.has_column.assign(counts.columns.begin(), counts.columns.end());
  const size_t rows = counts.rows.size();
  sample_.drawn_rows.resize(rows);
  if (!samples_rows()) {
    std::iota(sample_.drawn_rows.begin(), sample_.drawn_rows.end(), 0);
    return;
  }
  sample_.other_rows.resize(rows);
  size_t drawn = 0;
  for (uint32_t row = 0; row < rows; ++row) {
    // Writing to both lists is cheaper than a mispredicted branch.
    sample_.drawn_rows[drawn] = sample_.other_rows[row - drawn] = row;
    drawn += counts.rows[row] > 0 ? 1 : 0;
  }
  sample_.drawn_rows.resize(drawn);
  sample_.other_rows.resize(rows - drawn);
}

void Booster::finish() {
  training_.scores = std::vector<double>();
  derivatives_ = std::vector<Derivative>();
  sample_ = RoundSample();
}

void Booster::add_round(size_t number, const StepSettings& step,
                        WeakLearner& learner, Context& context) {
  draw_sample(number);
  derivatives_.resize(training_.scores.size());
  const Round round{step,    number,    *loss_,     derivatives_,
                    sample_, training_, validation_};
  loss_->prepare(training_.scored(), context);
  learner.start_round(round);
  context.for_blocks(training_.table.rows, round.block_rows(),
                     [&](size_t from, size_t to) {
                       differentiate(from, to);
                       learner.read_block(round, from, to);
                     });
  learner.add_round(round, context);
}

double Booster::validation_total(View<double> scores, Context& context) {
  const ScoredRows scored{validation_.response, scores};
  if (validation_.table.rows > 0) loss_->prepare_total(scored);
  return context.total_over_shards(context.sum_blocks<double>(
      validation_.table.rows, kBlockRows,
      [&](size_t from, size_t to) { return loss_->total(scored, from, to); }));
}

}  // namespace copse
