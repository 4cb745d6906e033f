#ifndef COPSE_LINEAR_OBJECTIVE_H_
#define COPSE_LINEAR_OBJECTIVE_H_

#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "data/response.h"
#include "linear/design.h"
#include "linear/eigen.h"

namespace copse {

inline bool needs_log_loss(const Response& response) {
  response.require_one_column();
  switch (response.task) {
    case Task::kClassification:
      return true;
    case Task::kRegression:
      break;
  }
  return false;
}

// The penalized loss of a linear model: half the squared error, or the log
// loss. Coefficients have a column for each class or, for regression and two
// classes, just one. Derivatives are at the point last evaluated.
class Objective {
 public:
  // `penalties` has a positive number for each feature.
  Objective(const Design& design, const Response& response, Vector penalties)
      : design_(design),
        response_(response),
        penalties_(std::move(penalties)),
        is_log_loss_(needs_log_loss(response)),
        outputs_(response.classes > 2 ? static_cast<Index>(response.classes)
                                      : 1),
        probabilities_(design.block_count()) {}

  Index features() const { return design_.features(); }
  Index outputs() const { return outputs_; }

  double evaluate(const Matrix& coefficients) {
    std::vector<double> losses(design_.block_count());
    const Matrix shrinkage = penalties_.asDiagonal() * coefficients;
    gradient_ =
        shrinkage + design_.sum(outputs_, [&](size_t block, Matrix& sum) {
          Matrix scores = design_[block].times(coefficients);
          losses[block] = turn_into_residuals(block, scores);
          design_[block].add_transposed_times(scores, false, sum);
        });
    return std::accumulate(losses.begin(), losses.end(),
                           shrinkage.cwiseProduct(coefficients).sum() / 2);
  }

  const Matrix& gradient() const { return gradient_; }
  Matrix hessian_times(const Matrix& direction) const {
    return penalties_.asDiagonal() * direction +
           design_.sum(outputs_, [&](size_t block, Matrix& sum) {
             Matrix change = design_[block].times(direction);
             if (is_log_loss_) {
               const Matrix& probabilities = probabilities_[block];
               change = probabilities.cwiseProduct(change);
               const Vector mean = change.rowwise().sum();
               change -= mean.asDiagonal() * probabilities;
             }
             change = weights(block).asDiagonal() * change;
             design_[block].add_transposed_times(change, false, sum);
           });
  }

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
      Vector curvature = weights(block);
      if (is_log_loss_) {
        const auto p = probabilities_[block].col(output).array();
        curvature.array() *= p * (1 - p);
      }
      const Matrix weighted = curvature.asDiagonal() * rows;
      sum.noalias() += rows.transpose() * weighted;
    });
    hessian.diagonal() += penalties_;
    return hessian;
  }

 private:
  // Replaces scores by the loss's derivatives in them, and returns the loss.
  double turn_into_residuals(size_t block, Matrix& scores) {
    const double* truths = &response_.values[design_[block].first_row()];
    const Vector weight = weights(block);
    double loss = 0;
    if (!is_log_loss_) {
      for (Index i = 0; i < scores.rows(); ++i) {
        const double residual = scores(i, 0) - truths[i];
        loss += weight[i] * residual * residual / 2;
        scores(i, 0) = weight[i] * residual;
      }
      return loss;
    }

    // Of two classes, the first has no column and a score of zero.
    const Index first = outputs_ == 1 ? 1 : 0;
    Matrix& probabilities = probabilities_[block];
    probabilities.resizeLike(scores);
    Vector odds = Vector::Zero(outputs_ + first);
    for (Index i = 0; i < scores.rows(); ++i) {
      const auto truth = static_cast<Index>(truths[i]);
      odds[0] = 0;
      odds.tail(outputs_) = scores.row(i);
      const double top = odds.maxCoeff();
      const double gap = top - odds[truth];
      // The others are summed apart, or a near-perfect fit would round to none.
      double others = 0;
      for (Index k = 0; k < odds.size(); ++k) {
        odds[k] = std::exp(odds[k] - top);
        others += k == truth ? 0 : odds[k];
      }
      const double total = others + odds[truth];
      loss +=
          weight[i] * (gap > 0 ? gap + std::log(total) : std::log1p(others));
      for (Index k = 0; k < outputs_; ++k) {
        probabilities(i, k) = odds[k + first] / total;
        scores(i, k) = weight[i] *
                       (k + first == truth ? -others : odds[k + first]) / total;
      }
    }
    return loss;
  }

  Vector weights(size_t block) const {
    const DesignBlock& rows = design_[block];
    if (response_.weights.empty()) return Vector::Ones(rows.rows());
    return Eigen::Map<const Vector>(&response_.weights[rows.first_row()],
                                    rows.rows());
  }

  Matrix curvatures(size_t block) const {
    if (!is_log_loss_) return weights(block);
    const Matrix& p = probabilities_[block];
    return weights(block).asDiagonal() * (p - p.cwiseAbs2());
  }

  const Design& design_;
  const Response& response_;
  Vector penalties_;
  bool is_log_loss_;
  Index outputs_;
  Matrix gradient_;
  // By block. Empty in regression.
  std::vector<Matrix> probabilities_;
};

}  // namespace copse

#endif  // COPSE_LINEAR_OBJECTIVE_H_
