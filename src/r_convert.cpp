#include "r_convert.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "grow/settings.h"
#include "kernels/vectors.h"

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

// One slot of a dgCMatrix, which R has validated. Other matrices have none.
template <class T>
View<T> slot_of(SEXP matrix, const char* name) {
  if (Rf_isS4(matrix) == FALSE) return {};
  return view<T>(R_do_slot(matrix, Rf_install(name)));
}

// The position of a name, or -1.
R_xlen_t find_name(SEXP names, const char* name) {
  const R_xlen_t count = Rf_xlength(names);
  for (R_xlen_t i = 0; i < count; ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return i;
  }
  return -1;
}

}  // namespace

SEXP field(SEXP list, const char* name) {
  require_intact(TYPEOF(list) == VECSXP, "one of its parts is not a list");
  const R_xlen_t i = find_name(Rf_getAttrib(list, R_NamesSymbol), name);
  return i < 0 ? R_NilValue : VECTOR_ELT(list, i);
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

std::string text_of(SEXP string) {
  return Rf_isString(string) != FALSE ? CHAR(Rf_asChar(string)) : "";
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
  const View<int32_t> starts = slot_of<int32_t>(matrix, "p");
  const View<int32_t> stored_rows = slot_of<int32_t>(matrix, "i");
  const View<double> stored_values = slot_of<double>(matrix, "x");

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
    column.sparse = Rf_isS4(matrix) != FALSE;
    if (column.sparse) {
      require_intact(source + 1 < starts.size(), kBadTable);
      column.stored_rows =
          stored_rows.slice(starts[source], starts[source + 1]);
      column.reals = stored_values.slice(starts[source], starts[source + 1]);
    } else {
      point_at(matrix, source * result.rows, result.rows, column);
    }
  }
  return result;
}

Response as_response(SEXP response, size_t rows) {
  static const std::map<std::string, Task> tasks{
      {"regression", Task::kRegression},
      {"classification", Task::kClassification},
      {"survival", Task::kSurvival},
      {"ranking", Task::kRanking}};
  const auto task = tasks.find(text_of(field(response, "task")));
  require_intact(task != tasks.end(), "its task is unknown");
  SEXP values = field(response, "values");
  const Response result{
      task->second,
      rows,
      static_cast<size_t>(Rf_isMatrix(values) != FALSE ? Rf_ncols(values) : 1),
      view<double>(values),
      view<double>(field(response, "weights")),
      count_field(response, "classes"),
      view<double>(field(response, "case_weights")),
      view<double>(field(response, "knots")),
      Rf_asReal(field(response, "horizon"))};
  result.check();
  return result;
}

std::vector<Moments> as_moments(SEXP matrix, const Table& table) {
  const View<double> cells = view<double>(matrix);
  require_intact(cells.size() == 3 * table.columns.size(),
                 "its centres and scales do not match its columns");
  std::vector<Moments> moments(table.columns.size());
  for (size_t j = 0; j < moments.size(); ++j) {
    moments[j] = {cells[3 * j], cells[3 * j + 1], cells[3 * j + 2]};
  }
  return moments;
}

Rcpp::RawVector new_mask(size_t members, size_t rows) {
  return Rcpp::no_init(
      static_cast<R_xlen_t>(RowMask::bytes_needed(members, rows)));
}

RowMask as_mask(SEXP bytes, size_t members, size_t rows) {
  if (Rf_isNull(bytes) != FALSE) return {};
  const auto size = static_cast<size_t>(Rf_xlength(bytes));
  require_intact(
      TYPEOF(bytes) == RAWSXP && size >= RowMask::bytes_needed(members, rows),
      "its bags do not match its trees");
  return {{RAW(bytes), size}, rows};
}

// One array of all a model's trees, and its row of the matrix `starts`. If it
// has no row, `starts` stays null and the array is empty in every tree.
template <class T>
struct SavedArray {
  View<T> values;
  const double* starts = nullptr;
};

std::vector<TreeView> as_trees(SEXP trees, size_t first, size_t count) {
  constexpr const char* kBadStarts = "its trees lie outside its arrays";
  SEXP matrix = field(trees, "starts");
  const View<double> starts = view<double>(matrix);
  SEXP names = Rf_GetRowNames(Rf_getAttrib(matrix, R_DimNamesSymbol));
  require_intact(Rf_isMatrix(matrix) != FALSE && TYPEOF(names) == STRSXP,
                 "the arrays of its trees have no names");
  const size_t arrays = Rf_nrows(matrix);
  const size_t ends = Rf_ncols(matrix);
  require_intact(count > 0 && first < ends && count < ends - first, kBadStarts);
  TreeArrays<SavedArray> saved;
  for_each_array(
      [&](const char* name, auto& array) {
        using Value = std::decay_t<decltype(array.values[0])>;
        const R_xlen_t row = find_name(names, name);
        if (row >= 0) array = {view<Value>(field(trees, name)), &starts[row]};
      },
      saved);

  std::vector<TreeView> views(count);
  for (size_t t = 0; t < count; ++t) {
    for_each_array(
        [&](const char* /*name*/, auto& part, const auto& array) {
          if (array.starts == nullptr) return;
          const double from = array.starts[(first + t) * arrays];
          const double to = array.starts[(first + t + 1) * arrays];
          require_intact(from >= 0 && from <= to &&
                             to <= static_cast<double>(array.values.size()),
                         kBadStarts);
          part = array.values.slice(static_cast<int64_t>(from),
                                    static_cast<int64_t>(to));
        },
        views[t], saved);
    check_lengths(views[t]);
  }
  return views;
}

Rcpp::List to_r_trees(std::vector<Tree>& trees, Context& context) {
  std::vector<std::string> names;
  for_each_array([&](const char* name) { names.emplace_back(name); });
  const size_t arrays = names.size();
  Rcpp::NumericMatrix starts(static_cast<int>(arrays),
                             static_cast<int>(trees.size()) + 1);
  starts.attr("dimnames") = Rcpp::List::create(names, R_NilValue);
  double* start = starts.begin();
  for (const Tree& tree : trees) {
    for_each_array(
        [&](const char* /*name*/, const auto& array) {
          start[arrays] = *start + static_cast<double>(array.size());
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
    const double* offset = offsets + t * arrays;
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
