// Processor time that several processes draw on, whether they run together or one after another.
#pragma once

#include <atomic>
#include <chrono>

namespace warplab {

// Safe to use from several threads.
class TimeBudget {
 public:
  explicit TimeBudget(int seconds) : seconds_(seconds) {}

  int seconds() const { return seconds_; }
  void charge(std::chrono::microseconds time) { used_microseconds_ += time.count(); }
  bool is_exceeded() const {
    return std::chrono::microseconds(used_microseconds_) > std::chrono::seconds(seconds_);
  }

 private:
  int seconds_;
  std::atomic<int64_t> used_microseconds_ = 0;
};

}  // namespace warplab
