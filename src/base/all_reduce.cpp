#include "base/all_reduce.h"

#include <utility>

namespace copse {
namespace {

class Abandoned : public std::exception {};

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

void AllReduce::resume() {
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

}  // namespace copse
