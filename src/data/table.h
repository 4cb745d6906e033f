#ifndef COPSE_DATA_TABLE_H_
#define COPSE_DATA_TABLE_H_

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/context.h"
#include "base/span.h"

namespace copse {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
constexpr int32_t kNoInteger = std::numeric_limits<int32_t>::min();

// One predictor, read where the caller keeps it. Missing values read as NaN,
// and a factor's levels as 1, 2, ....
struct Column {
  // One of these holds the stored values.
  View<double> reals;
  View<int32_t> integers;
  // A sparse column stores values for these ascending rows; the rest are zero.
  bool sparse = false;
  View<int32_t> stored_rows;
  // Positive for an unordered factor.
  uint32_t levels = 0;

  size_t stored_count() const { return reals.size() + integers.size(); }

  double stored_value(size_t i) const {
    if (integers.empty()) return reals[i];
    return integers[i] == kNoInteger ? kMissing : integers[i];
  }

  double value_at(size_t row) const {
    if (!sparse) return stored_value(row);
    const size_t i = stored_before(row);
    const bool stored =
        i < stored_rows.size() && static_cast<size_t>(stored_rows[i]) == row;
    return stored ? reals[i] : 0;
  }

  size_t count_missing() const {
    size_t missing = 0;
    for (const double value : reals) missing += std::isnan(value) ? 1 : 0;
    for (const int32_t value : integers) missing += value == kNoInteger ? 1 : 0;
    return missing;
  }

  size_t count_infinite() const {
    return std::count_if(reals.begin(), reals.end(),
                         [](double value) { return std::isinf(value); });
  }

  // Calls visit(row, value) for the stored values of rows [from, to).
  template <class Visit>
  void for_each_stored(size_t from, size_t to, Visit visit) const {
    if (!sparse) {
      for (size_t row = from; row < to; ++row) visit(row, stored_value(row));
      return;
    }
    const size_t last = stored_before(to);
    for (size_t i = stored_before(from); i < last; ++i) {
      visit(static_cast<size_t>(stored_rows[i]), reals[i]);
    }
  }

 private:
  size_t stored_before(size_t row) const {
    return std::lower_bound(stored_rows.begin(), stored_rows.end(),
                            static_cast<int32_t>(row)) -
           stored_rows.begin();
  }
};

struct Table {
  size_t rows = 0;
  std::vector<Column> columns;
};

// Calls visit(j) for every column, on threads if the table is large enough.
template <class Visit>
void for_each_column(const Table& table, Context& context, Visit visit) {
  const size_t per_task = (size_t{1} << 16) / (table.rows + 1) + 1;
  context.for_blocks(table.columns.size(), per_task,
                     [&](size_t from, size_t to) {
                       for (size_t j = from; j < to; ++j) visit(j);
                     });
}

}  // namespace copse

#endif  // COPSE_DATA_TABLE_H_
