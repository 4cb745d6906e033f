#ifndef COPSE_LOSS_PARTIAL_LIKELIHOOD_H_
#define COPSE_LOSS_PARTIAL_LIKELIHOOD_H_

#include <vector>

#include "data/risk_sets.h"

namespace copse {

// Cox's partial likelihood, with Efron's correction for tied events. A score is
// a row's log hazard ratio. All results are for the scores last evaluated.
class PartialLikelihood {
 public:
  PartialLikelihood(const Response& response, bool avx2);

  void evaluate(View<double> scores);

  // Each row's expected events. Less its own event, that is the derivative of
  // the loss in its score, before weighting.
  View<double> expected() const { return expected_; }

  // Replaces a direction in which the scores move by the change in expected().
  void bend(Span<double> direction) const;

  // Each row's part in the negative log likelihood, before weighting. Their
  // weighted sum is 0 for a perfect fit.
  std::vector<double> losses() const;

  // At each of the response's knots, the log of the cumulative hazard of a row
  // whose score is 0.
  std::vector<double> log_baseline() const;

 private:
  // A number for all the rows at risk at a time, and one for its events.
  struct Pair {
    double at_risk = 0;
    double events = 0;
  };

  template <class Factor>
  std::vector<Pair> sum_by_time(Factor factor) const;
  template <class Visit>
  void for_each_tie(size_t time, Visit visit) const;
  template <class Visit>
  void spread(std::vector<Pair> by_time, Visit visit) const;

  Response response_;
  bool avx2_;
  RiskSets sets_;
  // How many events each time has, and their weight.
  std::vector<double> counts_;
  std::vector<double> weights_;
  // The hazard ratios are relative to the top score, so that none overflows.
  double top_ = 0;
  std::vector<double> ratios_;
  std::vector<Pair> sums_;
  std::vector<Pair> hazards_;
  std::vector<double> expected_;
};

}  // namespace copse

#endif  // COPSE_LOSS_PARTIAL_LIKELIHOOD_H_
