#ifndef COPSE_GROW_CLASS_CRITERIA_H_
#define COPSE_GROW_CLASS_CRITERIA_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "base/span.h"
#include "grow/bag.h"
#include "grow/class_counts.h"
#include "grow/criterion.h"

namespace copse {

// Gini impurity times weight, from the weights of the classes.
inline double gini_loss(View<double> totals) {
  double weight = 0;
  double pairs = 0;
  for (const double total : totals) {
    pairs += weight * total;
    weight += total;
  }
  return 2 * pairs / weight;
}

// Entropy in bits times weight, from the weights of the classes.
inline double entropy_loss(View<double> totals) {
  double weight = 0;
  for (const double total : totals) weight += total;
  double loss = 0;
  for (const double total : totals) {
    if (total > 0) loss -= total * std::log2(total / weight);
  }
  return loss;
}

class Gini : public ClassCounts {
 public:
  using ClassCounts::ClassCounts;

  NodeSummary prepare(const NodeRows& node) {
    summary_ = count(node);
    summary_.loss = gini_loss(totals());
    inverse_weight_ = 1 / summary_.weight;
    return summary_;
  }

  // Squared departures from the node's class mix: a form with no cancellation.
  double gain(const double* left) const {
    const double left_weight = weight_of(left);
    const double left_share = left_weight * inverse_weight_;
    double squares = 0;
    for (size_t k = 0; k < width(); ++k) {
      const double excess = left[k] - left_share * totals()[k];
      squares += excess * excess;
    }
    return squares / (left_share * right_weight(summary_.weight, left_weight));
  }

  bool orders_exactly() const { return width() == 2; }
  Tolerance tolerance() const {
    return {kRelativeRounding, summary_.loss * kAbsoluteRounding};
  }

 private:
  NodeSummary summary_;
  double inverse_weight_ = 0;
};

// Information gain or, with `as_ratio`, Quinlan's gain ratio.
class Entropy : public ClassCounts {
 public:
  Entropy(const Response& response, bool as_ratio)
      : ClassCounts(response.classes), as_ratio_(as_ratio) {
    // Logarithms dominate the search, and without weights they are of counts.
    constexpr size_t kMaxTabulated = size_t{1} << 16;
    if (!response.weights.empty()) return;
    const size_t size = std::min(response.values.size() + 1, kMaxTabulated);
    for (size_t x = 0; x < size; ++x) {
      x_log_x_table_.push_back(compute_x_log_x(static_cast<double>(x)));
    }
    tabulated_below_ = static_cast<double>(size);
  }

  NodeSummary prepare(const NodeRows& node) {
    summary_ = count(node);
    summary_.loss = entropy_loss(totals());
    weight_term_ = x_log_x(summary_.weight);
    return summary_;
  }

  double gain(const double* left) const {
    const double left_weight = weight_of(left);
    const double sides =
        x_log_x(left_weight) + x_log_x(std::abs(summary_.weight - left_weight));
    double children_loss = sides;
    for (size_t k = 0; k < width(); ++k) {
      children_loss -=
          x_log_x(left[k]) + x_log_x(std::abs(totals()[k] - left[k]));
    }
    const double gain = summary_.loss - children_loss;
    if (gain <= rounding()) return 0;
    return as_ratio_ ? summary_.weight * gain / (weight_term_ - sides) : gain;
  }

  bool orders_exactly() const { return width() == 2 && !as_ratio_; }
  Tolerance tolerance() const { return {kRelativeRounding, rounding()}; }

 private:
  static double compute_x_log_x(double x) {
    return x > 0 ? x * std::log2(x) : 0;
  }
  double x_log_x(double x) const {
    return x < tabulated_below_ ? x_log_x_table_[static_cast<int>(x)]
                                : compute_x_log_x(x);
  }
  double rounding() const {
    return (std::abs(weight_term_) + summary_.weight) * 16 * kAbsoluteRounding;
  }

  bool as_ratio_;
  std::vector<double> x_log_x_table_;
  double tabulated_below_ = 0;
  NodeSummary summary_;
  double weight_term_ = 0;
};

}  // namespace copse

#endif  // COPSE_GROW_CLASS_CRITERIA_H_
