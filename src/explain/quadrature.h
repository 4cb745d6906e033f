#ifndef COPSE_EXPLAIN_QUADRATURE_H_
#define COPSE_EXPLAIN_QUADRATURE_H_

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace copse {

struct QuadraturePoint {
  double abscissa;
  double weight;
};

// Gauss and Legendre's rule on [0, 1]. With n points, it is exact for
// polynomials of degree below 2 n.
inline std::vector<QuadraturePoint> gauss_legendre(size_t count) {
  constexpr double kPi = 3.141592653589793;
  constexpr int kNewtonSteps = 8;
  const auto n = static_cast<double>(count);
  std::vector<QuadraturePoint> points;
  for (size_t i = 0; i < count; ++i) {
    double root = std::cos(kPi * (static_cast<double>(i) + 0.75) / (n + 0.5));
    double slope = 1;
    for (int step = 0; step < kNewtonSteps; ++step) {
      // Legendre's polynomials of degrees n and n - 1.
      double value = 1;
      double lower = 0;
      for (size_t degree = 1; degree <= count; ++degree) {
        const auto k = static_cast<double>(degree);
        lower = std::exchange(
            value, ((2 * k - 1) * root * value - (k - 1) * lower) / k);
      }
      slope = n * (root * value - lower) / (root * root - 1);
      root -= value / slope;
    }
    points.push_back({(1 - root) / 2, 1 / ((1 - root * root) * slope * slope)});
  }
  return points;
}

}  // namespace copse

#endif  // COPSE_EXPLAIN_QUADRATURE_H_
