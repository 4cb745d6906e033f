#ifndef COPSE_BASE_ALL_REDUCE_H_
#define COPSE_BASE_ALL_REDUCE_H_

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "base/span.h"

namespace copse {

// Sums numbers over several machines, each of which can only answer calls. The
// task runs on its own thread, and sleeps at each request until the caller has
// supplied the totals. The task and the caller never run at the same time.
class AllReduce {
 public:
  // One machine's part of some sums, to be replaced by the totals.
  struct Request {
    Span<int64_t> integers;
    Span<double> reals;

    Span<uint8_t> integer_bytes() const {
      return {reinterpret_cast<uint8_t*>(integers.data()),
              integers.size() * sizeof(int64_t)};
    }
  };

  AllReduce() = default;
  AllReduce(const AllReduce&) = delete;
  AllReduce& operator=(const AllReduce&) = delete;
  // Unwinds a task that is still waiting.
  ~AllReduce();

  // Both return once the task has made a request or ended, and rethrow its
  // exception. A task must have ended before the next one starts.
  void start(std::function<void()> task);
  void resume(View<uint8_t> integer_totals, View<double> real_totals);

  // Null once the task has ended.
  const Request* request() const { return request_; }

  // The task calls this, and gets the totals in place of its own part.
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

// Adds one machine's integers to the totals. Both are 64-bit integers as bytes.
void add_integers(View<uint8_t> part, Span<uint8_t> totals);

}  // namespace copse

#endif  // COPSE_BASE_ALL_REDUCE_H_
