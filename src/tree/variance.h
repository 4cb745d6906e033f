#ifndef COPSE_TREE_VARIANCE_H_
#define COPSE_TREE_VARIANCE_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "tree/bag.h"
#include "tree/criterion.h"

namespace copse {

// The squared-error criterion. Its statistics are the weight, and the weighted
// sum of residuals about the node's mean, which loses no digits to a response
// far from zero.
class Variance {
 public:
  using Sum = std::array<double, 2>;

  // Makes this the criterion of a node whose response is value_of(response).
  template <class ValueOf>
  NodeSummary prepare(const NodeRows& node, ValueOf value_of) {
    const double origin = value_of(node.responses[0]);
    NodeSummary summary;
    double offset = 0;
    for (size_t i = 0; i < node.size(); ++i) {
      summary.rows += node.counts[i];
      summary.weight += node.weight(i);
      offset += node.weight(i) * (value_of(node.responses[i]) - origin);
    }
    weight_ = summary.weight;
    inverse_weight_ = 1 / weight_;
    offset *= inverse_weight_;
    mean_ = origin + offset;

    if (terms_.size() < node.size()) terms_.resize(node.size());
    for (size_t i = 0; i < node.size(); ++i) {
      const double weight = node.weight(i);
      const double residual = value_of(node.responses[i]) - origin - offset;
      terms_[i] = {weight, weight * residual};
      summary.loss += weight * residual * residual;
    }
    loss_ = summary.loss;
    return summary;
  }

  double mean() const { return mean_; }

  static constexpr size_t width() { return 2; }
  static Sum new_sum() { return {}; }

  void add_row(double* sum, size_t i) const {
    const Sum added = {sum[0] + terms_[i][0], sum[1] + terms_[i][1]};
    sum[0] = added[0];
    sum[1] = added[1];
  }

  double gain(const double* left) const {
    const double right_share = right_weight(weight_, left[0]) * inverse_weight_;
    return left[1] * left[1] / (left[0] * right_share);
  }

  static constexpr size_t orderings() { return 1; }
  static constexpr bool orders_exactly() { return true; }
  static double rank(const double* sum, size_t /*ordering*/) {
    return sum[1] / sum[0];
  }

  // A response far from zero was itself rounded, and its ties with it.
  Tolerance tolerance() const {
    constexpr double kMostRelative = 1e-4;
    const double resolution = 16 * std::numeric_limits<double>::epsilon() *
                              std::abs(mean_) /
                              std::sqrt(loss_ * inverse_weight_);
    return {std::min(kMostRelative, kRelativeRounding + resolution),
            loss_ * kAbsoluteRounding};
  }

 private:
  std::vector<Sum> terms_;
  double weight_ = 0;
  double inverse_weight_ = 0;
  double mean_ = 0;
  double loss_ = 0;
};

}  // namespace copse

#endif  // COPSE_TREE_VARIANCE_H_
