// Limits how many threads do something at a time.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

namespace warplab {

class Slots {
  struct GiveBack {
    void operator()(Slots* slots) const {
      const std::lock_guard lock(slots->mutex_);
      ++slots->free_;
      slots->freed_.notify_one();
    }
  };

 public:
  using Lease = std::unique_ptr<Slots, GiveBack>;  // holds one slot

  explicit Slots(size_t count) : free_(count) {}

  // Waits until a slot is free.
  Lease take() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [this] { return free_ > 0; });
    --free_;
    return Lease(this);
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  size_t free_;
};

}  // namespace warplab
