// The exit statuses that all commands share.
#pragma once

namespace warplab {

enum class ExitStatus {
  kSuccess = 0,  // full marks, or a clean run
  kFailure = 1,  // anything less
  kFault = 2,    // the call or the machine is at fault, never the student: see Fault
};

constexpr ExitStatus success_if(bool condition) {
  return condition ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace warplab
