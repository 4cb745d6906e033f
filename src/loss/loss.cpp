#include "loss/loss.h"

#include <algorithm>
#include <cmath>

namespace copse {

double Loss::newton_step(Derivative sum) const {
  return sum.hessian > 1e-150
             ? std::clamp(-sum.gradient / sum.hessian, -max_step(), max_step())
             : 0;
}

double absolute_residual_quantile(const ScoredRows& scored, size_t output,
                                  double share) {
  std::vector<WeightedValue> sizes;
  for (size_t row = 0; row < scored.rows(); ++row) {
    const double size = std::abs(scored.truth(row) - scored.score(row, output));
    if (size > 0) sizes.push_back({size, scored.weight(row)});
  }
  return sizes.empty() ? 0 : weighted_quantile(sizes, share);
}

std::vector<WeightedValue> residuals_of(const ScoredRows& scored, size_t output,
                                        View<uint32_t> rows) {
  std::vector<WeightedValue> residuals;
  residuals.reserve(rows.size());
  for (const uint32_t row : rows) {
    residuals.push_back(
        {scored.truth(row) - scored.score(row, output), scored.weight(row)});
  }
  return residuals;
}

}  // namespace copse
