// Holds an answer's work back until its host code needs a result, and then gives it to the card all
// at once. So the time that messages take between the two processes stays out of the measurement.
#pragma once

#include <cuda.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <utility>
#include <vector>

#include "../grader_link.hpp"

namespace warplab::relay {

inline void check(CUresult status) {
  if (status == CUDA_SUCCESS) return;
  const char* text = "unknown error";
  cuGetErrorString(status, &text);
  gpu_protocol::fail(text);
}

class WorkQueue {
 public:
  using Work = std::function<CUresult()>;

  // `start_clock` is called just before the first work goes to the card.
  void begin_call(std::function<void()> start_clock) {
    start_clock_ = std::move(start_clock);
    excused_seconds_ = 0;
    host_has_data_ = false;
  }

  void add(Work work) {
    queued_.push_back(std::move(work));
    allowance_seconds_ += kSecondsForAMessage;
  }

  // Gives the queued work to the card, and does not wait for it.
  void submit() {
    if (start_clock_) {
      std::exchange(start_clock_, nullptr)();
    } else {
      const double idle = std::chrono::duration<double>(Clock::now() - idle_since_).count();
      excused_seconds_ += host_has_data_ ? std::min(idle, allowance_seconds_) : idle;
    }
    for (const Work& work : queued_) check(work());
    queued_.clear();
    allowance_seconds_ = kSecondsForAMessage;
  }

  // Returns once the whole card is idle.
  void wait() {
    submit();
    check(cuCtxSynchronize());
    idle_since_ = Clock::now();
  }

  // From now on the host could do the answer's work itself, so its time counts too, beyond what its
  // messages need.
  void note_data_for_host() { host_has_data_ = true; }
  void note_bytes_in_messages(uint64_t bytes) { allowance_seconds_ += kSecondsForAByte * bytes; }

  // The part of the clock's time in which the card stood idle only because of this relay.
  double excused_seconds() const { return excused_seconds_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double kSecondsForAMessage = 250e-6;
  static constexpr double kSecondsForAByte = 2e-9;

  std::vector<Work> queued_;
  std::function<void()> start_clock_;
  Clock::time_point idle_since_;
  double allowance_seconds_ = 0;
  double excused_seconds_ = 0;
  bool host_has_data_ = false;
};

}  // namespace warplab::relay
