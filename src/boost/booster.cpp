#include "boost/booster.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/find_root.h"

namespace copse {
namespace {

constexpr size_t kBlockRows = 2048;

double largest_size(View<double> values) {
  double largest = 0;
  for (const double value : values) {
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

std::vector<WeightedValue> residuals_of(const ScoredRows& scored, size_t output,
                                        View<uint32_t> rows) {
  std::vector<WeightedValue> residuals;
  residuals.reserve(rows.size());
  for (const uint32_t row : rows) {
    residuals.push_back(
        {scored.truth(row) - scored.score(row, output), scored.weight(row)});
  }
  return residuals;
}

WorkingResponse working_response(const Round& round, size_t output,
                                 bool least_squares) {
  const ScoredRows scored = round.training.scored();
  const View<uint32_t> rows = round.sample.drawn_rows;
  const double unit = round.loss.has_unitless_gradient()
                          ? absolute_residual_quantile(scored, output, 0.75)
                          : 1;
  WorkingResponse working;
  for (const uint32_t row : rows) {
    const Derivative derivative = round.derivatives_of(output)[row];
    const double weight = scored.weight(row);
    // A row with hardly any curvature must not ask for an unbounded step.
    const double min_hessian =
        std::abs(derivative.gradient) / round.loss.max_step();
    const double hessian =
        least_squares ? weight
                      : std::max({derivative.hessian, min_hessian, 1e-200});
    working.targets.push_back(-unit * derivative.gradient / hessian);
    working.weights.push_back(hessian);
  }
  return working;
}

double line_search(const Round& round, size_t output,
                   View<double> predictions) {
  const double largest = largest_size(predictions);
  if (largest == 0 || round.loss.steps_by_residuals()) return 1;
  Derivative along;
  for (const uint32_t row : round.sample.drawn_rows) {
    const Derivative derivative = round.derivatives_of(output)[row];
    const double change = predictions[row] / largest;
    along +=
        {derivative.gradient * change, derivative.hessian * change * change};
  }
  return round.loss.newton_step(along) / largest;
}

Booster::Booster(BoostedRows training, BoostedRows validation,
                 std::unique_ptr<Loss> loss, BagPlan bags)
    : training_(std::move(training)),
      validation_(std::move(validation)),
      loss_(std::move(loss)),
      bags_(std::move(bags)),
      derivatives_(training_.scores.size()),
      score_limit_(1e6 * (1 + largest_size(training_.response.values) +
                          largest_size(training_.scores))) {}

void Booster::check_for_divergence(Context& context) const {
  // Bounded steps cannot feed on each other.
  if (std::isfinite(loss_->max_step())) return;
  const double limit = context.total_over_shards(score_limit_);
  for (const double score : training_.scores) {
    if (!(std::abs(score) <= limit)) throw Diverged();
  }
}

void Booster::differentiate(Context& context) {
  const ScoredRows scored = training_.scored();
  loss_->prepare(scored);
  context.for_blocks(scored.rows(), kBlockRows, [&](size_t from, size_t to) {
    loss_->differentiate(scored, from, to, derivatives_);
    if (scored.response.weights.empty()) return;
    for (size_t k = 0; k < loss_->outputs(); ++k) {
      for (size_t row = from; row < to; ++row) {
        Derivative& derivative = derivatives_[k * scored.rows() + row];
        derivative.gradient *= scored.weight(row);
        derivative.hessian *= scored.weight(row);
      }
    }
  });
}

// It follows from the classes' weights or the mean. So on shards, a few rows
// that have those stand in for all.
std::vector<double> Booster::best_constant(Context& context) const {
  const Response& own = training_.response;
  if (!context.is_sharded()) return loss_->best_constant(own);
  std::vector<double> sums(std::max<size_t>(own.classes, 2));
  for (size_t row = 0; row < own.values.size(); ++row) {
    const double value = own.values[row];
    sums[own.classes > 0 ? static_cast<size_t>(value) : 0] += own.weight(row);
    if (own.classes == 0) sums[1] += own.weight(row) * value;
  }
  context.sum_over_shards(sums);
  std::vector<double> values(own.classes);
  std::iota(values.begin(), values.end(), 0);
  if (own.classes == 0) values = {sums[1] / sums[0]};
  return loss_->best_constant({values, sums, own.classes});
}

// For each output, the step that a leaf with every row would take.
std::vector<double> Booster::constant_steps(Context& context) {
  differentiate(context);
  const size_t rows = training_.table.rows;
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
      context.total_over_shards(largest_size(training_.scores)) > 0;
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
  sample_.drawn_rows.clear();
  sample_.other_rows.clear();
  for (uint32_t row = 0; row < counts.rows.size(); ++row) {
    (counts.rows[row] > 0 ? sample_.drawn_rows : sample_.other_rows)
        .push_back(row);
  }
  sample_.has_column.assign(counts.columns.begin(), counts.columns.end());
}

void Booster::add_round(size_t number, WeakLearner& learner, Context& context) {
  draw_sample(number);
  differentiate(context);
  learner.add_round({*loss_, derivatives_, sample_, training_, validation_},
                    context);
}

double Booster::validation_total(View<double> scores, Context& context) {
  const ScoredRows scored{validation_.response, scores};
  if (validation_.table.rows > 0) loss_->prepare_total(scored);
  return context.total_over_shards(context.sum_blocks<double>(
      validation_.table.rows, kBlockRows,
      [&](size_t from, size_t to) { return loss_->total(scored, from, to); }));
}

}  // namespace copse
