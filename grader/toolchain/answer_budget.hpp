// The memory and the processor time that one answer's compilers and host processes may use.
//
// They all draw on one sum of time. Memory is divided into fixed shares instead, so that whether an
// answer fits does not depend on how many cores run its processes side by side.
#pragma once

#include "base/sandbox/process.hpp"
#include "toolchain/slots.hpp"

namespace warplab {

// For one process of an answer's host code, on the simulator.
constexpr ProcessLimits kLabProcessLimits{.cpu_seconds = 5,
                                          .waiting_seconds = 30,
                                          .memory_bytes = uint64_t{2} << 30,
                                          .resident_bytes = 200 << 20,
                                          .output_bytes = 1 << 20,
                                          .file_bytes = 1 << 20};

// Safe to use from several threads.
class AnswerBudget {
 public:
  struct Size {
    int seconds;
    size_t compilers_at_once;
  };
  static constexpr Size kForClang = {30, 3};
  static constexpr Size kForVendorCompiler = {60, 2};  // nvcc and hipcc are slower, and larger
  static constexpr Size kForLibraries = {240, 1};      // CUB and Thrust are more so

  static constexpr uint64_t kBytesForCompilers = uint64_t{1536} << 20;

  explicit AnswerBudget(Size size)
      : size_(size), time_(size.seconds), compilers_(size.compilers_at_once) {}

  // The budget must outlive every process that runs under these limits.
  ProcessLimits compiler_limits() {
    return {.cpu_seconds = 2 * size_.seconds,
            .waiting_seconds = 4 * size_.seconds,
            .memory_bytes = uint64_t{4} << 30,
            .resident_bytes = kBytesForCompilers / size_.compilers_at_once,
            .output_bytes = 1 << 20,
            .file_bytes = 32 << 20,
            .shared_time = &time_};
  }

  ProcessLimits host_limits() {
    ProcessLimits limits = kLabProcessLimits;
    limits.shared_time = &time_;
    return limits;
  }

  // Waits until there is a share of memory for one more compiler.
  Slots::Lease admit_compiler() { return compilers_.take(); }

 private:
  Size size_;
  TimeBudget time_;
  Slots compilers_;
};

}  // namespace warplab
