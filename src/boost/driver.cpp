#include "boost/driver.h"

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
double validation_total(FoldBooster& fold, double weight, Context& context) {
  if (weight == 0) return 0;
  return fold.booster.validation_total(fold.booster.validation().scores,
                                       context);
}

void begin(std::vector<FoldBooster>& folds, double weight,
           BoostHistory& history, Context& context) {
  for (FoldBooster& fold : folds) {
    history.first_scores.push_back(fold.booster.validation().scores);
    history.baseline += validation_total(fold, weight, context);
  }
  if (weight > 0) history.baseline /= weight;
}

}  // namespace

double validation_weight(const std::vector<FoldBooster>& folds) {
  double weight = 0;
  for (const FoldBooster& fold : folds) {
    weight += total_weight(fold.booster.validation().response);
  }
  return weight;
}

void run_rounds(std::vector<FoldBooster>& folds, const Schedule& schedule,
                BoostHistory& history, Context& context) {
  const double weight = context.total_over_shards(validation_weight(folds));
  if (history.rounds_run == 0) begin(folds, weight, history, context);
  std::vector<double> totals(folds.size());
  for (size_t round = history.rounds_run; round < schedule.rounds; ++round) {
    if (round > 0 && schedule.is_over()) break;
    history.rounds_run = round + 1;
    const auto advance = [&](size_t i, size_t /*worker*/) {
      folds[i].booster.add_round(schedule.first_round + round,
                                 *folds[i].learner, context);
      if (round % kRoundsPerCheck == 0 || round + 1 == schedule.rounds) {
        folds[i].booster.check_for_divergence(context);
      }
      totals[i] = validation_total(folds[i], weight, context);
    };
    if (schedule.side_by_side) {
      context.parallel_for(folds.size(), advance);
    } else {
      for (size_t i = 0; i < folds.size(); ++i) advance(i, 0);
    }
    context.finish_step();
    context.check();
    if (weight == 0) {
      history.rounds = round + 1;
      continue;
    }
    history.curve.push_back(std::accumulate(totals.begin(), totals.end(), 0.0) /
                            weight);
    // A loss that only creeps is no reason to go on. Its level is no yardstick
    // for that, as one outlier can raise it at will.
    const double least_fall =
        1e-5 * std::abs(history.baseline - history.curve.back()) +
        1e-14 * std::abs(history.baseline);
    if (round == 0 ||
        history.curve.back() < history.curve[history.rounds - 1] - least_fall) {
      history.rounds = round + 1;
      history.best_scores.clear();
      for (const FoldBooster& fold : folds) {
        history.best_scores.push_back(fold.booster.validation().scores);
      }
    } else if (round + 1 - history.rounds >= schedule.patience) {
      break;
    }
  }
}

}  // namespace copse
