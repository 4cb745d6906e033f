// Bindings for the steps of the data layer that must be fast on wide tables.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "data/fingerprint.h"
#include "r_convert.h"

// Whether each element of a list is `rows` numbers with no class or shape.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector core_are_plain_numbers(const Rcpp::List& vectors,
                                           double rows) {
  Rcpp::LogicalVector plain(vectors.size());
  for (R_xlen_t j = 0; j < vectors.size(); ++j) {
    SEXP vector = vectors[j];
    plain[j] = static_cast<int>(
        (TYPEOF(vector) == REALSXP || TYPEOF(vector) == INTSXP) &&
        Rf_isObject(vector) == FALSE && Rf_isArray(vector) == FALSE &&
        static_cast<double>(Rf_xlength(vector)) == rows);
  }
  return plain;
}

// [[Rcpp::export(rng = false)]]
std::vector<int> core_count_missing(SEXP table, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table data = as_table(table);
  std::vector<int> counts(data.columns.size());
  // A thread is not worth starting for a few rows.
  constexpr size_t kCellsPerTask = size_t{1} << 16;
  const size_t per_task = kCellsPerTask / (data.rows + 1) + 1;
  context.parallel_for(
      counts.size() / per_task + 1, [&](size_t task, size_t /*worker*/) {
        const size_t last = std::min((task + 1) * per_task, counts.size());
        for (size_t j = task * per_task; j < last; ++j) {
          counts[j] = static_cast<int>(data.columns[j].count_missing());
        }
      });
  return counts;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_fingerprints(SEXP table, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table data = as_table(table);
  Rcpp::NumericVector fingerprints(static_cast<R_xlen_t>(data.rows));
  fingerprint_rows(data, span_of(fingerprints), context);
  return fingerprints;
}

// A random order of 1, ..., size that leaves R's generator alone.
// [[Rcpp::export(rng = false)]]
std::vector<int> core_shuffle(int size, int seed, int stream) {
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 1);
  copse::Random(static_cast<uint32_t>(seed), stream).shuffle<int>(order);
  return order;
}
