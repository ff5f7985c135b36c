#include "simulator/checkers/host_calls.hpp"

#include <fmt/core.h>

#include "finding/sections.hpp"
#include "simulator/exec/card.hpp"

namespace warplab::sim {
namespace {

bool exceeds(const Dim3& size, const Dim3& most) {
  return size.x > most.x || size.y > most.y || size.z > most.z;
}

std::string text_of(const Dim3& size) {
  return fmt::format("{} x {} x {}", size.x, size.y, size.z);
}

std::string objection_to(const Launch& launch, uint64_t allowed_dynamic_shared) {
  const Kernel& kernel = *launch.kernel;
  if (launch.grid.x == 0 || launch.grid.y == 0 || launch.grid.z == 0) {
    return "no blocks at all (should the division have rounded up?)";
  }
  if (exceeds(launch.grid, card::kLargestGrid)) {
    return fmt::format("a grid of {}, but the largest is {}", text_of(launch.grid),
                       text_of(card::kLargestGrid));
  }
  const uint64_t threads =
      uint64_t{launch.block.x} * launch.block.y > UINT32_MAX ? UINT32_MAX : launch.block.count();
  if (threads == 0) return "no threads in a block";
  if (threads > card::kThreadsPerBlock) {
    return fmt::format("{} threads in a block, but the limit is {}", threads,
                       card::kThreadsPerBlock);
  }
  if (exceeds(launch.block, card::kLargestBlock)) {
    return fmt::format("a block of {}, but the largest is {}", text_of(launch.block),
                       text_of(card::kLargestBlock));
  }
  if (kernel.max_threads != 0 && threads > kernel.max_threads) {
    return fmt::format("{} threads in a block, but its __launch_bounds__ allow {}", threads,
                       kernel.max_threads);
  }
  const uint64_t room = std::max<uint64_t>(card::kSharedPerBlock,
                                           kernel.static_shared_bytes + allowed_dynamic_shared);
  if (kernel.static_shared_bytes > card::kSharedPerBlock ||
      launch.dynamic_shared_bytes > room - kernel.static_shared_bytes) {
    return fmt::format(
        "{} bytes of shared memory in a block, but the limit is {}", card::shared_bytes_of(launch),
        kernel.static_shared_bytes > card::kSharedPerBlock ? card::kSharedPerBlock : room);
  }
  return "";
}

std::string objection_to_grid_sync(const Launch& launch, bool cooperative) {
  if (!cooperative && launch.kernel->features.syncs_grid)
    return "<<<>>>, but a grid's sync() needs cudaLaunchCooperativeKernel";
  if (!cooperative || launch.grid.count() <= card::resident_blocks(launch)) return "";
  return fmt::format("{} blocks, but a cooperative launch must fit on the card, which holds {}",
                     launch.grid.count(), card::resident_blocks(launch));
}

template <typename Describe>
void report(Findings& findings, const HostCall& call, Kind kind, Describe describe) {
  findings.report(kind, Severity::kError, {key_of(call), 0}, [&](Finding& finding) {
    findings.cite(finding, call);
    describe(finding);
  });
}

}  // namespace

void report_at(Findings& findings, const HostCall& call, Kind kind, const std::string& message) {
  report(findings, call, kind, [&](Finding& finding) { finding.message = message; });
}

bool check_launch(Findings& findings, const Launch& launch, uint64_t allowed_dynamic_shared,
                  bool cooperative) {
  std::string objection = objection_to(launch, allowed_dynamic_shared);
  if (objection.empty()) objection = objection_to_grid_sync(launch, cooperative);
  if (objection.empty()) return true;
  report(findings, launch.call, Kind::kInvalidLaunch, [&](Finding& finding) {
    finding.message =
        fmt::format("{} is launched with {}", launch.kernel->function->name, objection);
    finding.explanation =
        "A card refuses this launch, so the kernel never runs. Only cudaGetLastError() would say "
        "so.";
    finding.see = sections::kLaunches;
  });
  return false;
}

void report_wrong_side(Findings& findings, const HostCall& call, const std::string& message) {
  report(findings, call, Kind::kHostPointer, [&](Finding& finding) {
    finding.message = message;
    finding.explanation =
        "Host and device each have their own memory, and a pointer is good on one side only. "
        "gpuMemcpy (cudaMemcpy) moves data between them: the destination first, then the source.";
    finding.see = sections::kMemory;
  });
}

Region* check_device_range(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                           std::string_view name, uint64_t address, uint64_t bytes) {
  Region* region = memory.near(address);
  if (region == nullptr) {
    report_wrong_side(findings, call,
                      fmt::format("{} needs a device pointer, but is given a host pointer", name));
    return nullptr;
  }
  if (region->holds(address, bytes)) return region;
  report(findings, call, Kind::kOutOfBounds, [&](Finding& finding) {
    finding.message =
        fmt::format("{} covers {} from byte {} of {}, which ", name, counted(bytes, "byte"),
                    static_cast<int64_t>(address - region->address), findings.name_of(*region));
    finding.message +=
        region->freed ? "has been freed" : "has only " + counted(region->size, "byte");
    finding.explanation =
        region->freed ? "" : "Sizes are in bytes, for allocations and copies alike: n * sizeof(T).";
    finding.see = sections::kBounds;
    findings.cite(finding, region->freed ? region->freed_at : region->allocated_at);
  });
  return nullptr;
}

Region* check_free(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                   uint64_t address, bool frees_pinned) {
  Region* region = memory.near(address);
  if (region == nullptr || (region->origin == Region::kPinned) != frees_pinned) {
    report_wrong_side(findings, call,
                      frees_pinned ? "cudaFreeHost is given memory that is not from cudaMallocHost"
                                   : "cudaFree is given a host pointer");
    return nullptr;
  }
  if (region->is_allocation() && !region->freed && region->address == address) return region;
  report(findings, call, Kind::kOutOfBounds, [&](Finding& finding) {
    finding.message = findings.name_of(*region);
    finding.message += region->freed ? " is freed twice"
                       : !region->is_allocation()
                           ? " is freed, but this code did not allocate it"
                           : " is freed through a pointer that is not to its start";
    if (region->freed) findings.cite(finding, region->freed_at);
  });
  return nullptr;
}

bool explain_host_fault(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                        uint64_t address) {
  const Region* region = memory.near(address);
  if (region == nullptr) return false;
  const std::string touch = "host code touches " + findings.name_of(*region);
  if (!region->host_can_access())
    report_wrong_side(findings, call, touch + ", which is in the device's memory");
  else
    report_at(findings, call, Kind::kOutOfBounds,
              touch + (region->freed ? " after it was freed" : " outside its bounds"));
  return true;
}

void report_leaks(Findings& findings, const DeviceMemory& memory) {
  for (const std::unique_ptr<Region>& region : memory.regions()) {
    if (!region->is_allocation() || region->freed) continue;
    findings.report(Kind::kOutOfBounds, Severity::kWarning, {key_of(region->allocated_at), 0},
                    [&](Finding& finding) {
                      finding.message =
                          fmt::format("{} ({}) is never freed", findings.name_of(*region),
                                      counted(region->size, "byte"));
                      findings.cite(finding, region->allocated_at);
                    });
  }
}

}  // namespace warplab::sim
