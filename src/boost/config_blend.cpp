#include "boost/config_blend.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "predict/sum.h"

namespace copse {
namespace {

// So coarse that weights cannot fit noise, and that a poor shape gets none.
constexpr size_t kParts = 10;

double loss_of_mean(std::vector<TreeConfig>& configs, View<size_t> parts,
                    size_t count, Context& context) {
  double total = 0;
  for (size_t k = 0; k < configs[0].folds.size(); ++k) {
    std::vector<double> mean(configs[0].history.best_scores[k].size());
    for (size_t s = 0; s < configs.size(); ++s) {
      const double weight =
          static_cast<double>(parts[s]) / static_cast<double>(count);
      const View<double> scores = configs[s].history.best_scores[k];
      for (size_t i = 0; i < mean.size(); ++i) mean[i] += weight * scores[i];
    }
    total += configs[0].folds[k].booster.validation_total(mean, context);
  }
  return total;
}

// Gives each part in turn to the shape that then helps most.
void weigh(std::vector<TreeConfig>& configs, Context& context) {
  constexpr double kRounding = 1e-9;
  std::vector<size_t> parts(configs.size());
  for (size_t count = 1; count <= kParts; ++count) {
    size_t best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (size_t s = 0; s < configs.size(); ++s) {
      ++parts[s];
      const double loss = loss_of_mean(configs, parts, count, context);
      --parts[s];
      if (loss < least * (1 - kRounding)) {
        least = loss;
        best = s;
      }
    }
    ++parts[best];
  }
  for (size_t s = 0; s < configs.size(); ++s) {
    configs[s].weight = static_cast<double>(parts[s]) / kParts;
  }
}

bool adds_to(const TreeConfig& config, size_t round) {
  return config.weight > 0 && round < config.history.rounds;
}

// Adds a round of every shape to the validation scores of lane k.
void replay(const std::vector<TreeConfig>& configs, size_t k, size_t round,
            Span<double> scores, Context& context) {
  const Booster& booster = configs[0].folds[k].booster;
  const size_t outputs = booster.outputs();
  std::vector<TreeView> views;
  std::vector<double> factors;
  for (const TreeConfig& config : configs) {
    for (size_t i = 0; adds_to(config, round) && i < outputs; ++i) {
      views.push_back(view_of(config.trees[k][round * outputs + i]));
      factors.push_back(config.weight);
    }
  }
  add_trees({views, outputs, LeafReading::kAsIs, factors},
            booster.validation().table, scores, context);
}

}  // namespace

BoostHistory blend_shapes(std::vector<TreeConfig>& configs, Context& context) {
  if (configs.size() == 1) return configs[0].history;
  weigh(configs, context);
  std::vector<FoldBooster>& folds = configs[0].folds;
  BoostHistory history;
  history.baseline = configs[0].history.baseline;
  history.best_scores = configs[0].history.first_scores;
  for (const TreeConfig& config : configs) {
    if (config.weight > 0) {
      history.rounds = std::max(history.rounds, config.history.rounds);
    }
  }
  std::vector<double> totals(history.rounds * folds.size());
  context.parallel_for(folds.size(), [&](size_t k, size_t /*worker*/) {
    for (size_t round = 0; round < history.rounds; ++round) {
      context.check();
      replay(configs, k, round, history.best_scores[k], context);
      totals[k * history.rounds + round] =
          folds[k].booster.validation_total(history.best_scores[k], context);
    }
  });
  const double weight = validation_weight(folds);
  history.curve.resize(history.rounds);
  for (size_t i = 0; i < totals.size(); ++i) {
    history.curve[i % history.rounds] += totals[i] / weight;
  }
  return history;
}

std::vector<Tree> gather_trees(std::vector<TreeConfig>& configs,
                               View<double> shares, size_t rounds) {
  std::vector<Tree> trees;
  for (size_t round = 0; round < rounds; ++round) {
    for (TreeConfig& config : configs) {
      if (config.trees.empty() || !adds_to(config, round)) continue;
      const size_t outputs = shares.size() / config.trees.size();
      for (size_t i = 0; i < shares.size(); ++i) {
        if (shares[i] == 0) continue;
        trees.push_back(std::move(
            config.trees[i / outputs][round * outputs + i % outputs]));
        for (double& value : trees.back().values) {
          value *= config.weight * shares[i];
        }
      }
    }
  }
  return trees;
}

}  // namespace copse
