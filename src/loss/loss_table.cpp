#include <map>

#include "loss/classification.h"
#include "loss/loss.h"
#include "loss/ranking.h"
#include "loss/regression.h"
#include "loss/survival.h"

namespace copse {
namespace {

struct Arguments : LossSpec {
  size_t classes;
  size_t columns;
  bool avx2;
};

template <class Chosen, class... Parameters>
std::unique_ptr<Loss> make(Parameters... parameters) {
  return std::make_unique<Chosen>(std::move(parameters)...);
}

}  // namespace

std::unique_ptr<Loss> make_loss(const LossSpec& spec, const Response& response,
                                bool avx2) {
  using In = const Arguments&;
  static const std::map<std::string, std::unique_ptr<Loss> (*)(In)> losses{
      {"squared", [](In in) { return make<SquaredLoss>(in.columns); }},
      {"absolute", [](In) { return make<QuantileLoss>(std::vector{0.5}, 2); }},
      {"quantile", [](In in) { return make<QuantileLoss>(in.quantiles, 1); }},
      {"huber", [](In) { return make<HuberLoss>(); }},
      {"poisson", [](In) { return make<TweedieLoss>(1); }},
      {"gamma", [](In) { return make<TweedieLoss>(2); }},
      {"tweedie", [](In in) { return make<TweedieLoss>(in.power); }},
      {"logistic",
       [](In in) { return make<LogisticLoss>(in.columns, in.avx2); }},
      {"exponential", [](In) { return make<ExponentialLoss>(); }},
      {"softmax", [](In in) { return make<SoftmaxLoss>(in.classes, in.avx2); }},
      {"cox", [](In in) { return make<CoxLoss>(in.avx2); }},
      {"aft", [](In) { return make<AftLoss>(); }},
      {"rank", [](In) { return make<RankLoss>(); }},
  };
  const auto found = losses.find(spec.name);
  require_intact(found != losses.end(), "its loss is unknown");
  return found->second({spec, response.classes, response.columns, avx2});
}

}  // namespace copse
