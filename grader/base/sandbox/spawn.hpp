// Starts a child, with its limits and its confinement in force before its first instruction.
#pragma once

#include <sys/types.h>

#include "base/sandbox/process.hpp"

namespace warplab {

// The child's ends of its connections to the grader; -1 for one that it does not have.
struct ChildDescriptors {
  int output = -1;
  int channel = -1;
};

// The child is killed when the calling *thread* ends. That thread must have all signals blocked.
// Unless it shares the terminal, the child leads a new process group. Throws Fault.
pid_t spawn(const Command& command, ChildDescriptors ends);

}  // namespace warplab
