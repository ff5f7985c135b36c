// Keeps a thread on one core for a while, with the threads and processes that it starts meanwhile.
// Two that take turns hand over several times faster there than from core to core.
#pragma once

#include <sched.h>

namespace warplab {

class OneCore {
 public:
  // Takes the first core from `wanted` on, going round, that the thread may use.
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
