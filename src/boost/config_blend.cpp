#include "boost/config_blend.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace copse {
namespace {

// Weights are in tenths, too coarse to fit noise or to keep a poor config.
constexpr size_t kWeightSteps = 10;

double loss_of_mean(std::vector<TreeConfig>& configs, View<size_t> steps,
                    size_t count, Context& context) {
  double total = 0;
  for (size_t k = 0; k < configs[0].folds_in_step(); ++k) {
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
std::vector<double> choose_weights(std::vector<TreeConfig>& configs,
                                   Context& context) {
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
  std::vector<double> weights(steps.begin(), steps.end());
  for (double& weight : weights) weight /= kWeightSteps;
  return weights;
}

bool adds_to(const TreeConfig& config, size_t round) {
  return config.weight > 0 && round < config.history.rounds;
}

// Adds one round of every config to the validation scores of fold k.
void replay_round(const std::vector<TreeConfig>& configs, size_t k,
                  size_t round, Span<double> scores, Context& context) {
  for (const TreeConfig& config : configs) {
    const FoldBooster& fold = config.folds[k];
    const size_t count =
        config.settings.trees_per_round(fold.booster.outputs());
    for (size_t i = 0; adds_to(config, round) && i < count; ++i) {
      fold.table->add_to_validation(fold.trees[round * count + i],
                                    config.weight, scores, context);
    }
  }
}

BoostHistory blend(std::vector<TreeConfig>& configs, Context& context) {
  if (configs.size() == 1) return configs[0].history;
  const std::vector<double> weights = choose_weights(configs, context);
  for (size_t c = 0; c < configs.size(); ++c) configs[c].weight = weights[c];
  for (const TreeConfig& config : configs) {
    if (config.weight == 1) return config.history;
  }
  const Span<FoldBooster> folds(configs[0].folds.data(),
                                configs[0].folds_in_step());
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
  const double weight = configs[0].held_out_weight;
  history.curve.resize(history.rounds);
  for (size_t i = 0; i < totals.size(); ++i) {
    history.curve[i % history.rounds] += totals[i] / weight;
  }
  return history;
}

// Takes one round of fold k. Each value is scaled by its config's weight and
// its fold's share in its output. Returns how many members that is.
size_t gather_round(TreeConfig& config, size_t k, size_t round,
                    View<double> shares, std::vector<Tree>& trees) {
  const size_t count = config.settings.trees_per_round(shares.size());
  const size_t width = shares.size() / count;
  size_t taken = 0;
  for (size_t i = 0; i < count; ++i) {
    const View<double> own = shares.slice(i * width, (i + 1) * width);
    if (max_abs(own) == 0) continue;
    ++taken;
    if (config.folds[k].trees.empty()) continue;
    Tree& tree =
        trees.emplace_back(std::move(config.folds[k].trees[round * count + i]));
    for (size_t entry = 0; entry < tree.values.size(); ++entry) {
      tree.values[entry] *= config.weight * own[entry % width];
    }
  }
  return taken;
}

void gather_members(std::vector<TreeConfig>& configs, View<double> shares,
                    BlendedFit& fit) {
  const size_t outputs = shares.size() / configs[0].folds.size();
  size_t members = 0;
  for (size_t round = 0; round < fit.history.rounds; ++round) {
    for (TreeConfig& config : configs) {
      for (size_t k = 0; adds_to(config, round) && k < config.folds.size();
           ++k) {
        members += gather_round(config, k, round,
                                shares.slice(k * outputs, (k + 1) * outputs),
                                fit.trees);
      }
    }
    fit.round_ends.push_back(static_cast<int>(members));
  }
}

double loss_at(const BoostHistory& history, size_t rounds) {
  return *std::min_element(history.curve.data(), history.curve.data() + rounds);
}

// Drops the configs that trail the best one by more than they gained in the
// later half of their rounds, unless they help the blend.
void drop_losers(std::vector<TreeConfig>& configs,
                 const BoostSettings& settings, Context& context) {
  double least = std::numeric_limits<double>::infinity();
  for (const TreeConfig& config : configs) {
    least = std::min(least, loss_at(config.history, config.history.rounds_run));
  }
  std::vector<double> weights;
  for (size_t c = 0; c < configs.size(); ++c) {
    TreeConfig& config = configs[c];
    if (config.is_finished(settings)) continue;
    const size_t rounds = config.history.rounds_run;
    const double loss = loss_at(config.history, rounds);
    const double pace = loss_at(config.history, rounds / 2) - loss;
    if (loss - least <= pace) continue;
    if (weights.empty()) weights = choose_weights(configs, context);
    config.dropped = weights[c] == 0;
  }
}

}  // namespace

BlendedFit boost_and_blend(std::vector<TreeConfig> configs,
                           const BoostSettings& settings, View<double> shares,
                           Context& context) {
  constexpr size_t kFirstComparison = 32;
  BlendedFit fit;
  // With a time limit, a refit keeps in step, so that it is ready at any time.
  for (TreeConfig& config : configs) {
    config.refits_last = settings.ends_in_refit && settings.side_by_side &&
                         !settings.has_time_limit();
  }
  const auto is_running = [&](const TreeConfig& config) {
    return !config.is_finished(settings);
  };
  for (size_t until = configs.size() == 1 ? settings.rounds : kFirstComparison;
       !fit.out_of_time &&
       std::any_of(configs.begin(), configs.end(), is_running);
       until += until / 2) {
    run_rounds(configs, settings, until, context);
    fit.out_of_time = settings.is_out_of_time();
    if (configs.size() > 1 && !fit.out_of_time) {
      drop_losers(configs, settings, context);
    }
    for (TreeConfig& config : configs) {
      for (size_t k = 0; !is_running(config) && k < config.folds_in_step();
           ++k) {
        config.folds[k].learner.reset();
        config.folds[k].booster.finish();
      }
    }
  }
  fit.history = blend(configs, context);
  for (TreeConfig& config : configs) {
    for (FoldBooster& fold : config.folds) {
      fold.learner.reset();
      fold.table.reset();
    }
  }
  run_refits(configs, settings, context);
  gather_members(configs, shares, fit);
  const TreeConfig& kept =
      *std::find_if(configs.begin(), configs.end(),
                    [](const TreeConfig& config) { return config.weight > 0; });
  for (const FoldBooster& fold : kept.folds) {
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
