// Bindings for linear models and nearest neighbours.

#include <algorithm>

#include "linear/linear_model.h"
#include "linear/neighbors.h"
#include "r_convert.h"
#include "r_jobs.h"

namespace copse {
namespace {

// From what core_moments() returns.
std::vector<Moments> as_moments(SEXP matrix, const Table& table) {
  const View<double> cells = view<double>(matrix);
  require_intact(cells.size() == 3 * table.columns.size(),
                 "its centres and scales do not match its columns");
  std::vector<Moments> moments(table.columns.size());
  for (size_t j = 0; j < moments.size(); ++j) {
    moments[j] = {cells[3 * j], cells[3 * j + 1], cells[3 * j + 2]};
  }
  return moments;
}

class LinearJob : public Job {
 public:
  explicit LinearJob(SEXP job)
      : table_(as_table(field(job, "table"))),
        response_(as_response(field(job, "response"), table_.rows)),
        moments_(as_moments(field(job, "moments"), table_)),
        features_(table_, moments_),
        l2_(Rcpp::as<double>(field(job, "l2"))),
        standardize_(Rcpp::as<bool>(field(job, "standardize"))) {}

  size_t steps() const override { return 1; }

  void run(Context& context) override {
    fit_ = fit_linear_model(features_, response_, l2_, standardize_, context);
    context.finish_step();
  }

  Rcpp::List result(Context& /*context*/) override {
    std::vector<double> origins(features_.columns());
    for (size_t j = 0; j < origins.size(); ++j) {
      origins[j] = features_.origin(j);
    }
    return Rcpp::List::create(Rcpp::Named("coefficients") = fit_.coefficients,
                              Rcpp::Named("origins") = origins,
                              Rcpp::Named("converged") = fit_.converged);
  }

 private:
  Table table_;
  Response response_;
  std::vector<Moments> moments_;
  Features features_;
  double l2_;
  bool standardize_;
  LinearFit fit_;
};

}  // namespace

std::unique_ptr<Job> make_linear_job(SEXP job) {
  return std::make_unique<LinearJob>(job);
}

}  // namespace copse

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_linear_scores(SEXP table, SEXP moments,
                                       SEXP coefficients, int outputs,
                                       SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table data = as_table(table);
  const std::vector<Moments> columns = as_moments(moments, data);
  const Features features(data, columns);
  const View<double> values = view<double>(coefficients);
  require_intact(values.size() == features.count() * outputs,
                 "its coefficients do not match its columns");
  Rcpp::NumericMatrix scores = new_scores(data.rows, outputs);
  linear_scores(features, values, span_of(scores), context);
  return scores;
}

// `neighbors` is list(table, response, moments, k, standardize, by_distance).
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_neighbor_scores(SEXP neighbors, SEXP table, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table training = as_table(field(neighbors, "table"));
  const Table queries = as_table(table);
  const Response response =
      as_response(field(neighbors, "response"), training.rows);
  const std::vector<Moments> moments =
      as_moments(field(neighbors, "moments"), training);
  const NeighborSettings settings{
      count_field(neighbors, "k"),
      Rf_asLogical(field(neighbors, "by_distance")) == TRUE};
  require_intact(queries.columns.size() == training.columns.size() &&
                     settings.k >= 1 && settings.k <= training.rows,
                 "its neighbours do not match its settings");
  const MetricSpace space(
      training, moments, Rf_asLogical(field(neighbors, "standardize")) == TRUE);
  Rcpp::NumericMatrix scores =
      new_scores(queries.rows, std::max<size_t>(response.classes, 1));
  average_neighbors(space, training, response, queries, settings,
                    span_of(scores), context);
  return scores;
}
