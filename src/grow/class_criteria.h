#ifndef COPSE_GROW_CLASS_CRITERIA_H_
#define COPSE_GROW_CLASS_CRITERIA_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/span.h"
#include "grow/bag.h"
#include "grow/criterion.h"

namespace copse {

// The weight of each class in one node: the statistics that the class criteria
// share. Only the classes present get a slot, and deep nodes have few.
class ClassCounts {
 public:
  static constexpr bool kAdditive = true;

  explicit ClassCounts(size_t classes)
      : slot_of_class_(classes, kAbsent),
        classes_(classes),
        totals_(classes),
        sum_(classes) {}

  // Counts a node's classes. The summary's loss is left to the criterion.
  NodeSummary count(const DrawnRows& node) {
    if (terms_.size() < node.size()) terms_.resize(node.size());
    Term* term = terms_.data();
    uint32_t* slot_of_class = slot_of_class_.data();
    double* totals = totals_.data();
    NodeSummary summary;
    uint32_t present = 0;
    for (const DrawnRow& drawn : node.rows) {
      const auto label = static_cast<uint32_t>(drawn.response);
      if (slot_of_class[label] == kAbsent) {
        classes_[present] = label;
        totals[present] = 0;
        slot_of_class[label] = present++;
      }
      *term = {node.weight(drawn), slot_of_class[label]};
      totals[term->slot] += term->weight;
      ++term;
      summary.rows += drawn.count;
    }
    width_ = present;
    for (uint32_t slot = 0; slot < present; ++slot) {
      slot_of_class[classes_[slot]] = kAbsent;
      summary.weight += totals_[slot];
    }
    return summary;
  }

  // The classes present and their weights, slot by slot.
  View<uint32_t> classes() const { return {classes_.data(), width_}; }
  View<double> totals() const { return {totals_.data(), width_}; }

  size_t width() const { return width_; }

  Span<double> new_sum() {
    std::fill_n(sum_.begin(), width(), 0);
    return {sum_.data(), width()};
  }

  void add_row(double* sum, size_t i) const {
    sum[terms_[i].slot] += terms_[i].weight;
  }

  // This is never quite 0, so that rounding cannot leave rows with no weight.
  double rest(size_t k, double part) const {
    return std::max(totals_[k] - part, totals_[k] * 1e-30);
  }

  // Levels are ordered by their share of each class in turn.
  size_t orderings() const { return width() == 2 ? 1 : width(); }
  double rank(const double* sum, size_t ordering) const {
    return sum[ordering] / weight_of(sum);
  }

  double weight_of(const double* sum) const {
    double weight = 0;
    for (size_t k = 0; k < width(); ++k) weight += sum[k];
    return weight;
  }

 private:
  struct Term {
    double weight;
    uint32_t slot;
  };
  static constexpr uint32_t kAbsent = UINT32_MAX;

  // Between calls of count(), every class is marked absent.
  std::vector<uint32_t> slot_of_class_;
  size_t width_ = 0;
  std::vector<uint32_t> classes_;
  std::vector<double> totals_;
  std::vector<Term> terms_;
  std::vector<double> sum_;
};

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

  NodeSummary prepare(const DrawnRows& node) {
    summary_ = count(node);
    summary_.loss = gini_loss(totals());
    inverse_weight_ = 1 / summary_.weight;
    return summary_;
  }

  // Squared departures from the node's class shares avoid cancellation.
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
    // Logarithms dominate the search. Without weights they are of whole
    // numbers, and can be tabulated.
    constexpr size_t kMaxTabulated = size_t{1} << 16;
    if (!response.weights.empty()) return;
    const size_t size = std::min(response.rows + 1, kMaxTabulated);
    for (size_t x = 0; x < size; ++x) {
      x_log_x_table_.push_back(compute_x_log_x(static_cast<double>(x)));
    }
    tabulated_below_ = static_cast<double>(size);
  }

  NodeSummary prepare(const DrawnRows& node) {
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
