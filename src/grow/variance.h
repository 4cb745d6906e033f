#ifndef COPSE_GROW_VARIANCE_H_
#define COPSE_GROW_VARIANCE_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "base/sort.h"
#include "grow/bag.h"
#include "grow/criterion.h"

namespace copse {

// The squared-error criterion. Its statistics are the weight and the weighted
// sum of the responses. Those are taken relative to the node's first response,
// so that a response far from zero loses no precision.
class Variance {
 public:
  using Sum = std::array<double, 2>;
  static constexpr bool kAdditive = true;

  // Makes this the criterion of a node whose response is value_of(response).
  template <class ValueOf>
  NodeSummary prepare(const DrawnRows& node, ValueOf value_of) {
    return prepare_terms(node, [&](size_t i) {
      const DrawnRow& drawn = node.rows[i];
      return WeightedValue{value_of(drawn.response), node.weight(drawn)};
    });
  }

  // The same, with term_of(i) as the value and weight of the node's i-th row.
  template <class TermOf>
  NodeSummary prepare_terms(const DrawnRows& node, TermOf term_of) {
    if (terms_.size() < node.size()) terms_.resize(node.size());
    Sum* term = terms_.data();
    const double origin = term_of(0).value;
    size_t rows = 0;
    Sum total{};
    double squares = 0;
    for (size_t i = 0; i < node.size(); ++i) {
      const auto [own, weight] = term_of(i);
      const double value = own - origin;
      *term++ = {weight, weight * value};
      rows += node.rows[i].count;
      total = {total[0] + weight, total[1] + weight * value};
      squares += weight * value * value;
    }
    weight_ = total[0];
    inverse_weight_ = 1 / weight_;
    offset_ = total[1] / weight_;
    mean_ = origin + offset_;
    loss_ = std::max(squares - total[1] * offset_, squares * kAbsoluteRounding);
    return {rows, weight_, loss_};
  }

  double mean() const { return mean_; }

  static constexpr size_t width() { return 2; }
  static Sum new_sum() { return {}; }

  // Reading both halves first lets the compiler add them as one vector.
  void add_row(double* sum, size_t i) const {
    const Sum added = {sum[0] + terms_[i][0], sum[1] + terms_[i][1]};
    sum[0] = added[0];
    sum[1] = added[1];
  }

  double rest(size_t k, double part) const {
    return k == 0 ? right_weight(weight_, part) : offset_ * weight_ - part;
  }

  double gain(const double* left) const {
    const double right_share = right_weight(weight_, left[0]) * inverse_weight_;
    const double excess = left[1] - left[0] * offset_;
    return excess * excess / (left[0] * right_share);
  }

  static constexpr size_t orderings() { return 1; }
  static constexpr bool orders_exactly() { return true; }
  static double rank(const double* sum, size_t /*ordering*/) {
    return sum[1] / sum[0];
  }

  // A response far from zero has larger rounding errors, so ties must be wider.
  Tolerance tolerance() const {
    constexpr double kMaxRelative = 1e-4;
    const double resolution = 16 * std::numeric_limits<double>::epsilon() *
                              std::abs(mean_) /
                              std::sqrt(loss_ * inverse_weight_);
    return {std::min(kMaxRelative, kRelativeRounding + resolution),
            loss_ * kAbsoluteRounding};
  }

 private:
  std::vector<Sum> terms_;
  double weight_ = 0;
  double inverse_weight_ = 0;
  double offset_ = 0;
  double mean_ = 0;
  double loss_ = 0;
};

}  // namespace copse

#endif  // COPSE_GROW_VARIANCE_H_
