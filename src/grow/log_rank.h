#ifndef COPSE_GROW_LOG_RANK_H_
#define COPSE_GROW_LOG_RANK_H_

#include <array>
#include <vector>

#include "base/prefix_sums.h"
#include "grow/life_table.h"
#include "grow/variance.h"

namespace copse {

// Peto's form of the log-rank statistic, the sum over both sides of
// (observed - expected)^2 / expected, is what a split removes from the variance
// of the rows' observed over expected events, weighted by the latter.
inline void prepare_fast_log_rank(const DrawnRows& node, const LifeTable& table,
                                  Variance& variance) {
  // A row that is at risk at no event must still weigh something.
  constexpr double kLeastExpected = 1e-12;
  variance.prepare_terms(node, [&](size_t i) {
    const double expected = std::max(table.expected(i), kLeastExpected);
    return WeightedValue{table.span(i).event ? 1 / expected : 0,
                         node.weight(node.rows[i]) * expected};
  });
}

// The log-rank statistic with its exact variance. That is the sum over the
// times of c * left * (all - left), for the weights at risk and a factor c, so
// what a row adds depends on those before it.
class LogRank {
 public:
  // The observed less the expected events, the variance, and the expected.
  using Sum = std::array<double, 3>;
  static constexpr bool kAdditive = false;

  void prepare(const DrawnRows& node, const LifeTable& table) {
    node_ = node;
    table_ = &table;
    factors_.assign(1, 0);
    scaled_.assign(1, 0);
    double events = 0;
    for (const LifeTable::Time& time : table.times()) {
      const double ties = (time.at_risk.rows - time.events.rows) /
                          std::max(time.at_risk.rows - 1, 1.0);
      scaled_.push_back(scaled_.back() + ties * time.hazard());
      factors_.push_back(factors_.back() +
                         ties * time.hazard() / time.at_risk.weight);
      events += time.events.weight;
    }
    least_variance_ = events * kRelativeRounding;
    weights_.reset(factors_.size());
    products_.reset(factors_.size());
    ends_.clear();
  }

  Sum new_sum() {
    for (const uint32_t end : ends_) {
      weights_.clear(end);
      products_.clear(end);
    }
    ends_.clear();
    weight_ = 0;
    return {};
  }

  void add_row(double* sum, size_t i) {
    const RiskSpan span = table_->span(i);
    const double weight = node_.weight(node_.rows[i]);
    const double expected = table_->expected(i);
    sum[0] += weight * ((span.event ? 1 : 0) - expected);
    sum[1] += weight * (scaled_[span.last] - scaled_[span.first] -
                        weight * (factors_[span.last] - factors_[span.first]) -
                        2 * (left_before(span.last) - left_before(span.first)));
    sum[2] += weight * expected;
    add_up_to(span.last, weight);
    add_up_to(span.first, -weight);
  }

  double gain(const double* left) const {
    return left[1] > least_variance_ ? left[0] * left[0] / left[1] : 0;
  }

  static constexpr size_t orderings() { return 1; }
  static constexpr bool orders_exactly() { return false; }
  static double rank(const double* sum, size_t /*ordering*/) {
    return sum[2] > 0 ? sum[0] / sum[2] : 0;
  }

  Tolerance tolerance() const {
    return {kRelativeRounding, least_variance_ * kRelativeRounding};
  }

 private:
  // Adds to the left side's weight at risk at the times before `end`.
  void add_up_to(uint32_t end, double weight) {
    if (end == 0) return;
    ends_.push_back(end);
    weight_ += weight;
    weights_.add(end, weight);
    products_.add(end, weight * factors_[end]);
  }

  // The sum of c * left over the times before `end`.
  double left_before(uint32_t end) const {
    return products_.below(end) +
           factors_[end] * (weight_ - weights_.below(end));
  }

  DrawnRows node_;
  const LifeTable* table_ = nullptr;
  // The sums of c, and of c * all, over the times before each.
  std::vector<double> factors_;
  std::vector<double> scaled_;
  double least_variance_ = 0;
  // What add_up_to() was given: in all, by end, and times that end's factor.
  double weight_ = 0;
  PrefixSums weights_;
  PrefixSums products_;
  std::vector<uint32_t> ends_;
};

}  // namespace copse

#endif  // COPSE_GROW_LOG_RANK_H_
