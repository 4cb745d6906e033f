#include "data/moments.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace copse {
namespace {

double weight_of(View<double> weights, size_t row) {
  return weights.empty() ? 1 : weights[row];
}

Moments factor_moments(const Column& column, size_t rows,
                       View<double> weights) {
  std::vector<double> totals(column.levels);
  column.for_each_stored(0, rows, [&](size_t row, double level) {
    if (level >= 1) {
      totals[static_cast<size_t>(level) - 1] += weight_of(weights, row);
    }
  });
  // Totals that differ by rounding alone tie, and the first wins.
  const double top = *std::max_element(totals.begin(), totals.end());
  const auto commonest =
      std::find_if(totals.begin(), totals.end(),
                   [&](double total) { return total >= top * (1 - 1e-10); });
  const auto present = std::count_if(totals.begin(), totals.end(),
                                     [](double total) { return total > 0; });
  return {static_cast<double>(commonest - totals.begin() + 1),
          present > 1 ? 1.0 : 0.0, 1};
}

}  // namespace

Moments moments_of(const Column& column, size_t rows, View<double> weights) {
  if (column.levels > 0) return factor_moments(column, rows, weights);
  const auto for_each_nonzero = [&](auto visit) {
    column.for_each_stored(0, rows, [&](size_t row, double value) {
      if (value != 0 && !std::isnan(value)) {
        visit(weight_of(weights, row), value);
      }
    });
  };

  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  double nonzero_weight = 0;
  size_t nonzeros = 0;
  for_each_nonzero([&](double weight, double value) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    nonzero_weight += weight;
    ++nonzeros;
  });
  if (nonzeros == 0) return {};
  const size_t zeros = rows - nonzeros - column.count_missing();
  const double density =
      1 - static_cast<double>(zeros) / static_cast<double>(rows);
  if (zeros == 0 && lowest == highest) return {lowest, 0, density};

  double zero_weight = 0;
  if (zeros > 0) {
    // Weights have mean 1.
    zero_weight = static_cast<double>(rows);
    column.for_each_stored(0, rows, [&](size_t row, double value) {
      if (value != 0) zero_weight -= weight_of(weights, row);
    });
    zero_weight = std::max(zero_weight, 0.0);
  }
  const double total_weight = nonzero_weight + zero_weight;

  // Working in a power of two near the values keeps squares in range.
  const double unit = std::ldexp(1.0, std::ilogb(std::max(-lowest, highest)));
  double mean = 0;
  for_each_nonzero(
      [&](double weight, double value) { mean += weight * (value / unit); });
  mean /= total_weight;
  double squares = zero_weight * mean * mean;
  for_each_nonzero([&](double weight, double value) {
    squares += weight * (value / unit - mean) * (value / unit - mean);
  });
  return {mean * unit, std::sqrt(squares / total_weight) * unit, density};
}

}  // namespace copse
