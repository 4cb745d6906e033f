#ifndef COPSE_LINEAR_FEATURES_H_
#define COPSE_LINEAR_FEATURES_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/span.h"
#include "data/moments.h"
#include "data/table.h"

namespace copse {

// A table as the features of a linear model: the intercept, then one for each
// numeric column and one for each level of a factor. Numbers are divided by
// their scale, and centred unless they are mostly zero.
class Features {
 public:
  Features(const Table& table, View<Moments> moments)
      : table_(table), moments_(moments), starts_{1} {
    for (const Column& column : table.columns) {
      starts_.push_back(starts_.back() + std::max<size_t>(column.levels, 1));
    }
  }

  size_t rows() const { return table_.rows; }
  size_t columns() const { return table_.columns.size(); }
  size_t count() const { return starts_.back(); }
  size_t first_of(size_t j) const { return starts_[j]; }
  double scale(size_t j) const { return moments_[j].scale; }

  // Whether column j has one feature, centred, and so seldom zero.
  bool is_dense(size_t j) const {
    return table_.columns[j].levels == 0 && moments_[j].scale > 0 &&
           moments_[j].density > kMaxSparseDensity;
  }

  // Calls visit(row, feature, value) for column j in rows [from, to), in order,
  // skipping zeros unless the column is dense.
  template <class Visit>
  void for_each(size_t j, size_t from, size_t to, Visit visit) const {
    const Column& column = table_.columns[j];
    const Moments& moments = moments_[j];
    if (!(moments.scale > 0)) return;
    const bool dense = is_dense(j);
    const double zero_at = origin(j);
    const auto emit = [&](size_t row, double value) {
      if (std::isnan(value)) value = moments.centre;
      if (column.levels > 0) {
        const double level =
            std::max(1.0, std::min<double>(column.levels, value));
        visit(row, starts_[j] + static_cast<size_t>(level) - 1, 1.0);
      } else if (dense || value != 0) {
        // Both are halved, because the difference of two doubles may overflow.
        const double scaled = (value / 2 - zero_at / 2) / moments.scale * 2;
        visit(row, starts_[j], std::clamp(scaled, -kLargest, kLargest));
      }
    };
    size_t next = from;
    column.for_each_stored(from, to, [&](size_t row, double value) {
      for (; dense && next < row; ++next) emit(next, 0);
      emit(row, value);
      next = row + 1;
    });
    for (; dense && next < to; ++next) emit(next, 0);
  }

  // The value of column j at which its feature is zero.
  double origin(size_t j) const { return is_dense(j) ? moments_[j].centre : 0; }

 private:
  static constexpr double kMaxSparseDensity = 0.125;
  static constexpr double kLargest = 1e150;

  const Table& table_;
  View<Moments> moments_;
  std::vector<size_t> starts_;
};

}  // namespace copse

#endif  // COPSE_LINEAR_FEATURES_H_
