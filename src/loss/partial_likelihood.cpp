#include "loss/partial_likelihood.h"

#include <algorithm>
#include <cmath>

#include "kernels/exponential.h"

namespace copse {

PartialLikelihood::PartialLikelihood(const Response& response, bool avx2)
    : response_(response),
      avx2_(avx2),
      sets_(response),
      counts_(sets_.times.size()),
      weights_(sets_.times.size()),
      ratios_(response.rows),
      expected_(response.rows) {
  for (size_t row = 0; row < response.rows; ++row) {
    const RiskSpan span = sets_.spans[row];
    if (!span.event) continue;
    counts_[span.last - 1] += 1;
    weights_[span.last - 1] += response.weight(row);
  }
}

// The sums of weight * hazard ratio * factor(row).
template <class Factor>
std::vector<PartialLikelihood::Pair> PartialLikelihood::sum_by_time(
    Factor factor) const {
  // The first is for the rows that end before any event.
  std::vector<Pair> sums(counts_.size() + 1);
  for (size_t row = 0; row < response_.rows; ++row) {
    const RiskSpan span = sets_.spans[row];
    const double term = response_.weight(row) * ratios_[row] * factor(row);
    sums[span.last].at_risk += term;
    sums[span.last].events += span.event ? term : 0;
    if (span.first > 0) sums[span.first].at_risk -= term;
  }
  sums.erase(sums.begin());
  for (size_t j = sums.size(); j-- > 1;) sums[j - 1].at_risk += sums[j].at_risk;
  return sums;
}

// Tied events leave the risk set a share at a time. This calls visit(the share
// that has left, the weight of one event, the sum at risk) for each event.
template <class Visit>
void PartialLikelihood::for_each_tie(size_t time, Visit visit) const {
  const Pair sum = sums_[time];
  const double count = counts_[time];
  // With late entries the sum is a difference, which rounding may spoil.
  const double others = std::max(sum.at_risk - sum.events, 0.0);
  if (count == 1) return visit(0.0, weights_[time], others + sum.events);
  for (size_t k = 0; k < static_cast<size_t>(count); ++k) {
    const double gone = static_cast<double>(k) / count;
    visit(gone, weights_[time] / count, others + (1 - gone) * sum.events);
  }
}

// Calls visit(row, its hazard ratio times its sum of `by_time`).
template <class Visit>
void PartialLikelihood::spread(std::vector<Pair> by_time, Visit visit) const {
  // Each time gets the running sum that a row which ends there takes.
  by_time.insert(by_time.begin(), Pair{});
  for (size_t j = 1; j < by_time.size(); ++j) {
    by_time[j].at_risk += by_time[j - 1].at_risk;
    by_time[j].events += by_time[j - 1].at_risk;
  }
  for (size_t row = 0; row < response_.rows; ++row) {
    const RiskSpan span = sets_.spans[row];
    const Pair until = by_time[span.last];
    visit(row, ratios_[row] * ((span.event ? until.events : until.at_risk) -
                               by_time[span.first].at_risk));
  }
}

void PartialLikelihood::evaluate(View<double> scores) {
  top_ = *std::max_element(scores.begin(), scores.end());
  for (size_t row = 0; row < ratios_.size(); ++row) {
    ratios_[row] = std::max(-kLargestExponent, scores[row] - top_);
  }
  exponentiate(ratios_, avx2_);
  sums_ = sum_by_time([](size_t /*row*/) { return 1; });
  hazards_.assign(sums_.size(), {});
  for (size_t j = 0; j < sums_.size(); ++j) {
    for_each_tie(j, [&](double gone, double weight, double at_risk) {
      hazards_[j].at_risk += weight / at_risk;
      hazards_[j].events += weight / at_risk * (1 - gone);
    });
  }
  spread(hazards_, [&](size_t row, double sum) { expected_[row] = sum; });
}

void PartialLikelihood::bend(Span<double> direction) const {
  const std::vector<Pair> moved =
      sum_by_time([&](size_t row) { return direction[row]; });
  std::vector<Pair> changes(moved.size());
  for (size_t j = 0; j < moved.size(); ++j) {
    for_each_tie(j, [&](double gone, double weight, double at_risk) {
      const double growth =
          (moved[j].at_risk - gone * moved[j].events) / at_risk;
      changes[j].at_risk -= weight / at_risk * growth;
      changes[j].events -= weight / at_risk * growth * (1 - gone);
    });
  }
  spread(std::move(changes), [&](size_t row, double sum) {
    direction[row] = expected_[row] * direction[row] + sum;
  });
}

std::vector<double> PartialLikelihood::losses() const {
  std::vector<double> mean_logs(sums_.size());
  for (size_t j = 0; j < sums_.size(); ++j) {
    for_each_tie(j, [&](double gone, double /*weight*/, double at_risk) {
      mean_logs[j] += std::log(at_risk / weights_[j] / (1 - gone)) / counts_[j];
    });
  }
  std::vector<double> losses(response_.rows);
  for (size_t row = 0; row < losses.size(); ++row) {
    const RiskSpan span = sets_.spans[row];
    if (!span.event) continue;
    losses[row] = mean_logs[span.last - 1] - std::log(ratios_[row]);
  }
  return losses;
}

std::vector<double> PartialLikelihood::log_baseline() const {
  // A saved model has only finite numbers.
  constexpr double kLogOfNoHazard = -1e300;
  std::vector<double> logs;
  double sum = 0;
  size_t j = 0;
  for (const double knot : response_.knots) {
    for (; j < hazards_.size() && sets_.times[j] <= knot; ++j) {
      sum += hazards_[j].at_risk;
    }
    logs.push_back(sum > 0 ? std::log(sum) - top_ : kLogOfNoHazard);
  }
  return logs;
}

}  // namespace copse
