#ifndef COPSE_BASE_CONTEXT_H_
#define COPSE_BASE_CONTEXT_H_

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <thread>
#include <vector>

#include "base/all_reduce.h"
#include "base/span.h"
#include "base/thread_team.h"

namespace copse {

// The threads, cancellation and progress of one piece of work. Its threads end
// with it, because a lasting pool would hang in a forked child.
class Context {
 public:
  // Receives the share of the work done, a few times a second and only on the
  // thread that made the context. It cancels the work by throwing.
  using Poll = std::function<void(double)>;
  using IndexTask = std::function<void(size_t index, size_t worker)>;

  // With `all_reduce`, the rows are one shard among others.
  Context(size_t threads, bool avx2, Poll poll,
          AllReduce* all_reduce = nullptr);

  // Whether the kernels are to use AVX2, in place of 128-bit vectors.
  bool avx2() const { return avx2_; }
  size_t threads() const { return threads_; }
  size_t idle_threads() const { return threads_busy_ ? 0 : threads_ - 1; }

  // Runs task(index, worker) for every index below `count`. A worker number,
  // below threads(), belongs to one thread, so it can pick scratch space.
  // All tasks have ended when this returns or rethrows a task's exception.
  // Within a task, it is a plain loop.
  void parallel_for(size_t count, const IndexTask& task) {
    run_tasks(count, task, 1);
  }

  // The same if `in_parallel`. Otherwise the tasks run one after another, and
  // each may use all the threads.
  void parallel_for_if(bool in_parallel, size_t count, const IndexTask& task) {
    if (in_parallel) return parallel_for(count, task);
    for (size_t index = 0; index < count; ++index) task(index, 0);
  }

  // Runs task(from, to) on each block of `size` indices below `count`. Each
  // thread starts on its own range of them, which it may still have cached.
  template <class BlockTask>
  void for_blocks(size_t count, size_t size, BlockTask task) {
    if (count > 0 && count <= size) return task(0, count);
    run_tasks((count + size - 1) / size,
              [&](size_t block, size_t /*worker*/) {
                task(block * size, std::min(count, (block + 1) * size));
              },
              threads_);
  }

  // Adds up what task(from, to) returns for each such block, in order.
  template <class Sum, class BlockTask>
  Sum sum_blocks(size_t count, size_t size, BlockTask task) {
    std::vector<Sum> parts((count + size - 1) / size);
    for_blocks(count, size, [&](size_t from, size_t to) {
      parts[from / size] = task(from, to);
    });
    Sum sum{};
    for (const Sum& part : parts) sum += part;
    return sum;
  }

  // The same for term(index), over every index below `count`.
  template <class Sum, class Term>
  Sum sum_terms(size_t count, size_t size, Term term) {
    return sum_blocks<Sum>(count, size, [&](size_t from, size_t to) {
      Sum sum{};
      for (size_t index = from; index < to; ++index) sum += term(index);
      return sum;
    });
  }

  bool is_sharded() const { return all_reduce_ != nullptr; }

  // Replaces sums over this shard's rows by those over all shards, which must
  // all make the same calls in the same order, and none within parallel_for().
  void sum_over_shards(Span<double> reals, Span<int64_t> integers = {}) {
    if (is_sharded()) all_reduce_->sum({integers, reals});
  }
  double total_over_shards(double sum) {
    sum_over_shards({&sum, 1});
    return sum;
  }

  // Throws once the work is cancelled. Long tasks call it every millisecond
  // or so, from any thread.
  void check();

  void expect_steps(size_t steps) { steps_ = steps; }
  void finish_step() { steps_done_.fetch_add(1, std::memory_order_relaxed); }

 private:
  using Clock = std::chrono::steady_clock;

  // The next index of a range that threads take tasks from.
  struct alignas(64) NextIndex {
    std::atomic<size_t> index{0};
  };

  void run_tasks(size_t count, const IndexTask& task, size_t ranges);

  size_t threads_;
  std::vector<NextIndex> next_;
  bool avx2_;
  Poll poll_;
  AllReduce* all_reduce_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_poll_ = Clock::now();
  std::atomic<bool> cancelled_{false};
  bool threads_busy_ = false;
  size_t steps_ = 1;
  std::atomic<size_t> steps_done_{0};
  ThreadTeam team_;
};

// Calls Context::check() once per `kInterval` units of work, for loops whose
// steps are too short to read the clock in each.
template <size_t kInterval>
class PeriodicCheck {
 public:
  void add_work(size_t units, Context& context) {
    unchecked_ += units;
    if (unchecked_ < kInterval) return;
    unchecked_ = 0;
    context.check();
  }

 private:
  size_t unchecked_ = 0;
};

}  // namespace copse

#endif  // COPSE_BASE_CONTEXT_H_
