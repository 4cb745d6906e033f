#ifndef COPSE_BOOST_ADABOOST_H_
#define COPSE_BOOST_ADABOOST_H_

#include <functional>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/binned.h"
#include "data/response.h"
#include "grow/settings.h"
#include "tree/tree.h"

namespace copse {

enum class Algorithm : uint8_t { kSamme, kM1, kReal, kR2 };

struct AdaBoostSettings {
  Algorithm algorithm = Algorithm::kSamme;
  double learning_rate = 1;
  size_t rounds = 0;
  // Otherwise a member that is no better than chance votes against itself.
  bool stop_weak = true;
};

enum class StopReason : uint8_t { kAllRounds, kPerfect, kNoBetterThanChance };

struct AdaBoostFit {
  // For each member. One that failed is left out, unless it is the first.
  std::vector<double> errors;
  std::vector<double> alphas;
  // For classes: the ensemble's weighted share of training errors so far.
  std::vector<double> curve;
  StopReason stop_reason = StopReason::kAllRounds;
  double last_error = 0;
  // Empty unless the members are trees.
  std::vector<Tree> trees;
};

AdaBoostFit adaboost_trees(const AdaBoostSettings& settings,
                           const Response& response, const BinnedTable& table,
                           const CartSettings& tree_settings, uint64_t seed,
                           Context& context);

// Fits the next member with these weights, whose mean is 1. Returns its scores
// for the training rows, with a column for each output.
using FitWeighted = std::function<std::vector<double>(View<double> weights)>;

AdaBoostFit adaboost_learner(const AdaBoostSettings& settings,
                             const Response& response, const FitWeighted& fit,
                             Context& context);

}  // namespace copse

#endif  // COPSE_BOOST_ADABOOST_H_
