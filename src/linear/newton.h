#ifndef COPSE_LINEAR_NEWTON_H_
#define COPSE_LINEAR_NEWTON_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "linear/eigen.h"
#include "linear/objective.h"

namespace copse {

constexpr int kMaxNewtonSteps = 100;
constexpr int kMaxConjugateSteps = 500;
constexpr int kMaxHalvings = 40;
constexpr Index kMaxFeaturesToFactor = 256;

inline double dot(const Matrix& a, const Matrix& b) {
  return a.cwiseProduct(b).sum();
}

// An approximate inverse of the Hessian: exact within each output if the
// features are few, which makes collinearity harmless, and otherwise diagonal.
class Preconditioner {
 public:
  explicit Preconditioner(const Objective& objective) {
    if (objective.features() > kMaxFeaturesToFactor) {
      diagonal_ = objective.hessian_diagonal();
      return;
    }
    for (Index k = 0; k < objective.outputs(); ++k) {
      factors_.emplace_back(objective.hessian_block(k));
    }
  }

  Matrix apply(const Matrix& residual) const {
    Matrix result = residual;
    if (factors_.empty()) result = residual.cwiseQuotient(diagonal_);
    for (size_t k = 0; k < factors_.size(); ++k) {
      const auto output = static_cast<Index>(k);
      const Vector column = residual.col(output);
      result.col(output) = factors_[k].solve(column);
    }
    // Raising all classes alike changes no probability, and only costs penalty.
    if (result.cols() > 1) result.colwise() -= Vector(result.rowwise().mean());
    return result;
  }

 private:
  Matrix diagonal_;
  std::vector<Eigen::LDLT<Matrix>> factors_;
};

// Solves Hessian * step = -gradient, to a relative `accuracy`.
inline Matrix newton_step(Objective& objective, double accuracy) {
  const Preconditioner preconditioner(objective);
  Matrix residual = -objective.gradient();
  Matrix step = Matrix::Zero(residual.rows(), residual.cols());
  Matrix direction = preconditioner.apply(residual);
  double size = dot(residual, direction);
  const double small_enough = size * accuracy * accuracy;
  for (int i = 0; i < kMaxConjugateSteps && size > small_enough; ++i) {
    const Matrix product = objective.hessian_times(direction);
    const double curvature = dot(direction, product);
    if (!(curvature > 0)) break;
    step += size / curvature * direction;
    residual -= size / curvature * product;
    const Matrix descent = preconditioner.apply(residual);
    const double next_size = dot(residual, descent);
    direction = descent + next_size / size * direction;
    size = next_size;
  }
  return step;
}

struct Minimum {
  Matrix coefficients;
  bool converged = false;
};

// Newton's method with a line search. Steps come from conjugate gradients, so
// that a Hessian too large to store is never formed.
inline Minimum minimize(Objective& objective) {
  Matrix point = Matrix::Zero(objective.features(), objective.outputs());
  double loss = objective.evaluate(point);
  const double negligible = loss * 1e-10;
  double accuracy = 0.1;
  for (int i = 0; i < kMaxNewtonSteps; ++i) {
    Matrix step = newton_step(objective, accuracy);
    double expected_gain = -dot(objective.gradient(), step);
    const double relative = expected_gain / (loss + negligible);
    // The loss cannot show a gain this small, but the step is still right.
    if (!(relative > 1e-13)) return {point + step, true};
    accuracy = std::clamp(std::sqrt(relative), 1e-4, 0.1);

    double next_loss = objective.evaluate(point + step);
    for (int halvings = 0; !(next_loss <= loss - expected_gain / 1e4);
         ++halvings) {
      if (halvings == kMaxHalvings) return {point, relative < 1e-8};
      step /= 2;
      expected_gain /= 2;
      next_loss = objective.evaluate(point + step);
    }
    point += step;
    loss = next_loss;
  }
  return {point, false};
}

}  // namespace copse

#endif  // COPSE_LINEAR_NEWTON_H_
