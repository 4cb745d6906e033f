#include "base/context.h"

#include <exception>
#include <mutex>
#include <utility>

namespace copse {
namespace {

constexpr std::chrono::milliseconds kPollInterval{30};

class Cancelled : public std::exception {};

}  // namespace

Context::Context(size_t threads, bool avx2, Poll poll, AllReduce* all_reduce)
    : threads_(std::max<size_t>(threads, 1)),
      next_(threads_),
      avx2_(avx2),
      poll_(std::move(poll)),
      all_reduce_(all_reduce) {}

void Context::check() {
  if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
  if (std::this_thread::get_id() != owner_) return;
  const Clock::time_point now = Clock::now();
  if (now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  poll_(std::min(
      1.0, static_cast<double>(steps_done_.load(std::memory_order_relaxed)) /
               static_cast<double>(std::max<size_t>(steps_, 1))));
}

void Context::run_tasks(size_t count, const IndexTask& task, size_t ranges) {
  if (count < 2 || idle_threads() == 0) {
    for (size_t index = 0; index < count; ++index) {
      if (index > 0) check();
      task(index, 0);
    }
    return;
  }

  std::mutex failure_mutex;
  std::exception_ptr first_failure;
  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      const std::lock_guard<std::mutex> lock(failure_mutex);
      if (!first_failure) first_failure = std::current_exception();
      cancelled_ = true;
    }
  };
  for (size_t range = 0; range < ranges; ++range) {
    next_[range].index.store(count * range / ranges, std::memory_order_relaxed);
  }
  const auto work = [&](size_t worker) {
    guarded([&] {
      for (size_t turn = 0; turn < ranges; ++turn) {
        const size_t range = (worker + turn) % ranges;
        const size_t end = count * (range + 1) / ranges;
        std::atomic<size_t>& next = next_[range].index;
        for (size_t index = next++; index < end; index = next++) {
          check();
          task(index, worker);
        }
      }
    });
  };

  team_.start_threads(std::min(threads_, count) - 1);
  threads_busy_ = true;
  team_.run(work, [&] {
    guarded([&] {
      if (!cancelled_) check();
    });
  });
  threads_busy_ = false;
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace copse
