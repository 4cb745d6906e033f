#include "base/context.h"

#include <algorithm>
#include <exception>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

namespace copse {
namespace {

constexpr std::chrono::milliseconds kPollInterval{30};

class Cancelled : public std::exception {};

}  // namespace

Context::Context(size_t threads, Poll poll)
    : threads_(std::max<size_t>(threads, 1)), poll_(std::move(poll)) {}

void Context::check() {
  if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
  if (std::this_thread::get_id() != owner_) return;
  const Clock::time_point now = Clock::now();
  if (now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  poll_(static_cast<double>(steps_done_.load(std::memory_order_relaxed)) /
        static_cast<double>(std::max<size_t>(steps_, 1)));
}

void Context::parallel_for(size_t count, const Task& task) {
  if (threads_busy_) {
    for (size_t index = 0; index < count; ++index) {
      check();
      task(index, 0);
    }
    return;
  }
  threads_busy_ = true;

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

  std::vector<std::future<void>> others;
  guarded([&] {
    for (size_t worker = 1; worker < std::min(threads_, count); ++worker) {
      others.push_back(std::async(std::launch::async, work, worker));
    }
  });
  work(0);
  for (const std::future<void>& other : others) {
    while (other.wait_for(kPollInterval) != std::future_status::ready) {
      guarded([&] { check(); });
    }
  }
  others.clear();
  threads_busy_ = false;
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace copse
