// Bindings that train models, each described by a job.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "boost/adaboost.h"
#include "boost/config_blend.h"
#include "data/binned.h"
#include "forest/forest.h"
#include "forest/isolation.h"
#include "linear/linear_model.h"
#include "r_convert.h"
#include "r_net.h"
#include "r_settings.h"

using namespace copse;
using Rcpp::Named;

namespace {

// The training of one model. Only run() may be called off the main thread, so
// that several small models can be trained in parallel. A job that calls back
// into R must be run alone.
class Job {
 public:
  virtual ~Job() = default;

  // How often run() calls finish_step().
  virtual size_t steps() const = 0;
  virtual void run(Context& context) = 0;
  virtual Rcpp::List result(Context& context) = 0;
};

class TableJob : public Job {
 protected:
  explicit TableJob(SEXP job)
      : table_(as_table(field(job, "table"))),
        response_(as_response(field(job, "response"), table_.rows)) {}

  Table table_;
  Response response_;
};

class ForestJob : public TableJob {
 public:
  explicit ForestJob(SEXP job)
      : TableJob(job),
        settings_(as_cart_settings(field(job, "settings"))),
        bags_(as_bag_plan(field(job, "plan"))) {
    if (flag_field(job, "mark_out_of_bag")) {
      mask_bytes_ = new_mask(bags_.count, table_.rows);
      mask_ = as_mask(mask_bytes_, bags_.count, table_.rows);
    }
  }

  size_t steps() const override { return bags_.count - bags_.first; }

  void run(Context& context) override {
    trees_ = grow_forest(bin_table(table_, settings_.max_bins, context),
                         response_, settings_, bags_, mask_, context);
  }

  Rcpp::List result(Context& context) override {
    return Rcpp::List::create(Named("trees") = to_r_trees(trees_, context),
                              Named("out_of_bag") = mask_bytes_);
  }

 private:
  CartSettings settings_;
  BagPlan bags_;
  Rcpp::RObject mask_bytes_;
  RowMask mask_;
  std::vector<Tree> trees_;
};

class IsolationJob : public Job {
 public:
  explicit IsolationJob(SEXP job)
      : table_(as_table(field(job, "table"))),
        count_(count_field(job, "count")),
        sample_size_(count_field(job, "sample_size")),
        seed_(static_cast<uint32_t>(Rf_asInteger(field(job, "seed")))) {}

  size_t steps() const override { return count_; }

  void run(Context& context) override {
    trees_ = grow_isolation_trees(table_, count_, sample_size_, seed_, context);
  }

  Rcpp::List result(Context& context) override {
    return Rcpp::List::create(Named("trees") = to_r_trees(trees_, context));
  }

 private:
  Table table_;
  size_t count_;
  size_t sample_size_;
  uint32_t seed_;
  std::vector<Tree> trees_;
};

class LinearJob : public TableJob {
 public:
  explicit LinearJob(SEXP job)
      : TableJob(job),
        moments_(as_moments(field(job, "moments"), table_)),
        l2_(real_field(job, "l2")),
        standardize_(flag_field(job, "standardize")) {}

  size_t steps() const override { return 1; }

  void run(Context& context) override {
    fit_ = fit_linear_model({table_, moments_}, response_, l2_, standardize_,
                            context);
    context.finish_step();
  }

  Rcpp::List result(Context& /*context*/) override {
    return Rcpp::List::create(Named("coefficients") = fit_.coefficients,
                              Named("origins") = fit_.origins,
                              Named("converged") = fit_.converged);
  }

 private:
  std::vector<Moments> moments_;
  double l2_;
  bool standardize_;
  LinearFit fit_;
};

// Members are trees with the `settings`, unless there is an R function
// `fit_member`, which takes the weights and returns a member's scores.
class AdaBoostJob : public TableJob {
 public:
  explicit AdaBoostJob(SEXP job)
      : TableJob(job), settings_(as_adaboost_settings(job)) {
    if (has_field(job, "fit_member")) {
      fit_member_ = [fit = field(job, "fit_member")](View<double> weights) {
        return Rcpp::as<std::vector<double>>(call_r(fit, to_r(weights)));
      };
    } else {
      tree_settings_ = as_cart_settings(field(job, "settings"));
      seed_ = static_cast<uint32_t>(Rcpp::as<int>(field(job, "seed")));
    }
  }

  size_t steps() const override { return settings_.rounds; }

  void run(Context& context) override {
    if (fit_member_) {
      fit_ = adaboost_learner(settings_, response_, fit_member_, context);
      return;
    }
    fit_ = adaboost_trees(settings_, response_,
                          bin_table(table_, tree_settings_.max_bins, context),
                          tree_settings_, seed_, context);
  }

  Rcpp::List result(Context& context) override {
    return Rcpp::List::create(
        Named("trees") = to_r_trees(fit_.trees, context),
        Named("errors") = fit_.errors, Named("alphas") = fit_.alphas,
        Named("curve") = fit_.curve,
        Named("ending") = static_cast<int>(fit_.stop_reason) + 1,
        Named("last_error") = fit_.last_error);
  }

 private:
  AdaBoostSettings settings_;
  FitWeighted fit_member_;
  CartSettings tree_settings_;
  uint32_t seed_ = 0;
  AdaBoostFit fit_;
};

class BoostingJob : public Job {
 public:
  explicit BoostingJob(SEXP job)
      : settings_(as_boost_settings(job)),
        configs_(as_tree_configs(job)),
        shares_(view<double>(field(job, "shares"))) {
    settings_.first_round = count_field(job, "first_round");
    settings_.side_by_side = flag_field(job, "side_by_side");
    settings_.ends_in_refit = flag_field(job, "ends_in_refit");
    settings_.seconds = real_field(job, "seconds");
  }

  size_t steps() const override { return settings_.rounds * configs_.size(); }

  void run(Context& context) override {
    fit_ = boost_and_blend(std::move(configs_), settings_, shares_, context);
  }

  Rcpp::List result(Context& context) override {
    const BoostHistory& history = fit_.history;
    return Rcpp::List::create(
        Named("trees") = to_r_trees(fit_.trees, context),
        Named("starts") = fit_.starts, Named("round_ends") = fit_.round_ends,
        Named("curve") = history.curve, Named("baseline") = history.baseline,
        Named("factors") = fit_.factors,
        Named("best_scores") = history.best_scores,
        Named("config_weights") = fit_.config_weights,
        Named("config_rounds") = fit_.config_rounds,
        Named("out_of_time") = fit_.out_of_time);
  }

 private:
  BoostSettings settings_;
  std::vector<TreeConfig> configs_;
  View<double> shares_;
  BlendedFit fit_;
};

class NetJob : public Job {
 public:
  explicit NetJob(SEXP job)
      : shape_(as_net_shape(field(job, "shape"))),
        settings_(as_net_settings(job)),
        plan_(as_net_plan(job)) {}

  size_t steps() const override { return settings_.epochs; }

  void run(Context& context) override {
    fit_ = train_nets(shape_, settings_, plan_, context);
  }

  Rcpp::List result(Context& /*context*/) override {
    Rcpp::NumericMatrix parameters =
        new_scores(shape_.size(), fit_.nets.size());
    double* next = parameters.begin();
    for (const std::vector<float>& net : fit_.nets) {
      next = std::copy(net.begin(), net.end(), next);
    }
    return Rcpp::List::create(Named("parameters") = parameters,
                              Named("scores") = fit_.scores,
                              Named("curve") = fit_.curve,
                              Named("epochs") = static_cast<int>(fit_.epochs));
  }

 private:
  NetShape shape_;
  NetSettings settings_;
  NetPlan plan_;
  NetFit fit_;
};

std::unique_ptr<Job> make_job(SEXP job) {
  const std::string kind = text_of(field(job, "kind"));
  if (kind == "trees") return std::make_unique<ForestJob>(job);
  if (kind == "isolation") return std::make_unique<IsolationJob>(job);
  if (kind == "linear") return std::make_unique<LinearJob>(job);
  if (kind == "net") return std::make_unique<NetJob>(job);
  if (kind == "adaboost") return std::make_unique<AdaBoostJob>(job);
  return std::make_unique<BoostingJob>(job);
}

}  // namespace

// This also notices a time limit set by setTimeLimit().
// [[Rcpp::export(rng = false)]]
void core_notice_interrupt() { R_CheckUserInterrupt(); }

// Whether the AVX2 kernels are in use, so that tests know what they compare.
// [[Rcpp::export(rng = false)]]
bool core_uses_avx2() { return uses_avx2(); }

// [[Rcpp::export(rng = false)]]
Rcpp::List core_run_jobs(const Rcpp::List& descriptions, SEXP run) {
  std::vector<std::unique_ptr<Job>> jobs;
  size_t steps = 0;
  for (SEXP job : descriptions) {
    jobs.push_back(make_job(job));
    steps += jobs.back()->steps();
  }

  Context context = as_context(run);
  context.expect_steps(steps);
  context.parallel_for_if(
      jobs.size() >= 2 * context.threads(), jobs.size(),
      [&](size_t i, size_t /*worker*/) { jobs[i]->run(context); });

  Rcpp::List results(jobs.size());
  for (size_t i = 0; i < jobs.size(); ++i) {
    results[static_cast<R_xlen_t>(i)] = jobs[i]->result(context);
  }
  return results;
}

// How often member `number`, counted from 1, drew each row and each column.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_draw_bag(SEXP plan, int number) {
  BagPlan::Counts counts;
  as_bag_plan(plan).draw(number - 1, counts);
  return Rcpp::List::create(Named("rows") = counts.rows,
                            Named("columns") = counts.columns);
}

// [[Rcpp::export(rng = false)]]
Rcpp::RawVector core_out_of_bag(SEXP plan, SEXP training_rows, SEXP run) {
  Context context = as_context(run);
  const BagPlan bags = as_bag_plan(plan);
  const View<int32_t> rows = view<int32_t>(training_rows);
  Rcpp::RawVector mask = new_mask(bags.count, rows.size());
  mark_out_of_bag(bags, rows, as_mask(mask, bags.count, rows.size()), context);
  return mask;
}
