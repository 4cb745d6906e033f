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

void Context::parallel_for(size_t count, const IndexTask& task) {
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
  std::atomic<size_t> next{0};
  const auto work = [&](size_t worker) {
    guarded([&] {
      for (size_t index = next++; index < count; index = next++) {
        check();
        task(index, worker);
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
