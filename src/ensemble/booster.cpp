#include "ensemble/booster.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace copse {
namespace {

constexpr size_t kBlockRows = 2048;

double total_weight(const Response& response) {
  return response.weights.empty()
             ? static_cast<double>(response.values.size())
             : std::accumulate(response.weights.begin(), response.weights.end(),
                               0.0);
}

}  // namespace

std::vector<Residual> residuals_of(const Scored& scored, size_t output,
                                   View<uint32_t> rows) {
  std::vector<Residual> residuals;
  residuals.reserve(rows.size());
  for (const uint32_t row : rows) {
    residuals.push_back(
        {scored.truth(row) - scored.score(row, output), scored.weight(row)});
  }
  return residuals;
}

WorkingResponse working_response(const Round& round, size_t output,
                                 bool least_squares) {
  const Scored scored = round.training.scored();
  const View<uint32_t> rows = round.sample.drawn_rows;
  double unit = 1;
  if (round.loss.has_unitless_gradient()) {
    std::vector<Residual> sizes = residuals_of(scored, output, rows);
    for (Residual& size : sizes) size.value = std::abs(size.value);
    unit = weighted_quantile(sizes, 0.75);
  }
  WorkingResponse working;
  for (const uint32_t row : rows) {
    const Derivative derivative = round.derivatives_of(output)[row];
    const double weight = scored.weight(row);
    // A row with hardly any curvature must not ask for an unbounded step.
    const double least_hessian =
        std::abs(derivative.gradient) / round.loss.longest_step();
    const double hessian =
        least_squares ? weight
                      : std::max({derivative.hessian, least_hessian, 1e-200});
    working.targets.push_back(-unit * derivative.gradient / hessian);
    working.weights.push_back(hessian);
  }
  return working;
}

Booster::Booster(BoostedRows training, BoostedRows validation,
                 std::unique_ptr<Loss> loss, Bags bags)
    : training_(std::move(training)),
      validation_(std::move(validation)),
      loss_(std::move(loss)),
      bags_(std::move(bags)),
      derivatives_(training_.scores.size()) {}

void Booster::differentiate(Context& context) {
  const Scored scored = training_.scored();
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

// For each output, the step that a leaf with every row would take.
std::vector<double> Booster::constant_steps(Context& context) {
  differentiate(context);
  const size_t rows = training_.table.rows;
  std::vector<uint32_t> all(loss_->steps_by_residuals() ? rows : 0);
  std::iota(all.begin(), all.end(), 0);
  std::vector<double> steps;
  for (size_t k = 0; k < loss_->outputs(); ++k) {
    if (loss_->steps_by_residuals()) {
      std::vector<Residual> residuals =
          residuals_of(training_.scored(), k, all);
      steps.push_back(loss_->step_of(k, residuals));
    } else {
      Derivative sum;
      for (size_t row = 0; row < rows; ++row) {
        sum += derivatives_[k * rows + row];
      }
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
      std::any_of(training_.scores.begin(), training_.scores.end(),
                  [](double score) { return score != 0; });
  std::vector<double> constant;
  if (!has_offset) constant = loss_->best_constant(training_.response);
  if (constant.empty() && loss_->steps_by_residuals()) {
    constant = constant_steps(context);
  }
  if (!constant.empty()) {
    shift(constant);
    return constant;
  }

  // Newton's method, kept within the points known to lie on either side. The
  // scores are rebuilt each time, so that they round as predictions will.
  const std::vector<double> offsets = training_.scores;
  double below = -std::numeric_limits<double>::infinity();
  double above = -below;
  double point = 0;
  double first_step = 0;
  for (int i = 0; i < 100; ++i) {
    for (size_t row = 0; row < offsets.size(); ++row) {
      training_.scores[row] = offsets[row] + point;
    }
    const double step = constant_steps(context)[0];
    if (i == 0) first_step = step;
    if (!(std::abs(step) > 1e-12 * std::abs(first_step))) break;
    (step > 0 ? below : above) = point;
    point += step;
    if ((point <= below || point >= above) && std::isfinite(below + above)) {
      point = below / 2 + above / 2;
    }
  }
  training_.scores = offsets;
  constant = {point};
  shift(constant);
  return constant;
}

void Booster::draw_sample(size_t number) {
  const bool unchanged = !sample_.drawn_rows.empty() && bags_.takes_all();
  if (unchanged) return;
  Bags::Counts counts;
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

double Booster::validation_total(Context& context) {
  if (validation_.table.rows > 0) loss_->prepare_total(validation_.scored());
  return context.sum_blocks<double>(
      validation_.table.rows, kBlockRows, [&](size_t from, size_t to) {
        return loss_->total(validation_.scored(), from, to);
      });
}

Course run_rounds(std::vector<Lane>& lanes, const Schedule& schedule,
                  Context& context) {
  double weight = 0;
  for (const Lane& lane : lanes) {
    weight += total_weight(lane.booster.validation().response);
  }
  Course course;
  std::vector<double> totals(lanes.size());
  for (size_t round = 0; round < schedule.rounds; ++round) {
    const auto advance = [&](size_t i, size_t /*worker*/) {
      lanes[i].booster.add_round(schedule.first_round + round,
                                 *lanes[i].learner, context);
      totals[i] = lanes[i].booster.validation_total(context);
    };
    if (schedule.side_by_side) {
      context.parallel_for(lanes.size(), advance);
    } else {
      for (size_t i = 0; i < lanes.size(); ++i) advance(i, 0);
    }
    context.finish_step();
    context.check();
    if (weight == 0) {
      course.rounds = round + 1;
      continue;
    }
    course.curve.push_back(std::accumulate(totals.begin(), totals.end(), 0.0) /
                           weight);
    // A loss that only creeps towards zero is no reason to go on.
    const double least_fall =
        1e-6 * std::max(course.curve[0], -course.curve.back());
    if (round == 0 ||
        course.curve.back() < course.curve[course.rounds - 1] - least_fall) {
      course.rounds = round + 1;
      course.best_scores.clear();
      for (const Lane& lane : lanes) {
        course.best_scores.push_back(lane.booster.validation().scores);
      }
    } else if (round + 1 - course.rounds >= schedule.patience) {
      break;
    }
  }
  return course;
}

}  // namespace copse
