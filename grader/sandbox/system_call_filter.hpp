// The seccomp filter on student code: one process, which leaves others and the network alone.
#pragma once

#include <linux/filter.h>

#include <vector>

#include "sandbox/process.hpp"

namespace warplab {

// Made in the grader, where allocating is safe, and applied in the child.
class SystemCallFilter {
 public:
  explicit SystemCallFilter(const Command& command);  // throws Fault

  // Confines the calling process. Makes system calls only; on failure, errno says why.
  bool apply();

 private:
  std::vector<sock_filter> program_;
};

}  // namespace warplab
