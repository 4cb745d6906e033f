#ifndef COPSE_LINEAR_OBJECTIVE_H_
#define COPSE_LINEAR_OBJECTIVE_H_

#include <numeric>
#include <utility>
#include <vector>

#include "data/response.h"
#include "linear/design.h"
#include "linear/eigen.h"

namespace copse {

// The penalized loss of a linear model, whose coefficients have a column for
// each output. Derivatives are at the point last evaluated.
class Objective {
 public:
  // `penalties` has a positive number for each feature.
  Objective(const Design& design, const Response& response, Vector penalties,
            Index outputs)
      : design_(design),
        response_(response),
        penalties_(std::move(penalties)),
        outputs_(outputs) {}
  virtual ~Objective() = default;

  Index features() const { return design_.features(); }
  Index outputs() const { return outputs_; }

  double evaluate(const Matrix& coefficients) {
    move_to(coefficients);
    std::vector<double> losses(design_.block_count());
    const Matrix shrinkage = penalties_.asDiagonal() * coefficients;
    gradient_ =
        shrinkage + design_.sum(outputs_, [&](size_t block, Matrix& sum) {
          Matrix residuals;
          losses[block] = find_residuals(block, coefficients, residuals);
          design_[block].add_transposed_times(residuals, false, sum);
        });
    return std::accumulate(losses.begin(), losses.end(),
                           shrinkage.cwiseProduct(coefficients).sum() / 2);
  }

  const Matrix& gradient() const { return gradient_; }
  Matrix hessian_times(const Matrix& direction) {
    look_along(direction);
    return penalties_.asDiagonal() * direction +
           design_.sum(outputs_, [&](size_t block, Matrix& sum) {
             design_[block].add_transposed_times(
                 change_in_residuals(block, direction), false, sum);
           });
  }

  // This and the next leave out how rows interact, and only precondition.
  Matrix hessian_diagonal() const {
    Matrix diagonal = design_.sum(outputs_, [&](size_t block, Matrix& sum) {
      design_[block].add_transposed_times(curvatures(block), true, sum);
    });
    diagonal.colwise() += penalties_;
    return diagonal;
  }

  // The Hessian within one column of the coefficients.
  Matrix hessian_block(Index output) const {
    Matrix hessian = design_.sum(features(), [&](size_t block, Matrix& sum) {
      const Matrix rows = design_[block].as_dense(features());
      const Vector curvature = curvatures(block).col(output);
      const Matrix weighted = curvature.asDiagonal() * rows;
      sum.noalias() += rows.transpose() * weighted;
    });
    hessian.diagonal() += penalties_;
    return hessian;
  }

 protected:
  const Design& design() const { return design_; }
  const Response& response() const { return response_; }

  Vector part_of(View<double> by_row, size_t block) const {
    const DesignBlock& rows = design_[block];
    return Eigen::Map<const Vector>(&by_row[rows.first_row()], rows.rows());
  }

  Vector weights(size_t block) const {
    if (response_.weights.empty()) return Vector::Ones(design_[block].rows());
    return part_of(response_.weights, block);
  }

 private:
  // A block's residuals are the weighted loss's derivatives in its scores. This
  // returns its loss. move_to() comes first, once for all blocks.
  virtual void move_to(const Matrix& /*coefficients*/) {}
  virtual double find_residuals(size_t block, const Matrix& coefficients,
                                Matrix& residuals) = 0;

  // How they change as the coefficients move. look_along() likewise comes
  // first.
  virtual void look_along(const Matrix& /*direction*/) {}
  virtual Matrix change_in_residuals(size_t block,
                                     const Matrix& direction) const = 0;

  // How each changes with its own score.
  virtual Matrix curvatures(size_t block) const = 0;

  const Design& design_;
  const Response& response_;
  Vector penalties_;
  Index outputs_;
  Matrix gradient_;
};

}  // namespace copse

#endif  // COPSE_LINEAR_OBJECTIVE_H_
