// Bindings for the data layer: what must be fast on wide tables, and shuffles
// and seeds that leave R's generator alone.

#include <array>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "data/fingerprint.h"
#include "data/moments.h"
#include "r_convert.h"

using namespace copse;

namespace {

std::vector<int> count_by_column(SEXP table, SEXP run,
                                 size_t (Column::*count)() const) {
  Context context = as_context(run);
  const Table data = as_table(table);
  std::vector<int> counts(data.columns.size());
  for_each_column(data, context, [&](size_t j) {
    counts[j] = static_cast<int>((data.columns[j].*count)());
  });
  return counts;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<int> core_count_missing(SEXP table, SEXP run) {
  return count_by_column(table, run, &Column::count_missing);
}

// [[Rcpp::export(rng = false)]]
std::vector<int> core_count_infinite(SEXP table, SEXP run) {
  return count_by_column(table, run, &Column::count_infinite);
}

// The sum of the values in each of `count` groups, which are numbered from 1.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_sum_by(const Rcpp::NumericVector& values,
                                const Rcpp::IntegerVector& groups, int count) {
  std::vector<double> sums(count);
  for (R_xlen_t i = 0; i < values.size(); ++i) {
    sums.at(groups[i] - 1) += values[i];
  }
  return sums;
}

// How far errors in the same one of `count` bins agree, in standard deviations
// of what chance gives. It sums products of pairs of rows, so it holds even if
// some rows are noisier than others. The errors' columns have mean 0.
// [[Rcpp::export(rng = false)]]
double core_test_bins(const std::vector<int>& bins, int count,
                      const Rcpp::NumericMatrix& errors) {
  // A bin of few rows counts as if it had so many more.
  constexpr double kPriorRows = 5;
  std::vector<double> rows(count, kPriorRows);
  for (const int bin : bins) rows.at(bin - 1) += 1;
  double agreement = 0;
  double variance = 0;
  for (int k = 0; k < errors.ncol(); ++k) {
    // The sums of the first, second and fourth powers.
    std::vector<std::array<double, 3>> sums(count);
    const double* error = errors.begin() + k * bins.size();
    for (const int bin : bins) {
      const double square = *error * *error;
      sums[bin - 1][0] += *error++;
      sums[bin - 1][1] += square;
      sums[bin - 1][2] += square * square;
    }
    for (int bin = 0; bin < count; ++bin) {
      const auto [sum, squares, fourths] = sums[bin];
      agreement += (sum * sum - squares) / rows[bin];
      variance += 2 * (squares * squares - fourths) / (rows[bin] * rows[bin]);
    }
  }
  return variance > 0 ? agreement / std::sqrt(variance) : 0;
}

// A matrix with each column's centre, scale and density in a column.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_moments(SEXP table, SEXP weights, SEXP run) {
  Context context = as_context(run);
  const Table data = as_table(table);
  const View<double> row_weights = view<double>(weights);
  Rcpp::NumericMatrix result = new_scores(3, data.columns.size());
  const Span<double> cells = span_of(result);
  for_each_column(data, context, [&](size_t j) {
    const Moments moments = moments_of(data.columns[j], data.rows, row_weights);
    cells[3 * j] = moments.centre;
    cells[3 * j + 1] = moments.scale;
    cells[3 * j + 2] = moments.density;
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_fingerprints(SEXP table, SEXP run) {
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
  std::vector<Column> columns;
  for (SEXP vector : vectors) {
    Column& column = columns.emplace_back();
    if (TYPEOF(vector) == REALSXP) {
      column.reals = view<double>(vector);
    } else {
      column.integers = view<int32_t>(vector);
    }
  }
  return digest_columns(columns, ordered);
}

// A random order of 1, ..., size that leaves R's generator alone.
// [[Rcpp::export(rng = false)]]
std::vector<int> core_shuffle(int size, int seed, int stream) {
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 1);
  Random(static_cast<uint32_t>(seed), stream).shuffle<int>(order);
  return order;
}

// A seed of its own for each part of a seeded piece of work.
// [[Rcpp::export(rng = false)]]
int core_derive_seed(int seed, int stream) {
  return static_cast<int>(derive_seed(static_cast<uint32_t>(seed), stream));
}
