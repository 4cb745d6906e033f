#ifndef COPSE_DATA_RESPONSE_H_
#define COPSE_DATA_RESPONSE_H_

#include <cstddef>

#include "base/span.h"

namespace copse {

// What a model learns to predict.
struct Response {
  // Numbers, or class numbers from 0.
  View<double> values;
  // Positive, or empty if all rows weigh the same.
  View<double> weights;
  // Zero in regression.
  size_t classes = 0;

  double weight(size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

}  // namespace copse

#endif  // COPSE_DATA_RESPONSE_H_
