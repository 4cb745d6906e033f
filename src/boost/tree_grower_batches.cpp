// How a boosted tree's splits are shared among threads and shards. None of this
// changes the tree.

#include <algorithm>
#include <utility>

#include "boost/tree_grower.h"

namespace copse {
namespace {

constexpr double kMaxCostPerThread = 2e5;
// Candidates in the top third of the splits to come are nearly always taken.
constexpr size_t kSplitsPerSpeculation = 3;
constexpr double kMaxImbalance = 1.3;
constexpr size_t kMaxExchangeBytes = size_t{1} << 21;

}  // namespace

// A small node is too little work to share, so threads speculatively split one
// node each of those likely to be split next. Shards take several to save
// exchanges, and all must choose the same. A wrong guess costs only time.
void BoostedTreeGrower::choose_batch(size_t node, size_t later_splits) {
  const auto is_large = [&](size_t other) {
    return !context_.is_sharded() &&
           builder_.cost(states_[other].search) >
               kMaxCostPerThread * static_cast<double>(context_.threads());
  };
  batch_.clear();
  if (context_.is_sharded() ||
      (context_.idle_threads() > 0 && !is_large(node))) {
    batch_ = candidates_;
    const size_t likely =
        std::min(later_splits / kSplitsPerSpeculation, batch_.size());
    std::nth_element(batch_.data(), batch_.data() + likely,
                     batch_.data() + batch_.size(), [&](size_t a, size_t b) {
                       return std::pair(states_[a].search.best.gain, b) >
                              std::pair(states_[b].search.best.gain, a);
                     });
    batch_.resize(likely);
    batch_.erase(std::remove_if(batch_.begin(), batch_.end(),
                                [&](size_t other) {
                                  return states_[other].children != 0 ||
                                         is_large(other);
                                }),
                 batch_.end());
  }
  if (context_.is_sharded()) {
    std::sort(batch_.begin(), batch_.end());
    batch_.resize(std::min(
        batch_.size(), kMaxExchangeBytes / (builder_.bytes_per_node() + 1)));
  }
  batch_.push_back(node);
}

// The costliest nodes go first. One that would keep the other threads waiting
// is searched by all of them together.
void BoostedTreeGrower::search_batch() {
  const auto cost = [&](size_t node) {
    return builder_.cost(children_by_size(node).first) +
           static_cast<double>(units_.rows(states_[node].search.total));
  };
  std::sort(batch_.begin(), batch_.end(),
            [&](size_t a, size_t b) { return cost(a) > cost(b); });
  double left = 0;
  for (const size_t node : batch_) left += cost(node);
  const auto threads = static_cast<double>(context_.threads());
  size_t done = 0;
  for (; done < batch_.size() &&
         cost(batch_[done]) * threads > kMaxImbalance * left;
       ++done) {
    search_children(batch_[done], 0);
    left -= cost(batch_[done]);
  }
  context_.parallel_for(batch_.size() - done, [&](size_t i, size_t worker) {
    search_children(batch_[done + i], worker);
  });
}

void BoostedTreeGrower::search_batch_over_shards() {
  std::vector<HistogramBuilder::Node*> built;
  for (const size_t node : batch_) {
    partition_node(node, 0);
    const auto [smaller, larger] = children_by_size(node);
    if (larger.by_subtraction || !smaller.allowed.empty()) {
      built.push_back(&smaller);
    }
    if (!larger.by_subtraction && !larger.allowed.empty()) {
      built.push_back(&larger);
    }
  }
  builder_.accumulate_over_shards(built);
  for (const size_t node : batch_) {
    const auto [smaller, larger] = children_by_size(node);
    builder_.search_children(smaller, larger, 0);
  }
}

void BoostedTreeGrower::search_children(size_t node, size_t worker) {
  partition_node(node, worker);
  const auto [smaller, larger] = children_by_size(node);
  builder_.search_children(smaller, larger, worker);
}

}  // namespace copse
