#ifndef COPSE_BOOST_SHARD_BOOSTER_H_
#define COPSE_BOOST_SHARD_BOOSTER_H_

#include <utility>
#include <vector>

#include "base/all_reduce.h"
#include "base/context.h"
#include "boost/driver.h"

namespace copse {

// Runs the driver on one worker's rows. Every worker has one, and since they
// all see the same sums over shards, they all grow the same trees.
class ShardBooster {
 public:
  // The config has one fold, whose rows are already binned.
  ShardBooster(TreeConfig config, const BoostSettings& settings, size_t threads,
               bool avx2)
      : config_(std::move(config)),
        settings_(settings),
        context_(
            threads, avx2, [](double /*done*/) {}, &all_reduce_) {}

  // Starts boosting, which pauses at each request of all_reduce().
  void boost_until(size_t round) {
    all_reduce_.start([this, round] {
      if (round <= history().rounds_run || is_finished()) return;
      run_rounds({&config_, 1}, settings_, round, context_);
    });
  }
  AllReduce& all_reduce() { return all_reduce_; }

  // These may be used only while no request is waiting.
  std::vector<Tree> take_trees() {
    return std::exchange(config_.folds[0].trees, {});
  }
  const std::vector<double>& start() const { return config_.folds[0].start; }
  const BoostHistory& history() const { return config_.history; }
  bool is_finished() const { return config_.is_finished(settings_); }
  Context& context() { return context_; }

 private:
  TreeConfig config_;
  BoostSettings settings_;
  Context context_;
  // It comes last so that its task ends before anything that the task uses.
  AllReduce all_reduce_;
};

}  // namespace copse

#endif  // COPSE_BOOST_SHARD_BOOSTER_H_
