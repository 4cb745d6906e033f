// Bindings for the curves and the metrics of survival and of ranking.

#include <algorithm>

#include "data/risk_sets.h"
#include "loss/baseline.h"
#include "loss/ranking.h"
#include "r_convert.h"

using namespace copse;
using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_baseline(SEXP response, SEXP scores, bool as_odds) {
  const View<double> raw = view<double>(scores);
  const Baseline baseline = fit_baseline(as_response(response, raw.size()), raw,
                                         as_odds, uses_avx2());
  return Rcpp::List::create(Named("logs") = baseline.logs,
                            Named("factor") = baseline.factor);
}

// See write_curves().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_curves(SEXP baseline, bool as_odds, SEXP lengths,
                                SEXP counts, SEXP scores, SEXP run) {
  Context context = as_context(run);
  const View<double> logs = view<double>(field(baseline, "logs"));
  const View<int32_t> knots = view<int32_t>(counts);
  const auto is_count = [&](int32_t count) {
    return static_cast<uint32_t>(count) <= logs.size();
  };
  require_intact(!logs.empty() &&
                     view<double>(lengths).size() == logs.size() + 1 &&
                     std::all_of(knots.begin(), knots.end(), is_count),
                 "its baseline does not match its times");
  const View<double> raw = view<double>(scores);
  Rcpp::NumericMatrix curves = new_scores(raw.size(), knots.size() + 1);
  write_curves(
      {as_odds, {logs.begin(), logs.end()}, real_field(baseline, "factor")},
      view<double>(lengths), knots, raw, span_of(curves), context);
  return curves;
}

// [[Rcpp::export(rng = false)]]
double core_concordance(SEXP response, SEXP ranks) {
  const View<int32_t> order = view<int32_t>(ranks);
  return concordance(as_response(response, order.size()), order);
}

// For each row, the NDCG of its query, or NA if that has no relevant row.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_ndcg(SEXP response, SEXP scores) {
  const View<double> raw = view<double>(scores);
  Queries queries(as_response(response, raw.size()));
  std::vector<double> values(raw.size(), NA_REAL);
  for (size_t query = 0; query < queries.size(); ++query) {
    const View<Queries::Item> items = queries.rank(query, raw);
    const double ndcg = queries.ndcg(items);
    for (const Queries::Item& item : items) values[item.row] = ndcg;
  }
  return values;
}
