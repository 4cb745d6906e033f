#ifndef COPSE_BASE_ALL_REDUCE_H_
#define COPSE_BASE_ALL_REDUCE_H_

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "base/span.h"

namespace copse {

// Lets a task ask for sums over several machines, though its own machine only
// ever answers calls. The task has a thread, which sleeps from each request
// until its owner has filled in the totals. The two never run at once.
class AllReduce {
 public:
  // One machine's part of some sums, to be replaced by the totals.
  struct Request {
    Span<int64_t> integers;
    Span<double> reals;
  };

  AllReduce() = default;
  AllReduce(const AllReduce&) = delete;
  AllReduce& operator=(const AllReduce&) = delete;
  // Unwinds a task that is still waiting.
  ~AllReduce();

  // Both return once the task has made a request or ended, and rethrow its
  // exception. A task must have ended before the next one starts.
  void start(std::function<void()> task);
  void resume();

  // Null once the task has ended.
  const Request* request() const { return request_; }

  // For the task.
  void sum(Request request);

 private:
  void await_task(std::unique_lock<std::mutex>& lock);

  std::thread thread_;
  std::mutex mutex_;
  std::condition_variable turn_changed_;
  bool task_is_running_ = false;
  bool abandoned_ = false;
  const Request* request_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace copse

#endif  // COPSE_BASE_ALL_REDUCE_H_
