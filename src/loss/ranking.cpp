#include "loss/ranking.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kernels/exponential.h"

namespace copse {
namespace {

using Item = Queries::Item;
using Lanes = DerivativeLanes;

// A pair counts only if one of its items is ranked this high, which keeps the
// cost linear in the size of a query.
constexpr size_t kTopPlaces = 30;
constexpr size_t kQueriesPerBlock = 16;

// Two items' numbers side by side, so that two pairs are worked on at once.
struct ItemPair {
  Lanes score;
  Lanes gain;
  Lanes discount;
  Lanes odds;
  // 1, or 0 for the place after an odd number of items.
  Lanes counts;
  Lanes gradient;
  Lanes hessian;
};

void fill_pairs(View<Item> items, View<double> discounts, bool avx2,
                std::vector<double>& odds, std::vector<ItemPair>& pairs) {
  odds.clear();
  for (const Item& item : items) {
    odds.push_back(std::max(-kLargestExponent, item.score - items[0].score));
  }
  exponentiate(odds, avx2);
  pairs.assign((items.size() + 1) / 2, ItemPair{});
  pairs.back().score[1] = items.back().score;
  for (size_t i = 0; i < items.size(); ++i) {
    ItemPair& pair = pairs[i / 2];
    pair.score[i % 2] = items[i].score;
    pair.gain[i % 2] = items[i].gain;
    pair.discount[i % 2] = discounts[i];
    pair.odds[i % 2] = odds[i];
    pair.counts[i % 2] = 1;
  }
}

// Adds the logistic loss's derivatives for item i and each item below it, times
// the change in NDCG if they swapped places. Returns the gradients' total size.
double compare_with_lower(size_t i, bool all_tied, Span<ItemPair> pairs) {
  ItemPair& own = pairs[i / 2];
  const double score = own.score[i % 2];
  const double gain = own.gain[i % 2];
  const double discount = own.discount[i % 2];
  const double odds = own.odds[i % 2];
  // As in LightGBM, pairs that are far apart already weigh less.
  const double closeness = all_tied ? 1 : 0.01;
  own.counts[i % 2] = 0;
  Lanes gradient{};
  Lanes hessian{};
  Lanes size{};
  for (ItemPair& other : pairs.slice((i + 1) / 2, pairs.size())) {
    const Lanes sum = odds + other.odds;
    const Lanes apart = closeness + (score - other.score);
    const Lanes surplus = gain - other.gain;
    const auto is_better = surplus > 0;
    const Lanes change = surplus * (discount - other.discount) * other.counts /
                         (apart * sum * sum);
    const Lanes pull = change * sum * (is_better ? other.odds : odds + Lanes{});
    const Lanes curvature = (is_better ? change : -change) * odds * other.odds;
    other.gradient += pull;
    other.hessian += curvature;
    gradient -= pull;
    hessian += curvature;
    size += is_better ? pull : -pull;
  }
  own.gradient[i % 2] += gradient[0] + gradient[1];
  own.hessian[i % 2] += hessian[0] + hessian[1];
  return 2 * (size[0] + size[1]);
}

}  // namespace

Queries::Queries(const Response& response) {
  require_intact(response.task == Task::kRanking,
                 "its response does not match its task");
  std::vector<Item> all;
  for (uint32_t row = 0; row < response.rows; ++row) {
    all.push_back(
        {response.query(row), std::exp2(response.value(row)) - 1, row});
  }
  std::sort(all.begin(), all.end(), [](const Item& a, const Item& b) {
    return std::tie(a.score, b.gain, a.row) < std::tie(b.score, a.gain, b.row);
  });
  for (size_t from = 0, to = 0; from < all.size(); from = to) {
    double ideal = 0;
    for (; to < all.size() && all[to].score == all[from].score; ++to) {
      if (discounts_.size() == to - from) {
        discounts_.push_back(1 / std::log2(static_cast<double>(to - from + 2)));
      }
      ideal += all[to].gain * discounts_[to - from];
    }
    if (!(ideal > 0)) continue;
    for (size_t i = from; i < to; ++i) {
      items_.push_back({0, all[i].gain / ideal, all[i].row});
    }
    starts_.push_back(items_.size());
  }
}

View<Item> Queries::rank(size_t query, View<double> scores) {
  const Span<Item> items =
      Span<Item>(items_).slice(starts_[query], starts_[query + 1]);
  for (Item& item : items) item.score = scores[item.row];
  // Ties go by a scramble of the row, as the data may be sorted by relevance.
  const auto is_above = [](const Item& a, const Item& b) {
    constexpr uint32_t kScramble = 2654435761U;
    return a.score != b.score ? a.score > b.score
                              : a.row * kScramble < b.row * kScramble;
  };
  // The order changes little from round to round, which suits insertion.
  size_t moves_left = 16 * items.size();
  for (size_t i = 1; i < items.size() && moves_left > 0; ++i) {
    const Item item = items[i];
    size_t place = i;
    for (; place > 0 && is_above(item, items[place - 1]); --place) {
      items[place] = items[place - 1];
    }
    items[place] = item;
    moves_left -= std::min(moves_left, i - place);
  }
  if (moves_left == 0) std::sort(items.begin(), items.end(), is_above);
  return items;
}

double Queries::ndcg(View<Item> items) const {
  double sum = 0;
  for (size_t from = 0, to = 0; from < items.size(); from = to) {
    double gain = 0;
    double discount = 0;
    do {
      gain += items[to].gain;
      discount += discounts_[to++];
    } while (to < items.size() && items[to].score == items[from].score);
    sum += gain * discount / static_cast<double>(to - from);
  }
  return sum;
}

void RankLoss::prepare(const ScoredRows& scored, Context& context) {
  if (!training_) training_.emplace(scored.response);
  Queries& queries = *training_;
  derivatives_.resize(scored.rows());
  context.for_blocks(
      queries.size(), kQueriesPerBlock, [&](size_t from, size_t to) {
        std::vector<double> odds;
        std::vector<ItemPair> pairs;
        for (size_t query = from; query < to; ++query) {
          const View<Item> items = queries.rank(query, scored.scores);
          fill_pairs(items, queries.discounts(), context.avx2(), odds, pairs);
          const bool all_tied = items[0].score == items.back().score;
          double size = 0;
          for (size_t i = 0; i < std::min(kTopPlaces, items.size()); ++i) {
            size += compare_with_lower(i, all_tied, pairs);
          }
          // A query with many pairs must not outweigh the others.
          const double factor = size > 0 ? std::log2(1 + size) / size : 0;
          for (size_t i = 0; i < items.size(); ++i) {
            derivatives_[items[i].row] = {factor * pairs[i / 2].gradient[i % 2],
                                          factor * pairs[i / 2].hessian[i % 2]};
          }
        }
      });
}

void RankLoss::differentiate(const ScoredRows& /*scored*/, size_t from,
                             size_t to, Span<Derivative> derivatives) const {
  std::copy_n(&derivatives_[from], to - from, &derivatives[from]);
}

// The rows' mean is the mean of the queries, each with its rows' mean weight.
void RankLoss::prepare_total(const ScoredRows& scored) {
  if (!held_out_) held_out_.emplace(scored.response);
  losses_.assign(scored.rows(), 0);
  double weight = 0;
  for (size_t query = 0; query < held_out_->size(); ++query) {
    const View<Item> items = held_out_->rank(query, scored.scores);
    const double share = 1 / static_cast<double>(items.size());
    const double loss = share * (1 - held_out_->ndcg(items));
    for (const Item& item : items) {
      losses_[item.row] = loss;
      weight += share * scored.weight(item.row);
    }
  }
  const double factor =
      weight > 0 ? scored.response.total_weight() / weight : 0;
  for (double& loss : losses_) loss *= factor;
}

double RankLoss::total(const ScoredRows& scored, size_t from, size_t to) const {
  return scored.weighted_sum(losses_, from, to);
}

}  // namespace copse
