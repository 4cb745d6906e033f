#include "ensemble/rounds.h"

#include <cmath>
#include <numeric>

namespace copse {
namespace {

// Too few for diverging scores to overflow.
constexpr size_t kRoundsPerCheck = 16;

double total_weight(const Response& response) {
  return response.weights.empty()
             ? static_cast<double>(response.values.size())
             : std::accumulate(response.weights.begin(), response.weights.end(),
                               0.0);
}

// `weight` is that of all validation rows. With none, shards need no exchange.
double validation_total(Lane& lane, double weight, Context& context) {
  if (weight == 0) return 0;
  return lane.booster.validation_total(lane.booster.validation().scores,
                                       context);
}

void begin(std::vector<Lane>& lanes, double weight, Course& course,
           Context& context) {
  for (Lane& lane : lanes) {
    course.first_scores.push_back(lane.booster.validation().scores);
    course.baseline += validation_total(lane, weight, context);
  }
  if (weight > 0) course.baseline /= weight;
}

}  // namespace

double validation_weight(const std::vector<Lane>& lanes) {
  double weight = 0;
  for (const Lane& lane : lanes) {
    weight += total_weight(lane.booster.validation().response);
  }
  return weight;
}

void run_rounds(std::vector<Lane>& lanes, const Schedule& schedule,
                Course& course, Context& context) {
  const double weight = context.pooled(validation_weight(lanes));
  if (course.rounds_run == 0) begin(lanes, weight, course, context);
  std::vector<double> totals(lanes.size());
  for (size_t round = course.rounds_run; round < schedule.rounds; ++round) {
    if (round > 0 && schedule.is_over()) break;
    course.rounds_run = round + 1;
    const auto advance = [&](size_t i, size_t /*worker*/) {
      lanes[i].booster.add_round(schedule.first_round + round,
                                 *lanes[i].learner, context);
      if (round % kRoundsPerCheck == 0 || round + 1 == schedule.rounds) {
        lanes[i].booster.check_for_divergence(context);
      }
      totals[i] = validation_total(lanes[i], weight, context);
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
    // A loss that only creeps is no reason to go on. Its level is no yardstick
    // for that, as one outlier can raise it at will.
    const double least_fall =
        1e-5 * std::abs(course.baseline - course.curve.back()) +
        1e-14 * std::abs(course.baseline);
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
}

}  // namespace copse
