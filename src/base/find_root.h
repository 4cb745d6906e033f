#ifndef COPSE_BASE_FIND_ROOT_H_
#define COPSE_BASE_FIND_ROOT_H_

#include <algorithm>
#include <cmath>

namespace copse {

// Finds where the Newton step step_at(point) changes sign, or else returns a
// point beyond `limit`. Far from the root only a step's direction is trusted,
// since its length may be enough to overflow an exponential.
template <class StepAt>
double find_root(StepAt step_at, double limit) {
  double point = 0;
  double step = step_at(point);
  if (step == 0) return point;
  double move = std::clamp(step, -1.0, 1.0);
  const double tolerance = 1e-12 * std::abs(move);
  const auto is_negligible = [&](double distance) {
    return !(std::abs(distance) > tolerance + 1e-15 * std::abs(point));
  };

  for (;; move *= 2) {
    point += move;
    step = step_at(point);
    if (is_negligible(step) || std::abs(point) > limit) return point;
    if ((step > 0) != (move > 0)) break;
  }

  double below = std::min(point, point - move);
  double above = std::max(point, point - move);
  move *= 2;
  while (!is_negligible(step) && !is_negligible(above - below)) {
    const bool converges = point + step > below && point + step < above &&
                           std::abs(step) <= std::abs(move) / 2;
    move = converges ? step : below / 2 + above / 2 - point;
    point += move;
    step = step_at(point);
    (step > 0 ? below : above) = point;
  }
  return point;
}

}  // namespace copse

#endif  // COPSE_BASE_FIND_ROOT_H_
