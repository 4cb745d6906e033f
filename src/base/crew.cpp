#include "base/crew.h"

#include <chrono>

namespace copse {
namespace {

// Waking from sleep takes longer than most gaps between pieces of work.
template <class Condition>
bool soon(Condition condition) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline =
      Clock::now() + std::chrono::microseconds(500);
  while (!condition()) {
    if (Clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

Crew::~Crew() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    dismissed_ = true;
    ++announcements_;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Crew::hire(size_t count) {
  while (threads_.size() < count) {
    threads_.emplace_back(&Crew::serve, this, threads_.size() + 1);
  }
}

void Crew::run(const Work& work, const std::function<void()>& waiting) {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    work_ = &work;
    ++announcements_;
  }
  wake_.notify_all();
  work(0);
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    work_ = nullptr;
  }
  if (soon([&] { return working_ == 0; })) return;
  while (working_ > 0) {
    waiting();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

void Crew::serve(size_t worker) {
  size_t heard = 0;
  const auto has_news = [&] { return announcements_ != heard; };
  for (;;) {
    // Blocking on the lock would mean sleeping, so it is only tried at first.
    std::unique_lock<std::mutex> lock(mutex_, std::defer_lock);
    if (!soon([&] { return has_news() && lock.try_lock(); })) lock.lock();
    wake_.wait(lock, has_news);
    if (dismissed_) return;
    heard = announcements_;
    const Work* work = work_;
    if (work == nullptr) continue;
    ++working_;
    lock.unlock();
    (*work)(worker);
    --working_;
  }
}

}  // namespace copse
