// Bindings for gradient boosting, and for adding up boosted trees.

#include <algorithm>
#include <utility>

#include "ensemble/boosted_trees.h"
#include "ensemble/rounds.h"
#include "ensemble/shapes.h"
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
    for (SEXP shape : Rcpp::List(field(job, "shapes"))) {
      shapes_.push_back(
          {as_boosted_tree_settings(field(shape, "settings")), {}});
      for (SEXP lane : Rcpp::List(field(shape, "lanes"))) {
        shapes_.back().lanes.push_back(as_lane(lane, field(job, "loss")));
      }
    }
  }

  size_t steps() const override { return schedule_.rounds * shapes_.size(); }

  void run(Context& context) override {
    size_t done = 0;
    while (done < shapes_.size() && !out_of_time_) {
      boost(shapes_[done++], context);
      out_of_time_ = schedule_.is_over();
    }
    shapes_.resize(done);
    course_ = blend_shapes(shapes_, context);
    trees_ = gather_trees(shapes_, shares_, course_.rounds);
    for (const Shape& shape : shapes_) {
      shape_weights_.push_back(shape.weight);
      shape_rounds_.push_back(static_cast<int>(shape.course.rounds));
    }
    shapes_.clear();
  }

  Rcpp::List result(Context& context) override {
    using Rcpp::Named;
    return Rcpp::List::create(
        Named("trees") = to_r_trees(trees_, context), Named("starts") = starts_,
        Named("rounds") = static_cast<int>(course_.rounds),
        Named("curve") = course_.curve, Named("baseline") = course_.baseline,
        Named("factors") = factors_, Named("best_scores") = course_.best_scores,
        Named("shape_weights") = shape_weights_,
        Named("shape_rounds") = shape_rounds_,
        Named("out_of_time") = out_of_time_);
  }

 private:
  Lane as_lane(SEXP lane, SEXP loss) {
    Lane made{as_booster(lane, loss), nullptr};
    if (Rf_isNull(field(lane, "fit_member")) == FALSE) {
      made.learner = std::make_unique<BoostedLearner>(
          field(lane, "fit_member"), learning_rate_, least_squares_, factors_);
    }
    return made;
  }

  void boost(Shape& shape, Context& context) {
    std::vector<BoostedTrees*> tree_lanes;
    // Every shape starts from the same constants.
    starts_.clear();
    for (Lane& lane : shape.lanes) {
      if (schedule_.first_round == 0) {
        starts_.push_back(lane.booster.start(context));
      }
      if (lane.learner) continue;
      const Table& table = lane.booster.training().table;
      auto trees = std::make_unique<BoostedTrees>(
          bin_table(table, shape.settings.max_bins, context), table.rows,
          shape.settings, learning_rate_, least_squares_, context);
      tree_lanes.push_back(trees.get());
      lane.learner = std::move(trees);
    }
    run_rounds(shape.lanes, schedule_, shape.course, context);
    for (BoostedTrees* lane : tree_lanes) {
      shape.trees.push_back(std::move(lane->trees()));
    }
    for (Lane& lane : shape.lanes) lane.learner.reset();
  }

  double learning_rate_;
  bool least_squares_;
  Schedule schedule_;
  View<double> shares_;
  std::vector<double> factors_;
  std::vector<Shape> shapes_;
  std::vector<std::vector<double>> starts_;
  Course course_;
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
