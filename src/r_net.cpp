#include "r_net.h"

#include <algorithm>
#include <numeric>

#include "net/pass.h"

namespace copse {
namespace {

// From list(table, response), or NULL for no rows.
NetRows as_net_rows(SEXP rows) {
  if (Rf_isNull(rows) != FALSE) return {};
  const Table table = as_table(field(rows, "table"));
  return {table, as_response(field(rows, "response"), table.rows)};
}

}  // namespace

NetShape as_net_shape(SEXP shape) {
  SEXP knots = field(shape, "knots");
  const View<int32_t> vectors = view<int32_t>(field(shape, "vectors"));
  const View<int32_t> widths = view<int32_t>(field(shape, "widths"));
  constexpr const char* kDamage = "its embeddings differ in length";
  require_intact(TYPEOF(knots) == VECSXP && vectors.size() == widths.size() &&
                     static_cast<size_t>(Rf_xlength(knots)) == widths.size(),
                 kDamage);
  std::vector<Embedding> embeddings(widths.size());
  for (size_t j = 0; j < widths.size(); ++j) {
    Embedding& own = embeddings[j];
    own = {view<double>(VECTOR_ELT(knots, static_cast<R_xlen_t>(j))),
           static_cast<size_t>(vectors[j]), static_cast<size_t>(widths[j])};
    require_intact(own.knots.empty() || own.knots.size() == own.vectors,
                   kDamage);
  }
  return {std::move(embeddings), view<int32_t>(field(shape, "units"))};
}

NetSettings as_net_settings(SEXP job) {
  return {view<double>(field(job, "start")), count_field(job, "epochs"),
          count_field(job, "batch_rows"), real_field(job, "learning_rate"),
          real_field(job, "dropout")};
}

NetPlan as_net_plan(SEXP job) {
  NetPlan plan{{},
               count_field(job, "nets"),
               static_cast<uint32_t>(Rf_asInteger(field(job, "seed"))),
               real_field(job, "seconds")};
  for (SEXP fold : Rcpp::List(field(job, "folds"))) {
    plan.folds.push_back({as_net_rows(field(fold, "training")),
                          as_net_rows(field(fold, "validation"))});
  }
  return plan;
}

}  // namespace copse

using namespace copse;

// The sum of the nets' scores times their `shares`. `parameters` has a column
// for each net.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_net_scores(SEXP shape, SEXP parameters,
                                    const std::vector<double>& shares,
                                    SEXP table, SEXP run) {
  Context context = as_context(run);
  const NetShape net = as_net_shape(shape);
  const Table data = as_table(table);
  const View<double> all = view<double>(parameters);
  require_intact(all.size() == net.size() * shares.size(),
                 "its parameters do not match its layers");
  Rcpp::NumericMatrix scores = new_scores(data.rows, net.outputs());
  std::fill(scores.begin(), scores.end(), 0);
  std::vector<float> own(net.size());
  for (size_t n = 0; n < shares.size(); ++n) {
    std::copy_n(&all[n * own.size()], own.size(), own.begin());
    add_net_scores(net, own, shares[n], data, span_of(scores), context);
  }
  return scores;
}

// For tests: the `parameters` that a job's first net starts with, plus the
// `change`, and there the `gradient` of the summed loss of its training rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_net_gradient(SEXP job, const std::vector<double>& change) {
  const NetShape shape = as_net_shape(field(job, "shape"));
  const NetSettings settings = as_net_settings(job);
  const NetRows rows = as_net_plan(job).folds.at(0).training;
  Trainee trainee(shape, settings, Random(1, 0), uses_avx2());
  for (size_t i = 0; i < shape.size(); ++i) {
    trainee.parameters()[i] += static_cast<float>(change.at(i));
  }
  std::vector<float> positions(rows.table.rows * shape.embeddings.size());
  shape.find_positions(rows.table, 0, rows.table.rows, positions.data());
  std::vector<uint32_t> all(rows.table.rows);
  std::iota(all.begin(), all.end(), 0);
  const View<float> gradient =
      trainee.find_gradient(positions.data(), all, rows.response, 1);
  return Rcpp::List::create(Rcpp::Named("parameters") = trainee.parameters(),
                            Rcpp::Named("gradient") = std::vector<double>(
                                gradient.begin(), gradient.end()));
}
