// Bindings that look at every column of a table, where R's loops would take
// longer than predicting a row.

#include <algorithm>

#include "r_convert.h"

using namespace copse;
using Rcpp::Named;

namespace {

bool is_plain_number(SEXP x) {
  return (TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP) &&
         Rf_isObject(x) == FALSE && Rf_isArray(x) == FALSE;
}

bool is_plain_label(SEXP x) {
  const R_xlen_t classes = Rf_xlength(Rf_getAttrib(x, R_ClassSymbol));
  const bool is_factor = Rf_isFactor(x) != FALSE &&
                         classes == (Rf_isOrdered(x) != FALSE ? 2 : 1) &&
                         TYPEOF(Rf_getAttrib(x, R_LevelsSymbol)) == STRSXP;
  return (is_factor || (TYPEOF(x) == STRSXP && classes == 0)) &&
         Rf_isArray(x) == FALSE &&
         Rf_isNull(Rf_getAttrib(x, R_NamesSymbol)) != FALSE;
}

// Each label's place among `levels`, or NA. Says whether some label has none.
SEXP match_labels(SEXP x, SEXP levels, int& unmatched) {
  const R_xlen_t rows = Rf_xlength(x);
  if (TYPEOF(x) == STRSXP) {
    SEXP places = Rf_match(levels, x, NA_INTEGER);
    const int* first = INTEGER(places);
    unmatched =
        static_cast<int>(std::count(first, first + rows, NA_INTEGER) > 0);
    return places;
  }
  SEXP own = Rf_getAttrib(x, R_LevelsSymbol);
  const auto count = static_cast<uint32_t>(Rf_xlength(own));
  SEXP places = PROTECT(Rf_allocVector(INTSXP, rows));
  const int* codes = INTEGER_RO(x);
  // One row need not match thousands of levels.
  const bool only_one = rows == 1 && static_cast<uint32_t>(*codes) - 1 < count;
  if (only_one) own = Rf_ScalarString(STRING_ELT(own, *codes - 1));
  const int* of_level = INTEGER(Rf_match(levels, PROTECT(own), NA_INTEGER));
  std::transform(codes, codes + rows, INTEGER(places), [&](int code) {
    const uint32_t level = static_cast<uint32_t>(code) - 1;
    if (level >= count) return NA_INTEGER;
    const int place = of_level[only_one ? 0 : level];
    unmatched |= static_cast<int>(place == NA_INTEGER);
    return place;
  });
  UNPROTECT(2);
  return places;
}

}  // namespace

// Whether each element of a list is `rows` numbers with no class or shape or,
// if `labels` count, as many of plain text or of a plain factor.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector core_are_plain(const Rcpp::List& vectors, double rows,
                                   bool labels) {
  Rcpp::LogicalVector plain(vectors.size());
  for (R_xlen_t j = 0; j < vectors.size(); ++j) {
    SEXP x = vectors[j];
    plain[j] = static_cast<int>(
        (is_plain_number(x) || (labels && is_plain_label(x))) &&
        static_cast<double>(Rf_xlength(x)) == rows);
  }
  return plain;
}

// Encodes the plain labels among `vectors` whose `types` have levels. Returns
// the `vectors`, the count of `levels` of each unordered type, which columns
// are `unread` as yet, and which may have `unmatched` labels.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_encode_labels(const Rcpp::List& vectors,
                              const Rcpp::List& types) {
  const R_xlen_t count = vectors.size();
  require_intact(types.size() == count, "its columns do not match its schema");
  Rcpp::List encoded(count);
  Rcpp::IntegerVector counts(count);
  Rcpp::LogicalVector unread(count);
  Rcpp::LogicalVector unmatched(count);
  for (R_xlen_t j = 0; j < count; ++j) {
    SEXP x = encoded[j] = VECTOR_ELT(vectors, j);
    SEXP type = types[j];
    if (Rf_xlength(type) == 0) {
      unread[j] =
          static_cast<int>(Rf_isNull(x) == FALSE && !is_plain_number(x));
      continue;
    }
    SEXP levels = field(type, "levels");
    if (text_of(field(type, "kind")) == "category") {
      counts[j] = Rf_length(levels);
    }
    unread[j] =
        static_cast<int>(TYPEOF(levels) != STRSXP || !is_plain_label(x));
    if (unread[j] == TRUE) continue;
    encoded[j] = Rcpp::unwindProtect(
        [&] { return match_labels(x, levels, unmatched[j]); });
  }
  return Rcpp::List::create(Named("vectors") = encoded,
                            Named("levels") = counts, Named("unread") = unread,
                            Named("unmatched") = unmatched);
}
