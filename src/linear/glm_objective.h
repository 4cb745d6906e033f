#ifndef COPSE_LINEAR_GLM_OBJECTIVE_H_
#define COPSE_LINEAR_GLM_OBJECTIVE_H_

#include <cmath>
#include <utility>
#include <vector>

#include "linear/objective.h"

namespace copse {

// Half the squared error, or the log loss. Coefficients have a column for each
// class or, for regression and two classes, just one.
class GlmObjective : public Objective {
 public:
  GlmObjective(const Design& design, const Response& response, Vector penalties)
      : Objective(
            design, response, std::move(penalties),
            response.classes > 2 ? static_cast<Index>(response.classes) : 1),
        is_log_loss_(response.task == Task::kClassification),
        probabilities_(design.block_count()) {
    response.require_one_column();
  }

 private:
  double find_residuals(size_t block, const Matrix& coefficients,
                        Matrix& residuals) override {
    residuals = design()[block].times(coefficients);
    return turn_into_residuals(block, residuals);
  }

  Matrix change_in_residuals(size_t block,
                             const Matrix& direction) const override {
    Matrix change = design()[block].times(direction);
    if (is_log_loss_) {
      const Matrix& probabilities = probabilities_[block];
      change = probabilities.cwiseProduct(change);
      const Vector mean = change.rowwise().sum();
      change -= mean.asDiagonal() * probabilities;
    }
    return weights(block).asDiagonal() * change;
  }

  Matrix curvatures(size_t block) const override {
    if (!is_log_loss_) return weights(block);
    const Matrix& p = probabilities_[block];
    return weights(block).asDiagonal() * (p - p.cwiseAbs2());
  }

  // Replaces scores by the loss's derivatives in them, and returns the loss.
  double turn_into_residuals(size_t block, Matrix& scores) {
    const double* truths = &response().values[design()[block].first_row()];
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
    const Index first = outputs() == 1 ? 1 : 0;
    Matrix& probabilities = probabilities_[block];
    probabilities.resizeLike(scores);
    Vector odds = Vector::Zero(outputs() + first);
    for (Index i = 0; i < scores.rows(); ++i) {
      const auto truth = static_cast<Index>(truths[i]);
      odds[0] = 0;
      odds.tail(outputs()) = scores.row(i);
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
      for (Index k = 0; k < outputs(); ++k) {
        probabilities(i, k) = odds[k + first] / total;
        scores(i, k) = weight[i] *
                       (k + first == truth ? -others : odds[k + first]) / total;
      }
    }
    return loss;
  }

  bool is_log_loss_;
  // By block. Empty in regression.
  std::vector<Matrix> probabilities_;
};

}  // namespace copse

#endif  // COPSE_LINEAR_GLM_OBJECTIVE_H_
