// Bindings for AdaBoost.

#include <algorithm>
#include <numeric>
#include <string>

#include "boost/adaboost.h"
#include "data/binned.h"
#include "predict/quantiles.h"
#include "r_jobs.h"
#include "r_settings.h"

namespace copse {
namespace {

AdaBoostSettings as_adaboost_settings(SEXP job) {
  const auto name = Rcpp::as<std::string>(field(job, "algorithm"));
  Algorithm algorithm = Algorithm::kSamme;
  if (name == "m1") algorithm = Algorithm::kM1;
  if (name == "real") algorithm = Algorithm::kReal;
  if (name == "r2") algorithm = Algorithm::kR2;
  return {algorithm, Rcpp::as<double>(field(job, "learning_rate")),
          count_field(job, "rounds")};
}

// Members are trees with the `settings`, or else what the R function
// `fit_member` makes of the weights. It returns the member's scores.
class AdaBoostJob : public Job {
 public:
  explicit AdaBoostJob(SEXP job)
      : table_(as_table(field(job, "table"))),
        response_(as_response(field(job, "response"), table_.rows)),
        settings_(as_adaboost_settings(job)),
        fit_member_(field(job, "fit_member")) {
    if (Rf_isNull(fit_member_) == FALSE) return;
    of_trees_ = true;
    tree_settings_ = as_tree_settings(field(job, "settings"));
    max_bins_ = count_field(field(job, "settings"), "max_bins");
    seed_ = Rcpp::as<int>(field(job, "seed"));
  }

  size_t steps() const override { return settings_.rounds; }

  void run(Context& context) override {
    if (of_trees_) {
      fit_ = adaboost_trees(
          settings_, response_, bin_table(table_, max_bins_, context),
          tree_settings_, static_cast<uint32_t>(seed_), trees_, context);
      return;
    }
    const auto fit_member = [&](View<double> weights,
                                MemberPredictions& predictions) {
      predictions.scores = Rcpp::as<std::vector<double>>(call_r(
          fit_member_, Rcpp::NumericVector(weights.begin(), weights.end())));
      predictions.leaf_of_row.resize(table_.rows);
      std::iota(predictions.leaf_of_row.begin(), predictions.leaf_of_row.end(),
                0);
    };
    fit_ = run_adaboost(settings_, response_, fit_member, context);
  }

  Rcpp::List result(Context& context) override {
    using Rcpp::Named;
    return Rcpp::List::create(
        Named("trees") = to_r_trees(trees_, context),
        Named("errors") = fit_.errors, Named("alphas") = fit_.alphas,
        Named("curve") = fit_.curve,
        Named("ending") = static_cast<int>(fit_.stop_reason) + 1,
        Named("last_error") = fit_.last_error);
  }

 private:
  Table table_;
  Response response_;
  AdaBoostSettings settings_;
  SEXP fit_member_;
  bool of_trees_ = false;
  TreeSettings tree_settings_;
  size_t max_bins_ = 0;
  int seed_ = 0;
  std::vector<Tree> trees_;
  AdaBoostFit fit_;
};

}  // namespace

std::unique_ptr<Job> make_adaboost_job(SEXP job) {
  return std::make_unique<AdaBoostJob>(job);
}

}  // namespace copse

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_weighted_medians(
    const Rcpp::NumericMatrix& predictions, SEXP alphas, SEXP counts,
    SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const View<int32_t> stages = view<int32_t>(counts);
  require_intact(Rf_xlength(alphas) >= predictions.ncol(),
                 "its members do not match their weights");
  require_intact(!stages.empty() && stages[0] > 0 &&
                     std::is_sorted(stages.begin(), stages.end()) &&
                     stages.back() <= predictions.ncol(),
                 "it has too few members");
  Rcpp::NumericMatrix medians = new_scores(predictions.nrow(), stages.size());
  weighted_medians(view<double>(predictions), view<double>(alphas), stages,
                   span_of(medians), context);
  return medians;
}
