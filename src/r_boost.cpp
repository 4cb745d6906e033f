// Bindings for gradient boosting, and for adding up boosted trees.

#include <algorithm>
#include <utility>

#include "boost/config_blend.h"
#include "boost/driver.h"
#include "boost/tree_learner.h"
#include "predict/sum.h"
#include "r_jobs.h"
#include "r_settings.h"

namespace copse {
namespace {

// Boosts what an R function fits. It takes the drawn rows and columns, and
// their targets and weights, and returns its predictions for the training and
// then the validation rows. The members' multiples are added to `factors`.
class BoostedLearner : public WeakLearner {
 public:
  BoostedLearner(SEXP fit_member, double learning_rate, bool least_squares,
                 std::vector<double>& factors)
      : fit_member_(fit_member),
        learning_rate_(learning_rate),
        least_squares_(least_squares),
        factors_(factors) {}

  void add_round(const Round& round, Context& /*context*/) override {
    const RoundSample& sample = round.sample;
    for (size_t k = 0; k < round.loss.outputs(); ++k) {
      const WorkingResponse working =
          working_response(round, k, least_squares_);
      const auto predictions = Rcpp::as<std::vector<double>>(call_r(
          fit_member_, sample.drawn_rows,
          std::vector<int>(sample.has_column.begin(), sample.has_column.end()),
          working.targets, working.weights));
      factors_.push_back(
          learning_rate_ *
          (least_squares_ ? line_search(round, k, predictions) : 1));
      const double* next = predictions.data();
      for (BoostedRows* rows : {&round.training, &round.validation}) {
        for (double& score : rows->scores_of(k)) {
          score += factors_.back() * *next++;
        }
      }
    }
  }

 private:
  SEXP fit_member_;
  double learning_rate_;
  bool least_squares_;
  std::vector<double>& factors_;
};

class BoostingJob : public Job {
 public:
  explicit BoostingJob(SEXP job)
      : learning_rate_(Rcpp::as<double>(field(job, "learning_rate"))),
        least_squares_(Rcpp::as<bool>(field(job, "least_squares"))),
        schedule_{count_field(job, "first_round"), count_field(job, "rounds"),
                  count_field(job, "patience"),
                  Rcpp::as<bool>(field(job, "side_by_side")),
                  Rcpp::as<double>(field(job, "seconds"))},
        shares_(view<double>(field(job, "shares"))) {
    for (SEXP config : Rcpp::List(field(job, "shapes"))) {
      configs_.push_back(
          {as_boosted_tree_settings(field(config, "settings")), {}});
      for (SEXP fold : Rcpp::List(field(config, "lanes"))) {
        configs_.back().folds.push_back(as_fold(fold, field(job, "loss")));
      }
    }
  }

  size_t steps() const override { return schedule_.rounds * configs_.size(); }

  void run(Context& context) override {
    size_t done = 0;
    while (done < configs_.size() && !out_of_time_) {
      boost(configs_[done++], context);
      out_of_time_ = schedule_.is_over();
    }
    configs_.resize(done);
    history_ = blend_shapes(configs_, context);
    trees_ = gather_trees(configs_, shares_, history_.rounds);
    for (const TreeConfig& config : configs_) {
      shape_weights_.push_back(config.weight);
      shape_rounds_.push_back(static_cast<int>(config.history.rounds));
    }
    configs_.clear();
  }

  Rcpp::List result(Context& context) override {
    using Rcpp::Named;
    return Rcpp::List::create(
        Named("trees") = to_r_trees(trees_, context), Named("starts") = starts_,
        Named("rounds") = static_cast<int>(history_.rounds),
        Named("curve") = history_.curve, Named("baseline") = history_.baseline,
        Named("factors") = factors_,
        Named("best_scores") = history_.best_scores,
        Named("shape_weights") = shape_weights_,
        Named("shape_rounds") = shape_rounds_,
        Named("out_of_time") = out_of_time_);
  }

 private:
  FoldBooster as_fold(SEXP fold, SEXP loss) {
    FoldBooster made{as_booster(fold, loss), nullptr};
    if (Rf_isNull(field(fold, "fit_member")) == FALSE) {
      made.learner = std::make_unique<BoostedLearner>(
          field(fold, "fit_member"), learning_rate_, least_squares_, factors_);
    }
    return made;
  }

  void boost(TreeConfig& config, Context& context) {
    std::vector<TreeLearner*> tree_lanes;
    // Every shape starts from the same constants.
    starts_.clear();
    for (FoldBooster& fold : config.folds) {
      if (schedule_.first_round == 0) {
        starts_.push_back(fold.booster.start(context));
      }
      if (fold.learner) continue;
      const Table& table = fold.booster.training().table;
      auto trees = std::make_unique<TreeLearner>(
          bin_table(table, config.settings.max_bins, context), table.rows,
          config.settings, learning_rate_, least_squares_, context);
      tree_lanes.push_back(trees.get());
      fold.learner = std::move(trees);
    }
    run_rounds(config.folds, schedule_, config.history, context);
    for (TreeLearner* fold : tree_lanes) {
      config.trees.push_back(std::move(fold->trees()));
    }
    for (FoldBooster& fold : config.folds) fold.learner.reset();
  }

  double learning_rate_;
  bool least_squares_;
  Schedule schedule_;
  View<double> shares_;
  std::vector<double> factors_;
  std::vector<TreeConfig> configs_;
  std::vector<std::vector<double>> starts_;
  BoostHistory history_;
  std::vector<Tree> trees_;
  std::vector<double> shape_weights_;
  std::vector<int> shape_rounds_;
  bool out_of_time_ = false;
};

}  // namespace

std::unique_ptr<Job> make_boosting_job(SEXP job) {
  return std::make_unique<BoostingJob>(job);
}

}  // namespace copse

// `start` plus trees `first` to `last`, counted from 1. `factors` has one for
// every tree of the model, or is NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_add_trees(SEXP trees, int first, int last,
                                   SEXP factors, const std::string& reading,
                                   SEXP table, const Rcpp::NumericMatrix& start,
                                   SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table data = as_table(table);
  const std::vector<TreeView> views =
      as_trees(trees, first - 1, last - first + 1);
  View<double> weights = view<double>(factors);
  require_intact(
      static_cast<size_t>(start.nrow()) == data.rows &&
          (weights.empty() || static_cast<size_t>(last) <= weights.size()),
      "its trees do not match their weights");
  if (!weights.empty()) weights = weights.slice(first - 1, last);
  Rcpp::NumericMatrix sums = new_scores(data.rows, start.ncol());
  std::copy(start.begin(), start.end(), sums.begin());
  add_trees({views, static_cast<size_t>(start.ncol()), as_leaf_reading(reading),
             weights},
            data, span_of(sums), context);
  return sums;
}
