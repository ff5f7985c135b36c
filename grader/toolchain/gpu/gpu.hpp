// Runs a lab on a real GPU, to check its results at full size and to time it against the baseline.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "base/sandbox/process.hpp"
#include "course/gpu_target.hpp"
#include "course/lab.hpp"
#include "course/problem.hpp"
#include "toolchain/builder.hpp"

namespace warplab {

struct Gpu {
  std::string name;  // "NVIDIA H100 80GB HBM3"
  GpuTarget target = {};
  std::string place = {};     // its PCI bus id, which no other card of the machine has
  bool is_exclusive = false;  // its compute mode allows only one process at a time
};

// Returns nothing if there is no driver or no card. Most callers want gpu/discovery.hpp instead.
std::optional<Gpu> find_cuda_gpu();

// Looking for an AMD card needs a build with hipcc, which is not worth trying without a driver.
bool has_amd_driver();

// `card_finder` is a build of common/harness/hip_card.cpp. Returns nothing if there is no card.
// Throws Fault.
std::optional<Gpu> find_hip_gpu(const fs::path& card_finder);

// Locks the card against all of this machine's other graders and their threads, so that no two
// timings disturb each other. The lock is held until the descriptor is closed.
Descriptor lock_gpu(const Gpu& gpu);

struct Timing {
  double median_seconds = 0;
  double spread = 0;  // the interquartile range, divided by the median
};

struct Measurement {
  std::vector<Finding> findings;  // wrong results or an early end; the times then mean nothing
  Timing submission;
  Timing baseline;
  double copy_bytes_per_second = 0;  // read plus written
};

// These limits cover all the calls of one lab together. The host spins while it waits for the card,
// so a limit on processor time would add nothing.
constexpr ProcessLimits kGpuLimits{.waiting_seconds = 60,
                                   .memory_bytes = uint64_t{8} << 30,
                                   .output_bytes = 64 << 20,
                                   .file_bytes = 256 << 20};

struct GpuPrograms {
  GpuProgram submission;
  GpuProgram baseline;                // if there is none, the submission is checked and not timed
  ProcessLimits limits = kGpuLimits;  // on the submission
};

// Checks the submission in each case of the timed tier, and times it in the first.
// Throws Fault if the baseline fails or the card cannot be used.
Measurement measure_on_gpu(const Gpu& gpu, const Lab& lab, const Problem& problem,
                           const GpuPrograms& programs, uint64_t seed);

struct ProgramTimings {
  std::vector<Timing> timings;  // one for each program
  double copy_bytes_per_second = 0;
};

// Times the kit's own programs, of which the first must be the baseline. They are trusted, so each
// is checked only once, which is far quicker. Throws Fault if one fails, naming it from `names`.
ProgramTimings time_programs_on_gpu(const Gpu& gpu, const Problem& problem,
                                    const std::vector<GpuProgram>& programs,
                                    const std::vector<std::string>& names);

}  // namespace warplab
