#ifndef COPSE_LOSS_ROW_LOSS_H_
#define COPSE_LOSS_ROW_LOSS_H_

#include <cstddef>

#include "loss/loss.h"

namespace copse {

// The loops of a loss that takes each output of each row alone. `Self` has
// derivative(truth, score, output) and value(truth, score, output).
template <class Self>
class RowLoss : public Loss {
 public:
  void differentiate(const ScoredRows& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    for (size_t k = 0; k < outputs(); ++k) {
      for (size_t row = from; row < to; ++row) {
        derivatives[k * scored.rows() + row] =
            self().derivative(scored.truth(row), scored.score(row, k), k);
      }
    }
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    double sum = 0;
    for (size_t k = 0; k < outputs(); ++k) {
      for (size_t row = from; row < to; ++row) {
        sum += scored.weight(row) *
               self().value(scored.truth(row), scored.score(row, k), k);
      }
    }
    return sum / static_cast<double>(outputs());
  }

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }
};

// On a log scale, a longer step only shows that the curvature has vanished.
constexpr double kMaxLogStep = 30;

}  // namespace copse

#endif  // COPSE_LOSS_ROW_LOSS_H_
