#ifndef COPSE_DATA_RESPONSE_H_
#define COPSE_DATA_RESPONSE_H_

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/context.h"
#include "base/damage.h"
#include "base/span.h"

namespace copse {

// Code that depends on the task asks in a switch with no default, so that the
// compiler lists the places that a new task must extend.
enum class Task : uint8_t { kRegression, kClassification, kSurvival, kRanking };

// What a model learns to predict.
struct Response {
  Task task = Task::kRegression;
  size_t rows = 0;
  size_t columns = 1;
  // Column by column. In classification these are class numbers from 0.
  // Survival has the entry (-1 for none), time and event, and ranking the
  // relevance and the query.
  View<double> values;
  // Positive, or empty if all rows weigh the same.
  View<double> weights;
  size_t classes = 0;
  // For a booster's trees: the weights without any class weights, or empty.
  View<double> case_weights = {};
  // For survival: the ascending times at which curves may step down, and the
  // time that means are restricted to.
  View<double> knots = {};
  double horizon = 0;

  double value(size_t row, size_t column = 0) const {
    return values[column * rows + row];
  }
  size_t label(size_t row) const { return static_cast<size_t>(values[row]); }
  double entry(size_t row) const { return value(row, 0); }
  double time(size_t row) const { return value(row, 1); }
  bool has_event(size_t row) const { return value(row, 2) != 0; }
  double query(size_t row) const { return value(row, 1); }
  double weight(size_t row) const { return weights.empty() ? 1 : weights[row]; }
  double total_weight() const {
    return weights.empty()
               ? static_cast<double>(rows)
               : std::accumulate(weights.begin(), weights.end(), 0.0);
  }

  // How many numbers a model predicts for each row.
  size_t outputs() const {
    switch (task) {
      case Task::kClassification:
        return classes;
      case Task::kSurvival:
      case Task::kRanking:
        return 1;
      case Task::kRegression:
        break;
    }
    return columns;
  }

  // Adds `factor` times the row's ideal prediction to sums[output * stride].
  // That is its values or, for a class, a probability of 1. Times and ranks
  // have none.
  void add_target(size_t row, double factor, double* sums,
                  size_t stride) const {
    switch (task) {
      case Task::kClassification:
        sums[label(row) * stride] += factor;
        break;
      case Task::kSurvival:
      case Task::kRanking:
        break;
      case Task::kRegression:
        for (size_t k = 0; k < columns; ++k) {
          sums[k * stride] += factor * value(row, k);
        }
    }
  }

  // Reports damage unless the lengths and the values suit the task.
  void check() const {
    require_intact(columns > 0 && values.size() == rows * columns &&
                       (weights.empty() || weights.size() == rows) &&
                       (case_weights.empty() || case_weights.size() == rows),
                   "its response does not match its rows");
    const auto is_class = [&](double number) {
      return number >= 0 && number < static_cast<double>(classes);
    };
    const auto is_finite = [](double number) { return std::isfinite(number); };
    switch (task) {
      case Task::kClassification:
        require_one_column();
        require_intact(std::all_of(values.begin(), values.end(), is_class),
                       "its response names an unknown class");
        break;
      case Task::kSurvival:
        require_intact(columns == 3 && !knots.empty() && horizon > 0,
                       "its response does not match its task");
        for (size_t row = 0; row < rows; ++row) {
          require_intact(entry(row) < time(row), "its times are out of order");
        }
        break;
      case Task::kRanking:
        require_intact(columns == 2 &&
                           std::all_of(values.begin(), values.end(), is_finite),
                       "its response does not match its task");
        break;
      case Task::kRegression:
        require_intact(classes == 0, "its response does not match its task");
    }
  }

  void require_one_column() const {
    require_intact(columns == 1, "its response has too many columns");
  }
};

// A few rows with the same mean, or the same class weights, as the response has
// over all shards. The result points into `values` and `weights`.
inline Response summarize_over_shards(const Response& own,
                                      std::vector<double>& values,
                                      std::vector<double>& weights,
                                      Context& context) {
  // The weighted sum of each output's targets, and then the total weight.
  std::vector<double> sums(own.outputs());
  for (size_t row = 0; row < own.rows; ++row) {
    own.add_target(row, own.weight(row), sums.data(), 1);
  }
  sums.push_back(own.total_weight());
  context.sum_over_shards(sums);
  values.assign(sums.begin(), sums.end() - 1);
  switch (own.task) {
    case Task::kClassification:
      weights = values;
      std::iota(values.begin(), values.end(), 0);
      break;
    case Task::kSurvival:
    case Task::kRanking:
    case Task::kRegression:
      weights = {sums.back()};
      for (double& value : values) value /= sums.back();
  }
  return {own.task, weights.size(), own.columns, values, weights, own.classes};
}

}  // namespace copse

#endif  // COPSE_DATA_RESPONSE_H_
