#include "r_loss.h"

#include <algorithm>
#include <string>
#include <vector>

namespace copse {
namespace {

class OwnLoss : public Loss {
 public:
  OwnLoss(SEXP function, double max_step)
      : function_(function), max_step_(max_step) {}

  void prepare(const ScoredRows& scored) override {
    training_ = call(scored, false);
  }

  void differentiate(const ScoredRows& /*scored*/, size_t from, size_t to,
                     Span<Derivative> derivatives) const override {
    std::copy_n(&training_[from], to - from, &derivatives[from]);
  }

  // The loss itself is unknown, so its change is integrated from round to
  // round, by the trapezoidal rule with its end correction.
  void prepare_total(const ScoredRows& scored) override {
    const std::vector<Derivative> now = call(scored, true);
    changes_.resize(now.size());
    for (size_t row = 0; row < last_.size(); ++row) {
      const double step = scored.score(row) - last_scores_[row];
      changes_[row] +=
          step * ((last_[row].gradient + now[row].gradient) / 2 +
                  (last_[row].hessian - now[row].hessian) * step / 12);
    }
    last_ = now;
    last_scores_.assign(scored.scores.begin(), scored.scores.end());
  }

  double total(const ScoredRows& scored, size_t from,
               size_t to) const override {
    double sum = 0;
    for (size_t row = from; row < to; ++row) {
      sum += scored.weight(row) * changes_[row];
    }
    return sum;
  }

  double max_step() const override { return max_step_; }

 private:
  std::vector<Derivative> call(const ScoredRows& scored, bool held_out) const {
    const auto values = Rcpp::as<std::vector<double>>(
        call_r(function_,
               Rcpp::NumericVector(scored.scores.begin(), scored.scores.end()),
               held_out));
    std::vector<Derivative> derivatives(scored.rows());
    for (size_t row = 0; row < scored.rows(); ++row) {
      derivatives[row] = {values[row], values[scored.rows() + row]};
    }
    return derivatives;
  }

  SEXP function_;
  double max_step_;
  std::vector<Derivative> training_;
  // Of the validation rows.
  std::vector<Derivative> last_;
  std::vector<double> last_scores_;
  std::vector<double> changes_;
};

std::unique_ptr<Loss> as_named_loss(SEXP loss, size_t classes) {
  const std::string name = CHAR(Rf_asChar(field(loss, "name")));
  if (name == "squared") return squared_loss();
  if (name == "absolute") return absolute_loss();
  if (name == "huber") return huber_loss();
  if (name == "poisson") return tweedie_loss(1);
  if (name == "gamma") return tweedie_loss(2);
  if (name == "tweedie") return tweedie_loss(Rf_asReal(field(loss, "power")));
  if (name == "logistic") return logistic_loss(uses_avx2());
  if (name == "exponential") return exponential_loss();
  if (name == "softmax" && classes > 1) {
    return softmax_loss(classes, uses_avx2());
  }
  const View<double> quantiles = view<double>(field(loss, "quantiles"));
  require_intact(name == "quantile" && !quantiles.empty(),
                 "its loss is unknown");
  return quantile_loss({quantiles.begin(), quantiles.end()});
}

}  // namespace

std::unique_ptr<Loss> as_loss(SEXP loss, size_t classes, SEXP own) {
  std::unique_ptr<Loss> named = as_named_loss(loss, classes);
  if (Rf_isNull(own) != FALSE) return named;
  return std::make_unique<OwnLoss>(own, named->max_step());
}

}  // namespace copse

// The reported `total`, and each row's `gradient` and `hessian`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_loss(SEXP loss, SEXP response,
                     const Rcpp::NumericMatrix& scores) {
  using namespace copse;
  const Response truth = as_response(response, scores.nrow());
  const std::unique_ptr<Loss> chosen = as_named_loss(loss, truth.classes);
  require_intact(chosen->outputs() == static_cast<size_t>(scores.ncol()),
                 "its loss does not match its scores");
  const ScoredRows scored{truth, view<double>(scores)};
  std::vector<Derivative> derivatives(scored.scores.size());
  chosen->prepare(scored);
  chosen->differentiate(scored, 0, scored.rows(), derivatives);
  std::vector<double> gradients;
  std::vector<double> hessians;
  for (const Derivative& derivative : derivatives) {
    gradients.push_back(derivative.gradient);
    hessians.push_back(derivative.hessian);
  }
  return Rcpp::List::create(
      Rcpp::Named("total") = chosen->total(scored, 0, scored.rows()),
      Rcpp::Named("gradient") = gradients, Rcpp::Named("hessian") = hessians);
}
