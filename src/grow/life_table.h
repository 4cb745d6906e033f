#ifndef COPSE_GROW_LIFE_TABLE_H_
#define COPSE_GROW_LIFE_TABLE_H_

#include <vector>

#include "base/sort.h"
#include "data/risk_sets.h"
#include "grow/bag.h"
#include "grow/criterion.h"
#include "tree/tree.h"

namespace copse {

// The times at which one node's rows have events, and who is at risk at each.
class LifeTable {
 public:
  // A weight, and a count in which each row is as often as it was drawn.
  struct Amount {
    double weight = 0;
    double rows = 0;
  };
  struct Time {
    // Its number among the event times of all rows.
    uint32_t number = 0;
    Amount events = {};
    Amount at_risk = {};

    double hazard() const { return events.weight / at_risk.weight; }
  };
  // The mean and the variance of the time up to the horizon, by Kaplan-Meier.
  struct RestrictedTime {
    double mean;
    double variance;
  };

  explicit LifeTable(const Response& response);

  // The summary's loss is left to the criterion.
  NodeSummary fill(const DrawnRows& node);

  View<Time> times() const { return times_; }
  // Of the node's i-th row, among the node's own times.
  const RiskSpan& span(size_t i) const { return spans_[i]; }
  // The events to expect of that row at the node's hazard, by Nelson-Aalen.
  double expected(size_t i) const {
    return hazards_[spans_[i].last] - hazards_[spans_[i].first];
  }

  RestrictedTime restricted_time() const;

  // Appends the Kaplan-Meier curve, as that of the tree's next leaf.
  void write_steps(Tree& tree) const;

 private:
  template <class Visit>
  void for_each_drop(Visit visit) const;

  const RiskSets all_;
  double horizon_;
  // For each event time of all rows: the first knot at or after it.
  std::vector<int32_t> knots_;
  std::vector<Time> times_;
  std::vector<RiskSpan> spans_;
  // The cumulative hazard before each time, and after the last.
  std::vector<double> hazards_;
  std::vector<uint64_t> keys_;
  KeySorter sorter_;
};

}  // namespace copse

#endif  // COPSE_GROW_LIFE_TABLE_H_
