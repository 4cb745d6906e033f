// Bindings that predict from fitted models.

#include <algorithm>
#include <cmath>

#include "linear/linear_model.h"
#include "linear/neighbors.h"
#include "predict/predict.h"
#include "r_convert.h"
#include "r_settings.h"

using namespace copse;
using Rcpp::Named;

namespace {

// From list(outputs, reading, mask, output_of_knot).
Ensemble as_mean(SEXP mean, View<TreeView> trees, size_t rows) {
  const size_t outputs = count_field(mean, "outputs");
  const View<int32_t> of_knot = view<int32_t>(field(mean, "output_of_knot"));
  for (const int32_t output : of_knot) {
    require_intact(static_cast<uint32_t>(output) <= outputs,
                   "its times are out of order");
  }
  return {trees,
          outputs,
          as_leaf_reading(text_of(field(mean, "reading"))),
          {},
          as_mask(field(mean, "mask"), trees.size(), rows),
          of_knot};
}

}  // namespace

// A matrix of scores for each of the ascending `counts` of a mean's `trees`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_average_trees(SEXP mean, const std::vector<int>& counts,
                              SEXP table, SEXP run) {
  Context context = as_context(run);
  const Table columns = as_table(table);
  const std::vector<TreeView> views =
      as_trees(field(mean, "trees"), 0, counts.back());
  const Ensemble ensemble = as_mean(mean, views, columns.rows);
  Rcpp::List scores(counts.size());
  std::vector<Stage> stages;
  for (const int count : counts) {
    const Rcpp::NumericMatrix means =
        new_scores(columns.rows, ensemble.outputs);
    scores[static_cast<R_xlen_t>(stages.size())] = means;
    stages.push_back({static_cast<size_t>(count), span_of(means)});
  }
  average_trees(ensemble, columns, stages, context);
  return scores;
}

// The `targets` are a response, perhaps with `error_weights`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_trace_trees(SEXP mean, int count, SEXP table, SEXP targets,
                            SEXP run) {
  Context context = as_context(run);
  const Table columns = as_table(table);
  const Response truth = as_response(targets, columns.rows);
  const View<double> weights = view<double>(field(targets, "error_weights"));
  const std::vector<TreeView> views = as_trees(field(mean, "trees"), 0, count);
  const Ensemble ensemble = as_mean(mean, views, columns.rows);
  require_intact(truth.outputs() == ensemble.outputs &&
                     (weights.empty() || weights.size() == truth.values.size()),
                 "its response does not match its scores");
  Rcpp::NumericMatrix scores = new_scores(columns.rows, ensemble.outputs);
  const std::vector<double> curve = average_trees_with_curve(
      ensemble, columns, truth, weights, span_of(scores), context);
  return Rcpp::List::create(Named("scores") = scores, Named("curve") = curve);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_quantiles_of_draws(SEXP trees, int count, SEXP table,
                                            const std::vector<double>& shares,
                                            SEXP run) {
  Context context = as_context(run);
  const Table columns = as_table(table);
  Rcpp::NumericMatrix quantiles = new_scores(columns.rows, shares.size());
  const std::vector<TreeView> views = as_trees(trees, 0, count);
  quantiles_of_draws(views, columns, shares, span_of(quantiles), context);
  return quantiles;
}

// `start` plus trees `first` to `last`, counted from 1. `factors` has one for
// every tree of the model, or is NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_add_trees(SEXP trees, int first, int last,
                                   SEXP factors, const std::string& reading,
                                   SEXP table, const Rcpp::NumericMatrix& start,
                                   SEXP run) {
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

// Each row's column with the highest score, the first in a tie, or NA if one is
// missing. max.col() takes longer over its arguments than a prediction may.
// [[Rcpp::export(rng = false)]]
std::vector<int> core_top_columns(const Rcpp::NumericMatrix& scores) {
  std::vector<int> tops(scores.nrow(), 1);
  for (int row = 0; row < scores.nrow(); ++row) {
    int& top = tops[row];
    for (int k = 0; k < scores.ncol() && top != NA_INTEGER; ++k) {
      if (scores(row, k) > scores(row, top - 1)) top = k + 1;
      if (std::isnan(scores(row, k))) top = NA_INTEGER;
    }
  }
  return tops;
}

// Each row's probabilities, from its logits.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_softmax(const Rcpp::NumericMatrix& logits) {
  const auto rows = static_cast<size_t>(logits.nrow());
  const View<double> from = view<double>(logits);
  Rcpp::NumericMatrix result = new_scores(rows, logits.ncol());
  const Span<double> to = span_of(result);
  for (size_t row = 0; row < rows; ++row) {
    double top = from[row];
    for (size_t i = row; i < to.size(); i += rows) top = std::max(top, from[i]);
    double sum = 0;
    for (size_t i = row; i < to.size(); i += rows) {
      sum += to[i] = from[i] - top == 0 ? 1 : std::exp(from[i] - top);
    }
    for (size_t i = row; i < to.size(); i += rows) to[i] /= sum;
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_weighted_medians(
    const Rcpp::NumericMatrix& predictions, SEXP alphas, SEXP counts,
    SEXP run) {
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

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_linear_scores(SEXP table, SEXP moments,
                                       SEXP coefficients, int outputs,
                                       SEXP run) {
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
  Context context = as_context(run);
  const Table training = as_table(field(neighbors, "table"));
  const Table queries = as_table(table);
  const Response response =
      as_response(field(neighbors, "response"), training.rows);
  const std::vector<Moments> moments =
      as_moments(field(neighbors, "moments"), training);
  const NeighborSettings settings{count_field(neighbors, "k"),
                                  flag_field(neighbors, "by_distance")};
  require_intact(queries.columns.size() == training.columns.size() &&
                     settings.k >= 1 && settings.k <= training.rows,
                 "its neighbours do not match its settings");
  const MetricSpace space(training, moments,
                          flag_field(neighbors, "standardize"));
  Rcpp::NumericMatrix scores = new_scores(queries.rows, response.outputs());
  average_neighbors(space, training, response, queries, settings,
                    span_of(scores), context);
  return scores;
}

// The reported `total`, and each row's `gradient` and `hessian`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_loss(SEXP loss, SEXP response,
                     const Rcpp::NumericMatrix& scores) {
  const Response truth = as_response(response, scores.nrow());
  const std::unique_ptr<Loss> chosen = as_loss(loss, truth);
  require_intact(chosen->outputs() == static_cast<size_t>(scores.ncol()),
                 "its loss does not match its scores");
  const ScoredRows scored{truth, view<double>(scores)};
  std::vector<Derivative> derivatives(scored.scores.size());
  Context context(1, uses_avx2(), [](double /*done*/) {});
  chosen->prepare(scored, context);
  chosen->prepare_total(scored);
  chosen->differentiate(scored, 0, scored.rows(), derivatives);
  std::vector<double> gradients;
  std::vector<double> hessians;
  for (const Derivative& derivative : derivatives) {
    gradients.push_back(derivative.gradient);
    hessians.push_back(derivative.hessian);
  }
  return Rcpp::List::create(
      Named("total") = chosen->total(scored, 0, scored.rows()),
      Named("gradient") = gradients, Named("hessian") = hessians);
}
