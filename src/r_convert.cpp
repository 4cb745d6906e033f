#include "r_convert.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "kernels/processor.h"

namespace copse {
namespace {

constexpr const char* kBadTable = "its columns do not match its schema";

void point_at(SEXP values, size_t from, size_t rows, Column& column) {
  require_intact(from + rows <= static_cast<size_t>(Rf_xlength(values)),
                 kBadTable);
  if (TYPEOF(values) == REALSXP) {
    column.reals = view<double>(values).slice(from, from + rows);
  } else {
    column.integers = view<int32_t>(values).slice(from, from + rows);
  }
}

// The slots of a dgCMatrix, which R has validated.
struct SparseMatrix {
  View<int32_t> starts;
  View<int32_t> rows;
  View<double> values;

  void point_at_column(size_t j, Column& column) const {
    require_intact(j + 1 < starts.size(), kBadTable);
    column.sparse = true;
    column.stored_rows = rows.slice(starts[j], starts[j + 1]);
    column.reals = values.slice(starts[j], starts[j + 1]);
  }
};

SparseMatrix as_sparse_matrix(SEXP matrix) {
  const auto slot = [&](const char* name) {
    return R_do_slot(matrix, Rf_install(name));
  };
  return {view<int32_t>(slot("p")), view<int32_t>(slot("i")),
          view<double>(slot("x"))};
}

}  // namespace

SEXP field(SEXP list, const char* name) {
  require_intact(TYPEOF(list) == VECSXP, "one of its parts is not a list");
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  return R_NilValue;
}

Rcpp::NumericMatrix new_scores(size_t rows, size_t outputs) {
  // R may fail to find the memory, and must not jump over running threads.
  return Rcpp::unwindProtect([&] {
    return Rf_allocMatrix(REALSXP, static_cast<int>(rows),
                          static_cast<int>(outputs));
  });
}

size_t count_field(SEXP list, const char* name) {
  SEXP value = field(list, name);
  const double count = Rf_isNumeric(value) != FALSE ? Rf_asReal(value) : -1;
  require_intact(count >= 0, "one of its counts is not a count");
  return count > UINT32_MAX ? kUnlimited : static_cast<size_t>(count);
}

bool uses_avx2() {
  return processor_has_avx2() &&
         Rf_asLogical(Rf_GetOption1(Rf_install("copse.portable"))) != TRUE;
}

Context as_context(SEXP run) {
  SEXP report = field(run, "report");
  return {count_field(run, "threads"), uses_avx2(), [report](double done) {
            call_r(Rcpp::Environment::namespace_env("copse").get("heartbeat"));
            if (Rf_isNull(report) == FALSE) call_r(report, done);
          }};
}

Table as_table(SEXP table) {
  SEXP vectors = field(table, "vectors");
  SEXP matrix = field(table, "matrix");
  const View<int32_t> matrix_columns = view<int32_t>(field(table, "in_matrix"));
  const View<int32_t> levels = view<int32_t>(field(table, "levels"));
  require_intact(TYPEOF(vectors) == VECSXP &&
                     matrix_columns.size() == levels.size() &&
                     static_cast<size_t>(Rf_xlength(vectors)) == levels.size(),
                 kBadTable);
  const bool sparse = Rf_isS4(matrix) != FALSE;
  const SparseMatrix slots = sparse ? as_sparse_matrix(matrix) : SparseMatrix();

  Table result{count_field(table, "rows"), std::vector<Column>(levels.size())};
  for (size_t j = 0; j < levels.size(); ++j) {
    Column& column = result.columns[j];
    column.levels = static_cast<uint32_t>(levels[j]);
    SEXP vector = VECTOR_ELT(vectors, static_cast<R_xlen_t>(j));
    if (Rf_isNull(vector) == FALSE) {
      point_at(vector, 0, result.rows, column);
      continue;
    }
    require_intact(matrix_columns[j] >= 1, kBadTable);
    const size_t source = static_cast<size_t>(matrix_columns[j]) - 1;
    if (sparse) {
      slots.point_at_column(source, column);
    } else {
      point_at(matrix, source * result.rows, result.rows, column);
    }
  }
  return result;
}

Response as_response(SEXP response, size_t rows) {
  const Response result{view<double>(field(response, "values")),
                        view<double>(field(response, "weights")),
                        count_field(response, "classes")};
  require_intact(result.values.size() == rows &&
                     (result.weights.empty() || result.weights.size() == rows),
                 "its response does not match its rows");
  const auto is_class = [&](double value) {
    return value >= 0 && value < static_cast<double>(result.classes);
  };
  require_intact(
      result.classes == 0 ||
          std::all_of(result.values.begin(), result.values.end(), is_class),
      "its response names an unknown class");
  return result;
}

Criterion as_criterion(SEXP name) {
  const std::string text =
      Rf_isString(name) != FALSE ? CHAR(Rf_asChar(name)) : "";
  if (text == "gini") return Criterion::kGini;
  if (text == "entropy") return Criterion::kEntropy;
  if (text == "gain_ratio") return Criterion::kGainRatio;
  require_intact(text == "squared_error", "its criterion is unknown");
  return Criterion::kSquaredError;
}

std::vector<TreeView> as_trees(SEXP trees, size_t first, size_t count) {
  constexpr const char* kBadStarts = "its trees lie outside its arrays";
  const View<double> starts = view<double>(field(trees, "starts"));
  const size_t ends = starts.size() / kTreeArrayCount;
  require_intact(count > 0 && first < ends && count < ends - first, kBadStarts);
  TreeView all;
  for_each_array(
      [&](const char* name, auto& array) {
        using Value = std::decay_t<decltype(array[0])>;
        array = view<Value>(field(trees, name));
      },
      all);

  std::vector<TreeView> views(count);
  const double* start = &starts[first * kTreeArrayCount];
  for (TreeView& tree : views) {
    for_each_array(
        [&](const char* /*name*/, auto& part, const auto& whole) {
          const double from = start[0];
          const double to = start[kTreeArrayCount];
          require_intact(from >= 0 && from <= to &&
                             to <= static_cast<double>(whole.size()),
                         kBadStarts);
          part =
              whole.slice(static_cast<size_t>(from), static_cast<size_t>(to));
          ++start;
        },
        tree, all);
    check_lengths(tree);
  }
  return views;
}

Rcpp::List to_r_trees(std::vector<Tree>& trees, Context& context) {
  Rcpp::NumericMatrix starts(kTreeArrayCount,
                             static_cast<int>(trees.size()) + 1);
  double* start = starts.begin();
  for (const Tree& tree : trees) {
    for_each_array(
        [&](const char* /*name*/, const auto& array) {
          start[kTreeArrayCount] = *start + static_cast<double>(array.size());
          ++start;
        },
        tree);
  }

  Rcpp::List result = Rcpp::List::create(Rcpp::Named("starts") = starts);
  TreeArrays<Span> all;
  for_each_array(
      [&](const char* name, auto& array) {
        using Value = std::decay_t<decltype(array[0])>;
        constexpr int kType = Rcpp::traits::r_sexptype_traits<Value>::rtype;
        const auto size = static_cast<R_xlen_t>(*start++);
        // R may fail to find the memory, and must not jump over the trees.
        Rcpp::Vector<kType> vector =
            Rcpp::unwindProtect([&] { return Rf_allocVector(kType, size); });
        array = {vector.begin(), static_cast<size_t>(size)};
        result.push_back(vector, name);
      },
      all);

  const double* offsets = starts.begin();
  context.parallel_for(trees.size(), [&](size_t t, size_t /*worker*/) {
    const double* offset = offsets + t * kTreeArrayCount;
    for_each_array(
        [&](const char* /*name*/, const auto& part, const auto& whole) {
          std::copy(part.begin(), part.end(),
                    whole.begin() + static_cast<size_t>(*offset++));
        },
        trees[t], all);
    trees[t] = Tree();
  });
  return result;
}

}  // namespace copse
