#ifndef COPSE_DATA_RISK_SETS_H_
#define COPSE_DATA_RISK_SETS_H_

#include <vector>

#include "data/response.h"

namespace copse {

// A row is at risk at the event times numbered [first, last). If it has an
// event, that is at the last of them.
struct RiskSpan {
  uint32_t first;
  uint32_t last;
  bool event;
};

// The distinct times at which rows of a survival response have their events,
// and which rows are at risk then.
struct RiskSets {
  explicit RiskSets(const Response& response);

  std::vector<double> times;
  std::vector<RiskSpan> spans;
};

// Harrell's concordance: of the pairs of an event and another row that is then
// at risk, the weighted share in which the former has the higher rank. A tie
// counts half. The `ranks` are from 1 to at most the number of rows.
double concordance(const Response& response, View<int32_t> ranks);

}  // namespace copse

#endif  // COPSE_DATA_RISK_SETS_H_
