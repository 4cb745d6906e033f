#ifndef COPSE_LOSS_RANKING_H_
#define COPSE_LOSS_RANKING_H_

#include <optional>
#include <vector>

#include "loss/loss.h"

namespace copse {

// The rows of a ranking response, query by query.
class Queries {
 public:
  struct Item {
    double score;
    // 2^relevance - 1, over the best discounted sum that its query allows.
    double gain;
    uint32_t row;
  };

  // Queries with no relevant row are left out.
  explicit Queries(const Response& response);

  size_t size() const { return starts_.size() - 1; }
  View<double> discounts() const { return discounts_; }

  // A query's items, with the highest of these scores first. Threads may rank
  // different queries at once.
  View<Item> rank(size_t query, View<double> scores);

  // Of ranked items. Those that tie share their places.
  double ndcg(View<Item> items) const;

 private:
  std::vector<Item> items_;
  std::vector<size_t> starts_{0};
  std::vector<double> discounts_;
};

// LambdaMART (Burges, 2010), reported as 1 - NDCG.
class RankLoss : public Loss {
 public:
  void prepare(const ScoredRows& scored, Context& context) override;
  void differentiate(const ScoredRows& scored, size_t from, size_t to,
                     Span<Derivative> derivatives) const override;
  void prepare_total(const ScoredRows& scored) override;
  double total(const ScoredRows& scored, size_t from, size_t to) const override;

  double max_step() const override { return kMaxLogStep; }
  std::vector<double> best_constant(
      const Response& /*response*/) const override {
    return {0};
  }

 private:
  std::optional<Queries> training_;
  std::optional<Queries> held_out_;
  std::vector<Derivative> derivatives_;
  std::vector<double> losses_;
};

}  // namespace copse

#endif  // COPSE_LOSS_RANKING_H_
