#ifndef COPSE_LINEAR_COX_OBJECTIVE_H_
#define COPSE_LINEAR_COX_OBJECTIVE_H_

#include <utility>
#include <vector>

#include "linear/objective.h"
#include "loss/partial_likelihood.h"

namespace copse {

// The negative log of Cox's partial likelihood. A row's derivatives depend on
// all the scores, so those are found first.
class CoxObjective : public Objective {
 public:
  CoxObjective(const Design& design, const Response& response, Vector penalties,
               bool avx2)
      : Objective(design, response, std::move(penalties), 1),
        likelihood_(response, avx2) {}

 private:
  void move_to(const Matrix& coefficients) override {
    const std::vector<double> scores = all_scores(coefficients);
    likelihood_.evaluate(scores);
    losses_ = likelihood_.losses();
  }

  double find_residuals(size_t block, const Matrix& /*coefficients*/,
                        Matrix& residuals) override {
    const Vector weight = weights(block);
    const size_t first = design()[block].first_row();
    residuals = curvatures(block);
    for (Index i = 0; i < weight.size(); ++i) {
      if (response().has_event(first + i)) residuals(i, 0) -= weight[i];
    }
    return weight.dot(part_of(losses_, block));
  }

  void look_along(const Matrix& direction) override {
    changes_ = all_scores(direction);
    likelihood_.bend(changes_);
  }

  Matrix change_in_residuals(size_t block,
                             const Matrix& /*direction*/) const override {
    return weights(block).cwiseProduct(part_of(changes_, block));
  }

  Matrix curvatures(size_t block) const override {
    return weights(block).cwiseProduct(part_of(likelihood_.expected(), block));
  }

  std::vector<double> all_scores(const Matrix& coefficients) const {
    std::vector<double> scores(response().rows);
    design().sum(0, [&](size_t block, Matrix& /*sum*/) {
      const Matrix own = design()[block].times(coefficients);
      std::copy_n(own.data(), own.rows(), &scores[design()[block].first_row()]);
    });
    return scores;
  }

  PartialLikelihood likelihood_;
  std::vector<double> losses_;
  std::vector<double> changes_;
};

}  // namespace copse

#endif  // COPSE_LINEAR_COX_OBJECTIVE_H_
