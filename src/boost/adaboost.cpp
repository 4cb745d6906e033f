#include "boost/adaboost.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "grow/cart_grower.h"
#include "predict/leaf_reading.h"

namespace copse {
namespace {

constexpr size_t kAveragedBlockRows = 8192;
// The weights have mean 1, and one that reached zero could never recover.
constexpr double kMinWeight = 1e-100;
constexpr double kMinError = 1e-10;

// A member's predictions for the training rows, by leaf. A member that is not a
// tree counts as having a leaf for every row.
struct MemberPredictions {
  // A row for each leaf, and a column for each output.
  std::vector<double> scores;
  std::vector<uint32_t> leaf_of_row;
};

using FitMember = std::function<void(View<double> weights, MemberPredictions&)>;

class AdaBoost {
 public:
  AdaBoost(const AdaBoostSettings& settings, const Response& response,
           Context& context)
      : settings_(settings),
        response_(response),
        context_(context),
        outputs_(response.outputs()),
        present_(outputs_),
        weights_(response_.rows),
        row_errors_(response_.rows),
        votes_(response_.rows * response.classes) {
    response.require_one_column();
    for (size_t row = 0; row < response_.rows; ++row) {
      weights_[row] = response_.weight(row);
      if (!is(Algorithm::kR2)) present_[response_.label(row)] = 1;
    }
    classes_ = std::accumulate(present_.begin(), present_.end(), 0.0);
  }

  AdaBoostFit run(const FitMember& fit_member) {
    AdaBoostFit fit;
    while (fit.alphas.size() < settings_.rounds &&
           fit.stop_reason == StopReason::kAllRounds) {
      context_.check();
      fit_member(weights_, member_);
      const double error = fit.last_error = compute_errors();
      const double limit = settings_.stop_weak ? chance_error() : 1;
      if (error > 0 && error >= limit * (1 - 1e-12)) {
        fit.stop_reason = StopReason::kNoBetterThanChance;
        if (!fit.alphas.empty()) break;
      }
      // A first regression that fails the test still predicts, so it is kept.
      const double if_failed = is(Algorithm::kR2) ? 1 : 0;
      double alpha = fit.stop_reason == StopReason::kAllRounds ? alpha_of(error)
                                                               : if_failed;
      if (error == 0) {
        fit.stop_reason = StopReason::kPerfect;
        // Its alpha would be infinite, so it must outweigh all the others.
        if (!is(Algorithm::kReal)) {
          for (const double earlier : fit.alphas) alpha += std::abs(earlier);
        }
      }
      fit.errors.push_back(error);
      fit.alphas.push_back(alpha);
      if (!is(Algorithm::kR2)) fit.curve.push_back(add_votes(alpha));
      reweight(alpha);
      context_.finish_step();
    }
    return fit;
  }

 private:
  bool is(Algorithm algorithm) const {
    return settings_.algorithm == algorithm;
  }

  template <class Term>
  double mean_over_rows(Term term) {
    const size_t rows = response_.rows;
    return context_.sum_terms<double>(rows, kAveragedBlockRows, term) /
           static_cast<double>(rows);
  }

  double chance_error() const {
    return is(Algorithm::kM1) || is(Algorithm::kR2) ? 0.5 : 1 - 1 / classes_;
  }

  double alpha_of(double error) const {
    if (is(Algorithm::kReal)) return settings_.learning_rate;
    const double bounded = error > 0 ? error : kMinError;
    const double for_classes =
        is(Algorithm::kSamme) ? std::log(std::max(classes_ - 1, 1.0)) : 0;
    return settings_.learning_rate *
           (std::log((1 - bounded) / bounded) + for_classes);
  }

  // Sets each row's error, from 0 to 1, and returns their weighted mean.
  double compute_errors() {
    if (is(Algorithm::kR2)) {
      double largest = 0;
      for (size_t row = 0; row < response_.rows; ++row) {
        row_errors_[row] = std::abs(member_.scores[member_.leaf_of_row[row]] -
                                    response_.value(row));
        largest = std::max(largest, row_errors_[row]);
      }
      if (largest == 0) return 0;
      return mean_over_rows([&](size_t row) {
        return weights_[row] * (row_errors_[row] /= largest);
      });
    }
    read_leaves();
    return mean_over_rows([&](size_t row) {
      row_errors_[row] = static_cast<int>(
          leaf_classes_[member_.leaf_of_row[row]] != response_.label(row));
      return weights_[row] * row_errors_[row];
    });
  }

  // Finds each leaf's class, and what it adds to each class's votes.
  void read_leaves() {
    const size_t leaves = member_.scores.size() / outputs_;
    leaf_classes_.assign(leaves, 0);
    leaf_votes_.assign(leaves * outputs_, 0);
    mean_votes_.assign(leaves, 0);
    for (size_t leaf = 0; leaf < leaves; ++leaf) {
      const auto score = [&](size_t k) {
        return member_.scores[k * leaves + leaf];
      };
      for (size_t k = 0; k < outputs_; ++k) {
        if (score(k) > score(leaf_classes_[leaf])) leaf_classes_[leaf] = k;
        if (!is(Algorithm::kReal) || present_[k] == 0) continue;
        leaf_votes_[leaf * outputs_ + k] = log_share(score(k));
        mean_votes_[leaf] += log_share(score(k)) / classes_;
      }
      if (!is(Algorithm::kReal)) {
        leaf_votes_[leaf * outputs_ + leaf_classes_[leaf]] = 1;
      }
    }
  }

  // Returns the ensemble's error on the training rows.
  double add_votes(double alpha) {
    return mean_over_rows([&](size_t row) {
      double* votes = &votes_[row * outputs_];
      const double* added = &leaf_votes_[member_.leaf_of_row[row] * outputs_];
      size_t predicted = 0;
      for (size_t k = 0; k < outputs_; ++k) {
        votes[k] += alpha * added[k];
        predicted = votes[k] > votes[predicted] ? k : predicted;
      }
      return response_.weight(row) *
             static_cast<int>(predicted != response_.label(row));
    });
  }

  // Multiplies each weight by exp(alpha * error). Subtracting the largest error
  // first changes no ratio, and prevents overflow.
  void reweight(double alpha) {
    if (is(Algorithm::kReal)) {
      for (size_t row = 0; row < response_.rows; ++row) {
        const size_t leaf = member_.leaf_of_row[row];
        row_errors_[row] = mean_votes_[leaf] -
                           leaf_votes_[leaf * outputs_ + response_.label(row)];
      }
    }
    const bool is_discrete = is(Algorithm::kSamme) || is(Algorithm::kM1);
    const double largest =
        is_discrete ? 1
                    : *std::max_element(row_errors_.begin(), row_errors_.end());
    const double if_right =
        std::clamp(std::exp(-alpha), kMinWeight, 1 / kMinWeight);
    const double mean = mean_over_rows([&](size_t row) {
      return weights_[row] *=
             is_discrete ? (row_errors_[row] > 0 ? 1 : if_right)
                         : std::exp(alpha * (row_errors_[row] - largest));
    });
    const double scale = 1 / mean;
    for (double& weight : weights_) {
      weight = std::max(weight * scale, kMinWeight);
    }
  }

  AdaBoostSettings settings_;
  const Response& response_;
  Context& context_;
  size_t outputs_;
  // Which classes have rows, and how many do.
  std::vector<uint8_t> present_;
  double classes_ = 0;
  std::vector<double> weights_;
  std::vector<double> row_errors_;
  std::vector<double> votes_;

  MemberPredictions member_;
  std::vector<size_t> leaf_classes_;
  std::vector<double> leaf_votes_;
  std::vector<double> mean_votes_;
};

}  // namespace

AdaBoostFit adaboost_learner(const AdaBoostSettings& settings,
                             const Response& response, const FitWeighted& fit,
                             Context& context) {
  const auto fit_member = [&](View<double> weights, MemberPredictions& member) {
    member.scores = fit(weights);
    member.leaf_of_row.resize(response.rows);
    std::iota(member.leaf_of_row.begin(), member.leaf_of_row.end(), 0);
  };
  return AdaBoost(settings, response, context).run(fit_member);
}

AdaBoostFit adaboost_trees(const AdaBoostSettings& settings,
                           const Response& response, const BinnedTable& table,
                           const CartSettings& tree_settings, uint64_t seed,
                           Context& context) {
  const size_t rows = response.rows;
  const size_t outputs = response.outputs();
  std::vector<Tree> trees;
  const std::vector<uint32_t> every_row(rows, 1);
  const std::vector<uint32_t> every_column(table.size(), 1);
  // The grower must know from the start that there will be weights.
  Response reweighted = response;
  reweighted.weights = response.values;
  const CodeReader reader(table, rows, context);
  CartGrower grower(reader, reweighted, tree_settings, context);
  const auto fit_member = [&](View<double> weights,
                              MemberPredictions& predictions) {
    reweighted.weights = weights;
    Random random(seed, trees.size());
    Tree& grown =
        trees.emplace_back(grower.grow(every_row, every_column, random));
    const TreeView tree = view_of(grown);
    predictions.scores.assign(tree.leaf_count() * outputs, 0);
    predictions.leaf_of_row.resize(rows);
    for (uint32_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
      for_each_entry(tree, leaf, outputs, [&](size_t k, double value) {
        predictions.scores[k * tree.leaf_count() + leaf] = value;
      });
      for (const DrawnRow& drawn : grower.leaves()[leaf].rows) {
        predictions.leaf_of_row[drawn.row] = leaf;
      }
    }
    if (!response.case_weights.empty()) grown.covers.resize(tree.leaf_count());
    for (size_t row = 0; row < response.case_weights.size(); ++row) {
      grown.covers[predictions.leaf_of_row[row]] += response.case_weights[row];
    }
  };
  AdaBoostFit fit = AdaBoost(settings, response, context).run(fit_member);
  trees.resize(fit.alphas.size());
  fit.trees = std::move(trees);
  return fit;
}

}  // namespace copse
