#include "base/relay.h"

#include <utility>

namespace copse {
namespace {

class Abandoned : public std::exception {};

}  // namespace

Relay::~Relay() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    abandoned_ = tasks_turn_ = true;
  }
  turn_changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void Relay::start(std::function<void()> task) {
  std::unique_lock<std::mutex> lock(mutex_);
  thread_ = std::thread([this, task = std::move(task)] {
    try {
      task();
    } catch (...) {
      failure_ = std::current_exception();
    }
    const std::lock_guard<std::mutex> ending(mutex_);
    tasks_turn_ = false;
    turn_changed_.notify_all();
  });
  await_task(lock);
}

void Relay::resume() {
  std::unique_lock<std::mutex> lock(mutex_);
  await_task(lock);
}

void Relay::await_task(std::unique_lock<std::mutex>& lock) {
  request_ = nullptr;
  tasks_turn_ = true;
  turn_changed_.notify_all();
  turn_changed_.wait(lock, [&] { return !tasks_turn_; });
  if (request_ != nullptr) return;
  thread_.join();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Relay::pool(Request request) {
  std::unique_lock<std::mutex> lock(mutex_);
  request_ = &request;
  tasks_turn_ = false;
  turn_changed_.notify_all();
  turn_changed_.wait(lock, [&] { return tasks_turn_; });
  request_ = nullptr;
  if (abandoned_) throw Abandoned();
}

}  // namespace copse
