// The seccomp filter for student code and its compilers. It keeps them away from other processes
// and the network, and keeps student code to one process.
#pragma once

#include <linux/filter.h>

#include <vector>

#include "base/sandbox/process.hpp"

namespace warplab {

// The filter is built in the grader, where allocating is safe, and applied in the child.
class SystemCallFilter {
 public:
  explicit SystemCallFilter(const Command& command);  // throws Fault

  // Confines the calling process. Makes system calls only; on failure, errno says why.
  bool apply();

 private:
  std::vector<sock_filter> program_;
};

}  // namespace warplab
