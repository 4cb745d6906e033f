#ifndef COPSE_BASE_THREAD_TEAM_H_
#define COPSE_BASE_THREAD_TEAM_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace copse {

// Threads that wait between tasks, since boosting has thousands of tasks that
// are too short to start a thread for. The destructor joins them.
class ThreadTeam {
 public:
  using Work = std::function<void(size_t worker)>;

  ThreadTeam() = default;
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam();

  // Starts threads until there are this many besides the caller.
  void start_threads(size_t count);

  // Calls work(0) here, and work(worker) on every thread that wakes before that
  // returns, so a thread with no core to run on delays nobody. Calls
  // `while_waiting` now and then until they finish. Neither may throw.
  void run(const Work& work, const std::function<void()>& while_waiting);

 private:
  void worker_loop(size_t worker);

  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  const Work* work_ = nullptr;
  bool stopping_ = false;
  std::atomic<size_t> generation_{0};
  std::atomic<size_t> working_{0};
};

}  // namespace copse

#endif  // COPSE_BASE_THREAD_TEAM_H_
