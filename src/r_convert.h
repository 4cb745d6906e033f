#ifndef COPSE_R_CONVERT_H_
#define COPSE_R_CONVERT_H_

// Conversions between R objects and the core's types. Views point into the R
// objects, which must outlive them.

#include <Rcpp.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "base/context.h"
#include "base/damage.h"
#include "base/span.h"
#include "data/response.h"
#include "data/table.h"
#include "grow/settings.h"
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

// Whether the processor has AVX2, and `options(copse.portable)` allows its use.
bool uses_avx2();

// From list(threads, report), where `report` is NULL or takes the share done.
Context as_context(SEXP run);

// From what new_table() makes.
Table as_table(SEXP table);

// From list(values, weights, classes).
Response as_response(SEXP response, size_t rows);

Criterion as_criterion(SEXP name);

// A model's trees lie end to end: one vector for each of a tree's arrays, and
// a matrix `starts` with each tree's offsets in a column, then the lengths.
std::vector<TreeView> as_trees(SEXP trees, size_t first, size_t count);
// Empties the trees as it copies them.
Rcpp::List to_r_trees(std::vector<Tree>& trees, Context& context);

}  // namespace copse

#endif  // COPSE_R_CONVERT_H_
