#include "loss/baseline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/exponential.h"
#include "loss/survival.h"

namespace copse {
namespace {

constexpr size_t kBlockRows = 128;

double bounded_exp(double exponent) {
  return std::exp(std::min(exponent, kLargestExponent));
}

}  // namespace

Baseline fit_baseline(const Response& response, View<double> scores,
                      bool as_odds, bool avx2) {
  if (!as_odds) {
    PartialLikelihood likelihood(response, avx2);
    likelihood.evaluate(scores);
    return {false, likelihood.log_baseline(), 1};
  }
  LogLogistic model(response);
  model.evaluate(scores);
  Baseline baseline{true, {}, -1 / model.scale()};
  for (const double knot : response.knots) {
    baseline.logs.push_back(model.log_time(knot) / model.scale());
  }
  return baseline;
}

void write_curves(const Baseline& baseline, View<double> lengths,
                  View<int32_t> counts, View<double> scores,
                  Span<double> curves, Context& context) {
  // Relative to the last knot, neither part of x overflows.
  const double last = baseline.logs.back();
  std::vector<double> shares{0};
  for (const double log : baseline.logs) {
    shares.push_back(bounded_exp(log - last));
  }
  const size_t rows = scores.size();
  context.for_blocks(rows, kBlockRows, [&](size_t from, size_t to) {
    std::array<double, kBlockRows> at_last{};
    std::array<double, kBlockRows> surviving{};
    std::array<double, kBlockRows> means{};
    // Whole groups of rows let the compiler use vectors.
    const size_t size = (to - from + 7) / 8 * 8;
    for (size_t row = from; row < to; ++row) {
      at_last[row - from] = bounded_exp(last + baseline.factor * scores[row]);
    }
    const auto survive = [&](double share) {
      if (baseline.as_odds) {
        for (size_t i = 0; i < size; ++i) {
          surviving[i] = 1 / (1 + share * at_last[i]);
        }
        return;
      }
      for (size_t i = 0; i < size; ++i) {
        surviving[i] = -std::min(share * at_last[i], kLargestExponent);
      }
      exponentiate({surviving.data(), size}, context.avx2());
    };
    for (size_t j = 0; j < shares.size(); ++j) {
      survive(shares[j]);
      for (size_t i = 0; i < size; ++i) means[i] += lengths[j] * surviving[i];
    }
    std::copy_n(means.begin(), to - from, &curves[from]);
    // Rounding must not let a curve rise.
    means.fill(1);
    for (size_t k = 0; k < counts.size(); ++k) {
      survive(shares[counts[k]]);
      for (size_t i = 0; i < size; ++i) {
        means[i] = std::min(means[i], surviving[i]);
      }
      std::copy_n(means.begin(), to - from, &curves[(k + 1) * rows + from]);
    }
    context.check();
  });
}

}  // namespace copse
