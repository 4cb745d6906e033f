#ifndef COPSE_LINEAR_OBJECTIVE_H_
#define COPSE_LINEAR_OBJECTIVE_H_

#include <cstddef>
#include <vector>

#include "data/response.h"
#include "linear/design.h"
#include "linear/eigen.h"

namespace copse {

// The penalized loss of a linear model: half the squared error, or the log
// loss. Coefficients have a column for each class or, for regression and two
// classes, just one. Derivatives are at the point last evaluated.
class Objective {
 public:
  // `penalties` has a positive number for each feature.
  Objective(const Design& design, const Response& response, Vector penalties);

  Index features() const { return design_.features(); }
  Index outputs() const { return outputs_; }

  double evaluate(const Matrix& coefficients);
  const Matrix& gradient() const { return gradient_; }
  Matrix hessian_times(const Matrix& direction) const;
  Matrix hessian_diagonal() const;
  // The Hessian within one column of the coefficients.
  Matrix hessian_block(Index output) const;

 private:
  double turn_into_residuals(size_t block, Matrix& scores);
  Vector weights(size_t block) const;
  Matrix curvatures(size_t block) const;

  const Design& design_;
  const Response& response_;
  Vector penalties_;
  Index outputs_;
  Matrix gradient_;
  // By block. Empty in regression.
  std::vector<Matrix> probabilities_;
};

}  // namespace copse

#endif  // COPSE_LINEAR_OBJECTIVE_H_
