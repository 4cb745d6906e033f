#ifndef COPSE_LINEAR_METRIC_SPACE_H_
#define COPSE_LINEAR_METRIC_SPACE_H_

#include <cstddef>
#include <vector>

#include "base/span.h"
#include "data/moments.h"
#include "data/table.h"

namespace copse {

// Rows as points, for Euclidean distance. A point has the numeric columns that
// vary, then the factors. Two levels are as far apart as their indicators.
class MetricSpace {
 public:
  MetricSpace(const Table& table, View<Moments> moments, bool standardize);

  size_t numbers() const { return numbers_; }
  size_t dimensions() const { return axes_.size(); }

  // Writes the points of rows [from, to), one after another.
  void read(const Table& table, size_t from, size_t to, double* points) const;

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
