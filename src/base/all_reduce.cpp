#include "base/all_reduce.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace copse {
namespace {

class Abandoned : public std::exception {};

constexpr const char* kOutOfStep = "the workers are out of step";

}  // namespace

AllReduce::~AllReduce() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    abandoned_ = task_is_running_ = true;
  }
  turn_changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void AllReduce::start(std::function<void()> task) {
  if (request_ != nullptr) throw std::logic_error(kOutOfStep);
  std::unique_lock<std::mutex> lock(mutex_);
  thread_ = std::thread([this, task = std::move(task)] {
    try {
      task();
    } catch (...) {
      failure_ = std::current_exception();
    }
    const std::lock_guard<std::mutex> ending(mutex_);
    task_is_running_ = false;
    turn_changed_.notify_all();
  });
  await_task(lock);
}

void AllReduce::resume(View<uint8_t> integer_totals, View<double> real_totals) {
  if (request_ == nullptr || request_->reals.size() != real_totals.size() ||
      request_->integer_bytes().size() != integer_totals.size()) {
    throw std::logic_error(kOutOfStep);
  }
  std::copy(integer_totals.begin(), integer_totals.end(),
            request_->integer_bytes().begin());
  std::copy(real_totals.begin(), real_totals.end(), request_->reals.begin());
  std::unique_lock<std::mutex> lock(mutex_);
  await_task(lock);
}

void AllReduce::await_task(std::unique_lock<std::mutex>& lock) {
  request_ = nullptr;
  task_is_running_ = true;
  turn_changed_.notify_all();
  turn_changed_.wait(lock, [&] { return !task_is_running_; });
  if (request_ != nullptr) return;
  thread_.join();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void AllReduce::sum(Request request) {
  std::unique_lock<std::mutex> lock(mutex_);
  request_ = &request;
  task_is_running_ = false;
  turn_changed_.notify_all();
  turn_changed_.wait(lock, [&] { return task_is_running_; });
  request_ = nullptr;
  if (abandoned_) throw Abandoned();
}

void add_integers(View<uint8_t> part, Span<uint8_t> totals) {
  const size_t size = std::min(part.size(), totals.size());
  for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
    uint64_t sum = 0;
    uint64_t term = 0;
    std::memcpy(&sum, &totals[at], sizeof sum);
    std::memcpy(&term, &part[at], sizeof term);
    sum += term;
    std::memcpy(&totals[at], &sum, sizeof sum);
  }
}

}  // namespace copse
