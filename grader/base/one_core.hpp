// Pins a thread to one core for a while, along with the threads and processes that it starts
// meanwhile. Two processes that take turns switch several times faster when they share a core.
#pragma once

#include <sched.h>

namespace warplab {

class OneCore {
 public:
  // Takes the first core that the thread may use, starting at `wanted` and wrapping around.
  explicit OneCore(int wanted) : known_(sched_getaffinity(0, sizeof usual_, &usual_) == 0) {
    if (!known_) return;
    auto core = static_cast<unsigned>(wanted);
    while (!CPU_ISSET(core % CPU_SETSIZE, &usual_)) ++core;
    cpu_set_t one = {};
    CPU_SET(core % CPU_SETSIZE, &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  OneCore(const OneCore&) = delete;
  OneCore& operator=(const OneCore&) = delete;
  ~OneCore() {
    if (known_) sched_setaffinity(0, sizeof usual_, &usual_);
  }

 private:
  cpu_set_t usual_ = {};
  bool known_;
};

}  // namespace warplab
