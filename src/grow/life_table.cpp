#include "grow/life_table.h"

#include <algorithm>

namespace copse {

LifeTable::LifeTable(const Response& response)
    : all_(response), horizon_(response.horizon) {
  const View<double> knots = response.knots;
  for (const double time : all_.times) {
    knots_.push_back(static_cast<int32_t>(
        std::lower_bound(knots.begin(), knots.end() - 1, time) -
        knots.begin()));
  }
}

NodeSummary LifeTable::fill(const DrawnRows& node) {
  keys_.resize(node.size());
  spans_.resize(node.size());
  for (uint32_t i = 0; i < node.size(); ++i) {
    spans_[i] = all_.spans[node.rows[i].row];
    // Events come before the rows that are censored at or after their time.
    keys_[i] = pair_key(2 * spans_[i].last + (spans_[i].event ? 0 : 1), i);
  }
  sorter_.sort(keys_);

  // At first, `at_risk` has only how much more that is than at the next time.
  const auto add = [](Amount& sum, Amount part, double sign) {
    sum = {sum.weight + sign * part.weight, sum.rows + sign * part.rows};
  };
  NodeSummary summary;
  times_.clear();
  for (const uint64_t key : keys_) {
    const DrawnRow& drawn = node.rows[minor_of(key)];
    const Amount own{node.weight(drawn), static_cast<double>(drawn.count)};
    RiskSpan& span = spans_[minor_of(key)];
    if (span.event) {
      if (times_.empty() || times_.back().number != span.last - 1) {
        times_.push_back({span.last - 1});
      }
      add(times_.back().events, own, 1);
    }
    if (!times_.empty()) add(times_.back().at_risk, own, 1);
    span.last = static_cast<uint32_t>(times_.size());
    if (span.first > 0) {
      const auto is_before = [&](const Time& time) {
        return time.number < span.first;
      };
      span.first = static_cast<uint32_t>(
          std::partition_point(times_.begin(), times_.end(), is_before) -
          times_.begin());
      if (span.first > 0) add(times_[span.first - 1].at_risk, own, -1);
    }
    summary.rows += drawn.count;
    summary.weight += own.weight;
  }

  Amount later;
  for (size_t j = times_.size(); j-- > 0;) {
    Time& time = times_[j];
    add(later, time.at_risk, 1);
    // Rounding must not leave fewer at risk than have the event.
    time.at_risk =
        later.rows == time.events.rows
            ? time.events
            : Amount{std::max(later.weight, time.events.weight), later.rows};
  }
  hazards_.assign(1, 0);
  for (const Time& time : times_) {
    hazards_.push_back(hazards_.back() + time.hazard());
  }
  return summary;
}

// Calls visit(number of the time, how far the curve falls there).
template <class Visit>
void LifeTable::for_each_drop(Visit visit) const {
  double surviving = 1;
  for (const Time& time : times_) {
    const double drop = surviving * time.hazard();
    if (drop > 0) visit(time.number, drop);
    surviving -= drop;
  }
}

LifeTable::RestrictedTime LifeTable::restricted_time() const {
  double lost = 0;
  double squares = 0;
  for_each_drop([&](uint32_t number, double drop) {
    const double early = std::max(horizon_ - all_.times[number], 0.0);
    lost += drop * early;
    squares += drop * early * early;
  });
  return {horizon_ - lost, std::max(squares - lost * lost, 0.0)};
}

void LifeTable::write_steps(Tree& tree) const {
  const size_t first = tree.step_knots.size();
  for_each_drop([&](uint32_t number, double drop) {
    if (tree.step_knots.size() == first ||
        tree.step_knots.back() != knots_[number]) {
      tree.step_knots.push_back(knots_[number]);
      tree.step_drops.push_back(0);
    }
    tree.step_drops.back() += drop;
  });
  tree.step_ends.push_back(static_cast<int32_t>(tree.step_knots.size()));
}

}  // namespace copse
