#ifndef COPSE_BOOST_ADABOOST_H_
#define COPSE_BOOST_ADABOOST_H_

#include <cstddef>
#include <cstdint>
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
};

// A member's predictions for the training rows. Rows that must get the same
// ones, as those in a leaf do, share a cell.
struct MemberPredictions {
  // A row for each cell, and a column for each class or just one.
  std::vector<double> scores;
  std::vector<uint32_t> leaf_of_row;
};

// Fits the next member with these weights, whose mean is 1.
using FitMember = std::function<void(View<double> weights, MemberPredictions&)>;

enum class StopReason : uint8_t { kAllRounds, kPerfect, kNoBetterThanChance };

struct AdaBoostFit {
  // For each member. One that failed is left out, unless it is the first.
  std::vector<double> errors;
  std::vector<double> alphas;
  // For classes: the ensemble's weighted share of training errors so far.
  std::vector<double> curve;
  StopReason stop_reason = StopReason::kAllRounds;
  double last_error = 0;
};

AdaBoostFit run_adaboost(const AdaBoostSettings& settings,
                         const Response& response, const FitMember& fit_member,
                         Context& context);

// The same with trees as members, which it puts in `trees`.
AdaBoostFit adaboost_trees(const AdaBoostSettings& settings,
                           const Response& response, const BinnedTable& table,
                           const TreeSettings& tree_settings, uint64_t seed,
                           std::vector<Tree>& trees, Context& context);

}  // namespace copse

#endif  // COPSE_BOOST_ADABOOST_H_
