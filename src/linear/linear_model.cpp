#include "linear/linear_model.h"

#include <algorithm>

#include "linear/cox_objective.h"
#include "linear/design.h"
#include "linear/glm_objective.h"
#include "linear/newton.h"

namespace copse {
namespace {

constexpr size_t kBlockRows = 2048;

// A tiny penalty keeps the minimum finite and unique, under separation and
// collinearity, without affecting an ordinary fit.
constexpr double kMinPenaltyPerRow = 1e-11;
constexpr double kMaxPenalty = 1e100;

Vector penalties_of(const Features& features, double l2, bool standardize) {
  Vector penalties = Vector::Constant(static_cast<Index>(features.count()), l2);
  penalties[0] = 0;
  for (size_t j = 0; j < features.columns() && !standardize; ++j) {
    const double scale = features.scale(j);
    if (scale > 0) {
      penalties[static_cast<Index>(features.first_of(j))] = l2 / scale / scale;
    }
  }
  return penalties
      .cwiseMax(kMinPenaltyPerRow * static_cast<double>(features.rows()))
      .cwiseMin(kMaxPenalty);
}

}  // namespace

LinearFit fit_linear_model(const Features& features, const Response& response,
                           double l2, bool standardize, Context& context) {
  const Design design(features, context);
  const Vector penalties = penalties_of(features, l2, standardize);
  Minimum minimum;
  if (response.task == Task::kSurvival) {
    CoxObjective objective(design, response, penalties, context.avx2());
    minimum = minimize(objective);
  } else {
    GlmObjective objective(design, response, penalties);
    minimum = minimize(objective);
  }
  const double* first = minimum.coefficients.data();
  std::vector<double> origins(features.columns());
  for (size_t j = 0; j < origins.size(); ++j) origins[j] = features.origin(j);
  return {
      {first, first + minimum.coefficients.size()}, origins, minimum.converged};
}

void linear_scores(const Features& features, View<double> coefficients,
                   Span<double> scores, Context& context) {
  const size_t rows = features.rows();
  const size_t count = features.count();
  const size_t outputs = coefficients.size() / count;
  context.for_blocks(rows, kBlockRows, [&](size_t from, size_t to) {
    for (size_t k = 0; k < outputs; ++k) {
      std::fill_n(&scores[k * rows + from], to - from, coefficients[k * count]);
    }
    for (size_t j = 0; j < features.columns(); ++j) {
      features.for_each(j, from, to,
                        [&](size_t row, size_t feature, double value) {
                          for (size_t k = 0; k < outputs; ++k) {
                            scores[k * rows + row] +=
                                value * coefficients[k * count + feature];
                          }
                        });
    }
  });
}

}  // namespace copse
