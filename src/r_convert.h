#ifndef COPSE_R_CONVERT_H_
#define COPSE_R_CONVERT_H_

// Conversions between R objects and the core's types. Views point into the R
// objects, which must outlive them.

#include <Rcpp.h>

#include <string>
#include <type_traits>
#include <vector>

#include "base/context.h"
#include "base/damage.h"
#include "base/span.h"
#include "data/moments.h"
#include "data/response.h"
#include "data/row_mask.h"
#include "data/table.h"
#include "tree/tree.h"

namespace copse {

// NULL if the list has no such element.
SEXP field(SEXP list, const char* name);

// NULL gives an empty view.
template <class T>
View<T> view(SEXP vector) {
  constexpr const char* kDamage = "one of its vectors has the wrong type";
  if (Rf_isNull(vector)) return {};
  const auto size = static_cast<size_t>(Rf_xlength(vector));
  if constexpr (std::is_same_v<T, double>) {
    require_intact(TYPEOF(vector) == REALSXP, kDamage);
    return {REAL_RO(vector), size};
  } else {
    require_intact(TYPEOF(vector) == INTSXP || TYPEOF(vector) == LGLSXP,
                   kDamage);
    return {INTEGER_RO(vector), size};
  }
}

inline Span<double> span_of(SEXP doubles) {
  return {REAL(doubles), static_cast<size_t>(Rf_xlength(doubles))};
}

inline Span<uint8_t> bytes_of(SEXP raw) {
  return {RAW(raw), static_cast<size_t>(Rf_xlength(raw))};
}

inline Rcpp::NumericVector to_r(View<double> values) {
  return Rcpp::NumericVector(values.begin(), values.end());
}

Rcpp::NumericMatrix new_scores(size_t rows, size_t outputs);

// Calls an R function, open to interrupts. Any jump out of it becomes an
// exception, which R resumes once the threads are joined and the stack unwound.
template <class... Arguments>
Rcpp::RObject call_r(SEXP function, const Arguments&... arguments) {
  const Rcpp::Language call(Rcpp::Function(function), arguments...);
  return Rcpp::Language("allowInterrupts", call).fast_eval(R_BaseEnv);
}

// A whole number, or Inf for kUnlimited.
size_t count_field(SEXP list, const char* name);

inline double real_field(SEXP list, const char* name) {
  return Rcpp::as<double>(field(list, name));
}
inline bool flag_field(SEXP list, const char* name) {
  return Rf_asLogical(field(list, name)) == TRUE;
}
inline bool has_field(SEXP list, const char* name) {
  return Rf_isNull(field(list, name)) == FALSE;
}

// Anything but a string gives "".
std::string text_of(SEXP string);

// Whether the processor has AVX2, and `options(copse.portable)` allows its use.
bool uses_avx2();

// From list(threads, report), where `report` is NULL or takes the share done.
Context as_context(SEXP run);

// From list(rows, vectors, matrix, in_matrix, levels).
Table as_table(SEXP table);

// From list(task, values, weights, classes, case_weights, knots, horizon).
Response as_response(SEXP response, size_t rows);

// From what core_moments() returns.
std::vector<Moments> as_moments(SEXP matrix, const Table& table);

Rcpp::RawVector new_mask(size_t members, size_t rows);
// NULL gives an empty mask.
RowMask as_mask(SEXP bytes, size_t members, size_t rows);

// A model's trees lie end to end, in one vector for each of a tree's arrays.
// The matrix `starts` has a row for each array, named after it, and a column of
// offsets for each tree. Its last column has the lengths.
std::vector<TreeView> as_trees(SEXP trees, size_t first, size_t count);
// Empties the trees as it copies them.
Rcpp::List to_r_trees(std::vector<Tree>& trees, Context& context);

}  // namespace copse

#endif  // COPSE_R_CONVERT_H_
