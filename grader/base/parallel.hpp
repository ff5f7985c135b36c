// Spreads independent jobs over the machine's cores.
#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace warplab {

// Counts the cores that this process may run on. Under taskset or a batch scheduler, that is fewer
// than the machine has.
inline size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? CPU_COUNT(&cores)
             : std::max(std::thread::hardware_concurrency(), 1U);
}

// Runs work(0) to work(count - 1) on up to `threads` threads, and keeps nothing of a finished job.
// An exception stops the jobs not yet begun, and is passed on.
template <typename Work>
void for_each_in_parallel(size_t count, size_t threads, Work work) {
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers(std::min(count, threads));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      try {
        for (size_t i = next++; i < count; i = next++) work(i);
      } catch (...) {
        next = count;
        throw;
      }
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

// Runs work(0) to work(count - 1) on other threads, and hands each result to `take` on this one, in
// order, as soon as it is there. The first exception stops the jobs not yet begun, and is passed
// on.
template <typename Work, typename Take>
void in_parallel(size_t count, Work work, Take take, size_t threads = usable_cores()) {
  using Result = std::invoke_result_t<Work, size_t>;
  std::vector<std::packaged_task<Result()>> jobs;
  std::vector<std::future<Result>> results;
  results.reserve(count);
  for (size_t i = 0; i < count; ++i)
    results.push_back(jobs.emplace_back([&work, i] { return work(i); }).get_future());

  std::atomic<size_t> next = 0;
  std::vector<std::jthread> workers(std::min(count, threads));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&](const std::stop_token& stop) {
      for (size_t i = next++; i < count && !stop.stop_requested(); i = next++) jobs[i]();
    });
  }
  for (size_t i = 0; i < count; ++i) take(i, results[i].get());
}

}  // namespace warplab
