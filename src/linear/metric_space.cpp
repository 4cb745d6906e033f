#include "linear/metric_space.h"

#include <algorithm>
#include <cmath>

namespace copse {
namespace {

constexpr double kLargest = 1e140;

double power_of_two_below(double x) { return std::ldexp(1.0, std::ilogb(x)); }

}  // namespace

MetricSpace::MetricSpace(const Table& table, View<Moments> moments,
                         bool standardize) {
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

void MetricSpace::read(const Table& table, size_t from, size_t to,
                       double* points) const {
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

}  // namespace copse
