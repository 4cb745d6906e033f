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

// Bisects by selection, which takes linear time where sorting would not.
double weighted_quantile(std::vector<WeightedValue>& residuals, double share) {
  const auto by_value = [](const WeightedValue& a, const WeightedValue& b) {
    return a.value < b.value;
  };
  const auto weight_of = [](const WeightedValue* first,
                            const WeightedValue* last) {
    double weight = 0;
    for (; first != last; ++first) weight += first->weight;
    return weight;
  };
  WeightedValue* first = residuals.data();
  WeightedValue* const end = first + residuals.size();
  const double total = weight_of(first, end);
  const double rounding = total * 1e-11;
  double wanted = share * total;
  for (WeightedValue* last = end; last - first > 1;) {
    WeightedValue* middle = first + (last - first) / 2;
    std::nth_element(first, middle, last, by_value);
    const double below = weight_of(first, middle);
    if (below >= wanted - rounding) {
      last = middle;
    } else {
      wanted -= below;
      first = middle;
    }
  }
  if (first->weight > wanted + rounding || first + 1 == end) {
    return first->value;
  }
  return first->value / 2 +
         std::min_element(first + 1, end, by_value)->value / 2;
}

}  // namespace copse
