// Bindings that predict one row in few microseconds, for as_predictor().

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "predict/program.h"
#include "r_convert.h"
#include "r_settings.h"

using namespace copse;

namespace {

// A program, with the inputs that it reads from a named list. R keeps one copy
// of each string, so names and labels are found by their addresses.
class RowPredictor {
 public:
  explicit RowPredictor(const Rcpp::List& description)
      : description_(description),
        program_(Rf_xlength(field(description, "steps"))),
        results_(view<int32_t>(field(description, "results"))),
        doubted_(count_field(description, "doubted") - 1) {
    size_t number = 0;
    for (SEXP step : Rcpp::List(field(description, "steps"))) {
      add(step, number++);
    }
  }

  // NULL for a row that predict() might warn of, refuse, or read differently.
  SEXP predict(SEXP row) {
    if (!read(row)) return R_NilValue;
    Context context(1, false, [](double /*done*/) {});
    program_.run(context);
    const auto is_missing = [&](int32_t step) {
      return std::isnan(program_.value(step - 1));
    };
    if (program_.value(doubted_) != 0 ||
        std::any_of(results_.begin(), results_.end(), is_missing)) {
      return R_NilValue;
    }
    SEXP found =
        Rf_allocVector(REALSXP, static_cast<R_xlen_t>(results_.size()));
    std::transform(results_.begin(), results_.end(), REAL(found),
                   [&](int32_t step) { return program_.value(step - 1); });
    return found;
  }

 private:
  struct Input {
    size_t step;
    std::string kind;
    std::unordered_map<SEXP, double> levels = {};
    size_t last_row = 0;
  };

  void add(SEXP step, size_t number) {
    const std::string op = text_of(field(step, "op"));
    Program::Step own;
    for (const int32_t arg : view<int32_t>(field(step, "args"))) {
      own.args.push_back(arg - 1);
    }
    for (const char* name : {"value", "cuts", "values"}) {
      if (has_field(step, name)) own.numbers = view<double>(field(step, name));
    }
    program_.add(op, std::move(own));
    if (op == "input") add_input(step, number);
    if (op == "trees" &&
        count_field(step, "output") == count_field(step, "outputs")) {
      SEXP trees = field(step, "trees");
      program_.add_trees(
          {as_trees(trees, 0, Rf_ncols(field(trees, "starts")) - 1),
           count_field(step, "outputs"),
           as_leaf_reading(text_of(field(step, "reading"))),
           view<double>(field(step, "factors")),
           view<int32_t>(field(step, "levels"))});
    }
  }

  void add_input(SEXP step, size_t number) {
    SEXP type = field(step, "type");
    SEXP levels = field(type, "levels");
    Input input{number, text_of(field(type, "kind"))};
    for (R_xlen_t i = 0; i < Rf_xlength(levels); ++i) {
      input.levels[STRING_ELT(levels, i)] = static_cast<double>(i + 1);
    }
    inputs_.emplace(STRING_ELT(field(step, "name"), 0), std::move(input));
  }

  bool read(SEXP row) {
    SEXP names = Rf_getAttrib(row, R_NamesSymbol);
    if (TYPEOF(row) != VECSXP || TYPEOF(names) != STRSXP) return false;
    size_t found = 0;
    ++rows_;
    for (R_xlen_t j = 0; j < Rf_xlength(row); ++j) {
      auto [input, last] = inputs_.equal_range(STRING_ELT(names, j));
      for (; input != last; ++input, ++found) {
        if (std::exchange(input->second.last_row, rows_) == rows_ ||
            !read_value(VECTOR_ELT(row, j), input->second)) {
          return false;
        }
      }
    }
    return found == inputs_.size() && found > 0;
  }

  bool read_value(SEXP x, const Input& input) {
    if (Rf_isVectorAtomic(x) == FALSE || XLENGTH(x) != 1) return false;
    double& value = program_.value(input.step);
    if (!input.levels.empty()) return read_label(x, input, value);
    const bool is_plain = Rf_isObject(x) == FALSE;
    const bool is_number = TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP;
    const bool suits =
        input.kind == "logical"
            ? is_plain && TYPEOF(x) == LGLSXP
            : is_number &&
                  ((input.kind == "number" && is_plain) ||
                   (input.kind == "date" && Rf_inherits(x, "Date") != FALSE) ||
                   (input.kind == "time" &&
                    Rf_inherits(x, "POSIXct") != FALSE));
    if (suits) value = Rf_asReal(x);
    return suits;
  }

  static bool read_label(SEXP x, const Input& input, double& value) {
    SEXP label = nullptr;
    if (TYPEOF(x) == STRSXP) label = STRING_ELT(x, 0);
    if (Rf_isFactor(x) != FALSE) {
      SEXP levels = Rf_getAttrib(x, R_LevelsSymbol);
      const int code = INTEGER_ELT(x, 0);
      if (code == NA_INTEGER) label = NA_STRING;
      if (TYPEOF(levels) == STRSXP && code >= 1 && code <= XLENGTH(levels)) {
        label = STRING_ELT(levels, code - 1);
      }
    }
    const auto level = input.levels.find(label);
    value = level == input.levels.end() ? kMissing : level->second;
    return label == NA_STRING || level != input.levels.end();
  }

  // The views and the strings point into it.
  Rcpp::List description_;
  Program program_;
  View<int32_t> results_;
  size_t doubted_;
  std::unordered_multimap<SEXP, Input> inputs_;
  size_t rows_ = 0;
};

}  // namespace

// From list(steps, results, doubted).
// [[Rcpp::export(rng = false)]]
SEXP core_row_predictor(const Rcpp::List& program) {
  return Rcpp::XPtr<RowPredictor>(new RowPredictor(program));
}

// FALSE if the pointer was saved, and so points nowhere.
// [[Rcpp::export(rng = false)]]
SEXP core_predict_row(SEXP pointer, SEXP row) {
  auto* predictor = static_cast<RowPredictor*>(R_ExternalPtrAddr(pointer));
  return predictor == nullptr ? Rf_ScalarLogical(FALSE)
                              : predictor->predict(row);
}
