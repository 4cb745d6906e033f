#ifndef COPSE_LINEAR_LINEAR_MODEL_H_
#define COPSE_LINEAR_LINEAR_MODEL_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/response.h"
#include "linear/features.h"

namespace copse {

struct LinearFit {
  // A column for each output (see Objective), with a row for each feature.
  std::vector<double> coefficients;
  // For each column, the value at which its feature is zero.
  std::vector<double> origins;
  bool converged = false;
};

// Minimizes the summed loss plus l2 / 2 times the squared coefficients, which
// are taken per standard deviation if `standardize`, and otherwise per unit.
LinearFit fit_linear_model(const Features& features, const Response& response,
                           double l2, bool standardize, Context& context);

// Writes features times coefficients, a column for each output. Each row is
// summed alone, so that its result does not depend on the other rows.
void linear_scores(const Features& features, View<double> coefficients,
                   Span<double> scores, Context& context);

}  // namespace copse

#endif  // COPSE_LINEAR_LINEAR_MODEL_H_
