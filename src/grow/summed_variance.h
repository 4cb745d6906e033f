#ifndef COPSE_GROW_SUMMED_VARIANCE_H_
#define COPSE_GROW_SUMMED_VARIANCE_H_

#include <algorithm>
#include <vector>

#include "grow/bag.h"
#include "grow/criterion.h"

namespace copse {

// The squared error of several responses, which are on one scale. The
// statistics are the weight, and the weighted sum of each response less its
// mean in the node. They are padded to whole pairs, to be added as vectors.
class SummedVariance {
 public:
  static constexpr bool kAdditive = true;

  explicit SummedVariance(const Response& response)
      : columns_(response.columns),
        width_((columns_ + 2) / 2 * 2),
        values_(response.rows * width_),
        means_(width_),
        sum_(width_) {
    for (size_t k = 0; k < columns_; ++k) {
      for (size_t row = 0; row < response.rows; ++row) {
        values_[row * width_ + k + 1] = response.value(row, k);
      }
    }
  }

  NodeSummary prepare(const DrawnRows& node) {
    if (terms_.size() < node.size() * width_) {
      terms_.resize(node.size() * width_);
    }
    // Relative to the first row, a pure node has no loss at all.
    const double* origin = &values_[node.rows[0].row * width_];
    NodeSummary summary;
    std::fill(means_.begin(), means_.end(), 0);
    for (const DrawnRow& drawn : node.rows) {
      const double weight = node.weight(drawn);
      const double* own = &values_[drawn.row * width_];
      for (size_t k = 0; k < width_; k += 2) {
        store(load(&means_[k]) + weight * (load(own + k) - load(origin + k)),
              &means_[k]);
      }
      summary.rows += drawn.count;
      summary.weight += weight;
    }
    for (size_t k = 0; k < width_; ++k) {
      means_[k] = origin[k] + means_[k] / summary.weight;
    }

    Pair squares{};
    double* term = terms_.data();
    for (const DrawnRow& drawn : node.rows) {
      const double weight = node.weight(drawn);
      const double* own = &values_[drawn.row * width_];
      for (size_t k = 0; k < width_; k += 2) {
        const Pair centred = load(own + k) - load(&means_[k]);
        store(weight * centred, term + k);
        squares += weight * centred * centred;
      }
      term[0] = weight;
      term += width_;
    }
    summary.loss = squares[0] + squares[1];
    summary_ = summary;
    return summary;
  }

  View<double> means() const { return {&means_[1], columns_}; }

  size_t width() const { return width_; }
  Span<double> new_sum() {
    std::fill(sum_.begin(), sum_.end(), 0);
    return sum_;
  }

  void add_row(double* sum, size_t i) const {
    const size_t width = width_;
    const double* term = &terms_[i * width];
    for (size_t k = 0; k < width; k += 2) {
      store(load(sum + k) + load(term + k), sum + k);
    }
  }

  double rest(size_t k, double part) const {
    return k == 0 ? right_weight(summary_.weight, part) : -part;
  }

  double gain(const double* left) const {
    Pair squares{0, left[1] * left[1]};
    for (size_t k = 2; k < width_; k += 2) {
      squares += load(left + k) * load(left + k);
    }
    return (squares[0] + squares[1]) * summary_.weight /
           (left[0] * right_weight(summary_.weight, left[0]));
  }

  // Levels are ordered by their mean of each response in turn.
  size_t orderings() const { return columns_; }
  static constexpr bool orders_exactly() { return false; }
  static double rank(const double* sum, size_t ordering) {
    return sum[ordering + 1] / sum[0];
  }

  Tolerance tolerance() const {
    return {kRelativeRounding, summary_.loss * kAbsoluteRounding};
  }

 private:
  using Pair = double __attribute__((vector_size(16)));

  static Pair load(const double* from) { return Pair{from[0], from[1]}; }
  static void store(Pair pair, double* to) {
    to[0] = pair[0];
    to[1] = pair[1];
  }

  size_t columns_;
  size_t width_;
  // The responses and the node's terms, row by row and laid out as statistics.
  std::vector<double> values_;
  std::vector<double> terms_;
  std::vector<double> means_;
  std::vector<double> sum_;
  NodeSummary summary_;
};

}  // namespace copse

#endif  // COPSE_GROW_SUMMED_VARIANCE_H_
