// Bindings for the data layer: what must be fast on wide tables, and shuffles
// and seeds that leave R's generator alone.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "data/fingerprint.h"
#include "data/moments.h"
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

namespace {

// Calls visit(j) for every column, on threads if the table is large enough.
template <class Visit>
void for_each_column(const copse::Table& table, SEXP run, Visit visit) {
  constexpr size_t kCellsPerTask = size_t{1} << 16;
  copse::as_context(run).for_blocks(table.columns.size(),
                                    kCellsPerTask / (table.rows + 1) + 1,
                                    [&](size_t from, size_t to) {
                                      for (size_t j = from; j < to; ++j) {
                                        visit(j);
                                      }
                                    });
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<int> core_count_missing(SEXP table, SEXP run) {
  const copse::Table data = copse::as_table(table);
  std::vector<int> counts(data.columns.size());
  for_each_column(data, run, [&](size_t j) {
    counts[j] = static_cast<int>(data.columns[j].count_missing());
  });
  return counts;
}

// [[Rcpp::export(rng = false)]]
std::vector<int> core_count_infinite(SEXP table, SEXP run) {
  const copse::Table data = copse::as_table(table);
  std::vector<int> counts(data.columns.size());
  for_each_column(data, run, [&](size_t j) {
    const copse::View<double> values = data.columns[j].reals;
    counts[j] = static_cast<int>(std::count_if(
        values.begin(), values.end(), [](double x) { return std::isinf(x); }));
  });
  return counts;
}

// A matrix with each column's centre, scale and density in a column.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_moments(SEXP table, SEXP weights, SEXP run) {
  using namespace copse;
  const Table data = as_table(table);
  const View<double> row_weights = view<double>(weights);
  Rcpp::NumericMatrix result = new_scores(3, data.columns.size());
  const Span<double> cells = span_of(result);
  for_each_column(data, run, [&](size_t j) {
    const Moments moments = moments_of(data.columns[j], data.rows, row_weights);
    cells[3 * j] = moments.centre;
    cells[3 * j + 1] = moments.scale;
    cells[3 * j + 2] = moments.density;
  });
  return result;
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

// A 53-bit hash of a list of numeric vectors or NULLs. Unless `ordered`, each
// vector counts as a set.
// [[Rcpp::export(rng = false)]]
double core_digest(const Rcpp::List& vectors, bool ordered) {
  using namespace copse;
  uint64_t digest = 0;
  for (SEXP vector : vectors) {
    Column column;
    if (TYPEOF(vector) == REALSXP) {
      column.reals = view<double>(vector);
    } else {
      column.integers = view<int32_t>(vector);
    }
    digest = mix_bits(digest + 1) + digest_values(column, ordered);
  }
  return static_cast<double>(digest >> 11);
}

// A random order of 1, ..., size that leaves R's generator alone.
// [[Rcpp::export(rng = false)]]
std::vector<int> core_shuffle(int size, int seed, int stream) {
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 1);
  copse::Random(static_cast<uint32_t>(seed), stream).shuffle<int>(order);
  return order;
}

// A seed of its own for each part of a seeded piece of work.
// [[Rcpp::export(rng = false)]]
int core_derive_seed(int seed, int stream) {
  // Members draw their bags from the streams that count up from zero.
  copse::Random random(static_cast<uint32_t>(seed),
                       ~static_cast<uint64_t>(stream));
  return static_cast<int>(random.below(INT32_MAX));
}
