#include "base/thread_team.h"

#include <chrono>

namespace copse {
namespace {

// Tells the processor that this thread only waits.
void pause_briefly() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Spins briefly, since waking from sleep takes longer than most waits. At first
// it does not even yield, which is a call to the system.
template <class Condition>
bool spin_until(Condition condition) {
  constexpr int kPauses = 500;
  for (int i = 0; i < kPauses; ++i) {
    if (condition()) return true;
    pause_briefly();
  }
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

ThreadTeam::~ThreadTeam() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    stopping_ = true;
    ++generation_;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadTeam::start_threads(size_t count) {
  while (threads_.size() < count) {
    threads_.emplace_back(&ThreadTeam::worker_loop, this, threads_.size() + 1);
  }
}

void ThreadTeam::run(const Work& work,
                     const std::function<void()>& while_waiting) {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    work_ = &work;
    ++generation_;
  }
  wake_.notify_all();
  work(0);
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    work_ = nullptr;
  }
  if (spin_until([&] { return working_ == 0; })) return;
  while (working_ > 0) {
    while_waiting();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

void ThreadTeam::worker_loop(size_t worker) {
  size_t seen = 0;
  const auto has_changed = [&] { return generation_ != seen; };
  for (;;) {
    // Blocking on the lock would mean sleeping, so it is only tried at first.
    std::unique_lock<std::mutex> lock(mutex_, std::defer_lock);
    if (!spin_until([&] { return has_changed() && lock.try_lock(); })) {
      lock.lock();
    }
    wake_.wait(lock, has_changed);
    if (stopping_) return;
    seen = generation_;
    const Work* work = work_;
    if (work == nullptr) continue;
    ++working_;
    lock.unlock();
    (*work)(worker);
    --working_;
  }
}

}  // namespace copse
