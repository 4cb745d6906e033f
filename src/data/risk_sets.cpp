#include "data/risk_sets.h"

#include <algorithm>

#include "base/prefix_sums.h"

namespace copse {

RiskSets::RiskSets(const Response& response) {
  require_intact(response.task == Task::kSurvival,
                 "its response does not match its task");
  for (size_t row = 0; row < response.rows; ++row) {
    if (response.has_event(row)) times.push_back(response.time(row));
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  const auto count_up_to = [&](double time) {
    return static_cast<uint32_t>(
        std::upper_bound(times.begin(), times.end(), time) - times.begin());
  };
  spans.reserve(response.rows);
  for (size_t row = 0; row < response.rows; ++row) {
    spans.push_back({count_up_to(response.entry(row)),
                     count_up_to(response.time(row)), response.has_event(row)});
  }
}

double concordance(const Response& response, View<int32_t> ranks) {
  // Going back in time, a row joins those at risk and may later leave them. An
  // event is compared before it joins, so never with others at its own time.
  enum class Action : uint8_t { kLeave, kJoinCensored, kCompare, kJoin };
  struct Step {
    double time;
    Action action;
    size_t row;
  };
  std::vector<Step> steps;
  for (size_t row = 0; row < response.rows; ++row) {
    const bool event = response.has_event(row);
    const double time = response.time(row);
    if (event) steps.push_back({time, Action::kCompare, row});
    steps.push_back({time, event ? Action::kJoin : Action::kJoinCensored, row});
    if (response.entry(row) >= 0) {
      steps.push_back({response.entry(row), Action::kLeave, row});
    }
  }
  std::stable_sort(steps.begin(), steps.end(), [](Step a, Step b) {
    return a.time != b.time ? a.time > b.time : a.action < b.action;
  });

  PrefixSums at_risk;
  at_risk.reset(response.rows);
  double concordant = 0;
  double pairs = 0;
  for (const Step& step : steps) {
    const auto rank = static_cast<size_t>(ranks[step.row]);
    const double weight = response.weight(step.row);
    if (step.action == Action::kCompare) {
      concordant +=
          weight * (at_risk.below(rank - 1) + at_risk.below(rank)) / 2;
      pairs += weight * at_risk.below(response.rows);
    } else {
      at_risk.add(rank - 1, step.action == Action::kLeave ? -weight : weight);
    }
  }
  return concordant / pairs;
}

}  // namespace copse
