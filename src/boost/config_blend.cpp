#include "boost/config_blend.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "predict/predict.h"

namespace copse {
namespace {

// Weights are in tenths, too coarse to fit noise or to keep a poor config.
constexpr size_t kWeightSteps = 10;

double loss_of_mean(std::vector<TreeConfig>& configs, View<size_t> steps,
                    size_t count, Context& context) {
  double total = 0;
  for (size_t k = 0; k < configs[0].folds.size(); ++k) {
    std::vector<double> mean(configs[0].history.best_scores[k].size());
    for (size_t c = 0; c < configs.size(); ++c) {
      const double weight =
          static_cast<double>(steps[c]) / static_cast<double>(count);
      const View<double> scores = configs[c].history.best_scores[k];
      for (size_t i = 0; i < mean.size(); ++i) mean[i] += weight * scores[i];
    }
    total += configs[0].folds[k].booster.validation_total(mean, context);
  }
  return total;
}

// Greedily gives each step of weight to the config that then helps most.
void choose_weights(std::vector<TreeConfig>& configs, Context& context) {
  constexpr double kRounding = 1e-9;
  std::vector<size_t> steps(configs.size());
  for (size_t count = 1; count <= kWeightSteps; ++count) {
    size_t best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (size_t c = 0; c < configs.size(); ++c) {
      ++steps[c];
      const double loss = loss_of_mean(configs, steps, count, context);
      --steps[c];
      if (loss < least * (1 - kRounding)) {
        least = loss;
        best = c;
      }
    }
    ++steps[best];
  }
  for (size_t c = 0; c < configs.size(); ++c) {
    configs[c].weight = static_cast<double>(steps[c]) / kWeightSteps;
  }
}

bool adds_to(const TreeConfig& config, size_t round) {
  return config.weight > 0 && round < config.history.rounds;
}

// Adds one round of every config to the validation scores of fold k.
void replay_round(const std::vector<TreeConfig>& configs, size_t k,
                  size_t round, Span<double> scores, Context& context) {
  const Booster& booster = configs[0].folds[k].booster;
  const size_t outputs = booster.outputs();
  std::vector<TreeView> views;
  std::vector<double> factors;
  for (const TreeConfig& config : configs) {
    for (size_t i = 0; adds_to(config, round) && i < outputs; ++i) {
      views.push_back(view_of(config.folds[k].trees[round * outputs + i]));
      factors.push_back(config.weight);
    }
  }
  add_trees({views, outputs, LeafReading::kAsIs, factors},
            booster.validation().table, scores, context);
}

BoostHistory blend(std::vector<TreeConfig>& configs, Context& context) {
  if (configs.size() == 1) return configs[0].history;
  choose_weights(configs, context);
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
      replay_round(configs, k, round, history.best_scores[k], context);
      totals[k * history.rounds + round] =
          folds[k].booster.validation_total(history.best_scores[k], context);
    }
  });
  const double weight = configs[0].validation_weight();
  history.curve.resize(history.rounds);
  for (size_t i = 0; i < totals.size(); ++i) {
    history.curve[i % history.rounds] += totals[i] / weight;
  }
  return history;
}

// Scales each leaf by its config's weight and its fold's share.
std::vector<Tree> gather_trees(std::vector<TreeConfig>& configs,
                               View<double> shares, size_t rounds) {
  std::vector<Tree> trees;
  for (size_t round = 0; round < rounds; ++round) {
    for (TreeConfig& config : configs) {
      if (config.folds[0].trees.empty() || !adds_to(config, round)) continue;
      const size_t outputs = shares.size() / config.folds.size();
      for (size_t i = 0; i < shares.size(); ++i) {
        if (shares[i] == 0) continue;
        trees.push_back(std::move(
            config.folds[i / outputs].trees[round * outputs + i % outputs]));
        for (double& value : trees.back().values) {
          value *= config.weight * shares[i];
        }
      }
    }
  }
  return trees;
}

}  // namespace

BlendedFit boost_and_blend(std::vector<TreeConfig> configs,
                           const BoostSettings& settings, View<double> shares,
                           Context& context) {
  BlendedFit fit;
  size_t done = 0;
  while (done < configs.size() && !fit.out_of_time) {
    TreeConfig& config = configs[done++];
    run_rounds(config, settings, settings.rounds, context);
    // This frees the bins and histograms before the next config makes its own.
    for (FoldBooster& fold : config.folds) fold.learner.reset();
    fit.out_of_time = settings.is_out_of_time();
  }
  configs.resize(done);
  fit.history = blend(configs, context);
  fit.trees = gather_trees(configs, shares, fit.history.rounds);
  for (const FoldBooster& fold : configs.back().folds) {
    if (!fold.start.empty()) fit.starts.push_back(fold.start);
  }
  for (const TreeConfig& config : configs) {
    fit.factors.insert(fit.factors.end(), config.factors.begin(),
                       config.factors.end());
    fit.config_weights.push_back(config.weight);
    fit.config_rounds.push_back(static_cast<int>(config.history.rounds));
  }
  return fit;
}

}  // namespace copse
