#ifndef COPSE_LINEAR_METRIC_SPACE_H_
#define COPSE_LINEAR_METRIC_SPACE_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/span.h"
#include "data/moments.h"
#include "data/table.h"

namespace copse {

constexpr double kLargest = 1e140;

inline double power_of_two_below(double x) {
  return std::ldexp(1.0, std::ilogb(x));
}

// Rows as points, for Euclidean distance. A point has the numeric columns that
// vary, then the factors. Two levels are as far apart as their one-hot codes.
class MetricSpace {
 public:
  MetricSpace(const Table& table, View<Moments> moments, bool standardize) {
    double common_unit = 1;
    for (const Moments& column : moments) {
      if (!standardize && column.scale > common_unit) {
        common_unit = power_of_two_below(column.scale);
      }
    }
    level_distance_ = 2 / common_unit / common_unit;
    for (size_t j = 0; j < moments.size(); ++j) {
      const double scale = moments[j].scale;
      if (table.columns[j].levels > 0 || !(scale > 0)) continue;
      const double unit = standardize ? power_of_two_below(scale) : common_unit;
      axes_.push_back(
          {j, moments[j].centre, unit, standardize ? unit / scale : 1});
    }
    numbers_ = axes_.size();
    for (size_t j = 0; j < moments.size(); ++j) {
      if (table.columns[j].levels > 0 && moments[j].scale > 0) {
        axes_.push_back({j, moments[j].centre, 1, 1});
      }
    }
  }

  size_t numbers() const { return numbers_; }
  size_t dimensions() const { return axes_.size(); }

  // Writes the points of rows [from, to), one after another.
  void read(const Table& table, size_t from, size_t to, double* points) const {
    const size_t width = dimensions();
    std::fill_n(points, (to - from) * width, 0);
    for (size_t i = 0; i < width; ++i) {
      const Axis& axis = axes_[i];
      table.columns[axis.column].for_each_stored(
          from, to, [&](size_t row, double value) {
            const double known = std::isnan(value) ? axis.centre : value;
            points[(row - from) * width + i] =
                std::clamp(known / axis.unit, -kLargest, kLargest);
          });
    }
  }

  // Differences come before scaling, so that equal steps tie exactly.
  double squared_distance(const double* a, const double* b) const {
    double sum = 0;
    for (size_t i = 0; i < numbers_; ++i) {
      const double step = (a[i] - b[i]) * axes_[i].scale_factor;
      sum += step * step;
    }
    for (size_t i = numbers_; i < axes_.size(); ++i) {
      sum += a[i] != b[i] ? level_distance_ : 0;
    }
    return sum;
  }

  // A numeric coordinate, about the training mean and in units of distance.
  double centred(const double* point, size_t i) const {
    return (point[i] - axes_[i].centre / axes_[i].unit) * axes_[i].scale_factor;
  }

 private:
  struct Axis {
    size_t column;
    double centre;
    // A power of two near the scale. Dividing by it is exact, and keeps squares
    // in range.
    double unit;
    double scale_factor;
  };

  std::vector<Axis> axes_;
  size_t numbers_ = 0;
  double level_distance_ = 2;
};

}  // namespace copse

#endif  // COPSE_LINEAR_METRIC_SPACE_H_
