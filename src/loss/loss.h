#ifndef COPSE_LOSS_LOSS_H_
#define COPSE_LOSS_LOSS_H_

#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "base/sort.h"
#include "base/span.h"
#include "data/response.h"

namespace copse {

// As two lanes, arithmetic on a Derivative compiles to vector instructions.
using DerivativeLanes = double __attribute__((vector_size(16)));

struct Derivative {
  double gradient = 0;
  double hessian = 0;

  DerivativeLanes lanes() const { return DerivativeLanes{gradient, hessian}; }
  static Derivative of(DerivativeLanes lanes) { return {lanes[0], lanes[1]}; }
  void operator+=(const Derivative& other) {
    *this = of(lanes() + other.lanes());
  }
};

// Rows with their raw scores, which have a column for each output.
struct ScoredRows {
  const Response& response;
  View<double> scores;

  size_t rows() const { return response.rows; }
  // Several outputs have a response each, or else share one.
  double truth(size_t row, size_t output = 0) const {
    return response.value(row, response.columns > 1 ? output : 0);
  }
  double score(size_t row, size_t output = 0) const {
    return scores[output * rows() + row];
  }
  double weight(size_t row) const { return response.weight(row); }

  double weighted_sum(View<double> values, size_t from, size_t to) const {
    double sum = 0;
    for (size_t row = from; row < to; ++row) sum += weight(row) * values[row];
    return sum;
  }
};

// What gradient boosting minimizes.
class Loss {
 public:
  virtual ~Loss() = default;

  virtual size_t outputs() const { return 1; }
  // Whether only the differences between the outputs matter.
  virtual bool has_relative_outputs() const { return false; }

  // This is called before differentiate() in each round, on the main thread if
  // the loss is the user's.
  virtual void prepare(const ScoredRows& /*scored*/, Context& /*context*/) {}

  // Writes the unweighted derivatives of rows [from, to), laid out as the
  // scores.
  virtual void differentiate(const ScoredRows& scored, size_t from, size_t to,
                             Span<Derivative> derivatives) const = 0;

  // This is likewise called before total(), with the validation rows.
  virtual void prepare_total(const ScoredRows& /*scored*/) {}

  // The weighted sum over rows [from, to) of the loss as it is reported.
  virtual double total(const ScoredRows& scored, size_t from,
                       size_t to) const = 0;

  virtual double max_step() const {
    return std::numeric_limits<double>::infinity();
  }

  double newton_step(Derivative sum) const;

  // What to add to the scores of rows with these summed derivatives.
  virtual double step(Derivative sum, double l2) const {
    return newton_step({sum.gradient, sum.hessian + l2});
  }

  // A loss with no curvature finds its step from the residuals instead, which
  // it may reorder.
  virtual bool steps_by_residuals() const { return false; }
  virtual double step_from_residuals(
      size_t /*output*/, std::vector<WeightedValue>& /*residuals*/) const {
    return 0;
  }

  // Whether gradients have only a sign, and so lack the response's units.
  virtual bool has_unitless_gradient() const { return false; }

  // The best constant scores, if there is a formula for them. Otherwise empty.
  virtual std::vector<double> best_constant(
      const Response& /*response*/) const {
    return {};
  }
};

// A weighted quantile of the absolute residuals. Rows that are fitted exactly
// are left out, as they would shrink it to zero.
double absolute_residual_quantile(const ScoredRows& scored, size_t output,
                                  double share);

// The residuals of some rows, for a loss that steps by them.
std::vector<WeightedValue> residuals_of(const ScoredRows& scored, size_t output,
                                        View<uint32_t> rows);

// A loss's name, and the parameters that some losses take.
struct LossSpec {
  std::string name;
  double power = 0;
  std::vector<double> quantiles;
};

// Finds a loss by name, in the table of loss_table.cpp.
std::unique_ptr<Loss> make_loss(const LossSpec& spec, const Response& response,
                                bool avx2);

// A loss that treats each output of each row separately. `Self` supplies
// derivative(truth, score, output) and value(truth, score, output).
template <class Self>
class RowLoss : public Loss {
 public:
  void differentiate(const ScoredRows& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    for (size_t k = 0; k < outputs(); ++k) {
      for (size_t row = from; row < to; ++row) {
        derivatives[k * scored.rows() + row] =
            self().derivative(scored.truth(row, k), scored.score(row, k), k);
      }
    }
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    double sum = 0;
    for (size_t k = 0; k < outputs(); ++k) {
      for (size_t row = from; row < to; ++row) {
        sum += scored.weight(row) *
               self().value(scored.truth(row, k), scored.score(row, k), k);
      }
    }
    return sum / static_cast<double>(outputs());
  }

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }
};

// On a log scale, a longer step only shows that the curvature has vanished.
constexpr double kMaxLogStep = 30;

inline double log_ratio(double observed, double expected) {
  return observed == expected ? 0 : std::log(observed) - std::log(expected);
}

}  // namespace copse

#endif  // COPSE_LOSS_LOSS_H_
