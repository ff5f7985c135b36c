// The exception for a failure that is never the student's doing, such as a wrong command line or a
// broken machine. It ends the command with exit status 2.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace warplab {

struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A fault in one lab's own files. A command that has other labs goes on with those.
struct LabFault : Fault {
  LabFault(const std::string& lab, const std::string& what)
      : Fault("the lab " + lab + " is at fault, and not the answer: " + what) {}
};

// "cannot read x: No such file or directory", from "cannot read x" and a value of errno.
inline Fault system_fault(const std::string& what, int error = errno) {
  const char* cause = error == ENOSPC || error == EDQUOT ? ": the disk is full: " : ": ";
  return Fault(what + cause + std::generic_category().message(error));
}

}  // namespace warplab
