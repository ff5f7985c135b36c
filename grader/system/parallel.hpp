// Spreads independent jobs over the machine's cores.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace warplab {

// Runs work(0) to work(count - 1) on other threads, and hands each result to `take` on this one, in
// order, as soon as it is there. The first exception stops the jobs not yet begun, and is passed
// on.
template <typename Work, typename Take>
void in_parallel(size_t count, Work work, Take take) {
  using Result = std::invoke_result_t<Work, size_t>;
  std::vector<std::packaged_task<Result()>> jobs;
  std::vector<std::future<Result>> results;
  results.reserve(count);
  for (size_t i = 0; i < count; ++i)
    results.push_back(jobs.emplace_back([&work, i] { return work(i); }).get_future());

  std::atomic<size_t> next = 0;
  std::vector<std::jthread> workers(
      std::min<size_t>(count, std::max(std::thread::hardware_concurrency(), 1U)));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&](const std::stop_token& stop) {
      for (size_t i = next++; i < count && !stop.stop_requested(); i = next++) jobs[i]();
    });
  }
  for (size_t i = 0; i < count; ++i) take(i, results[i].get());
}

}  // namespace warplab
