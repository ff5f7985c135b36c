#include "simulator/checkers/host_calls.hpp"

#include <fmt/core.h>

namespace warplab::sim {
namespace {

bool exceeds(const Dim3& size, const Dim3& most) {
  return size.x > most.x || size.y > most.y || size.z > most.z;
}

std::string text_of(const Dim3& size) {
  return fmt::format("{} x {} x {}", size.x, size.y, size.z);
}
std::string text_of(uint64_t size) { return std::to_string(size); }

Stop invalid_launch(Cause cause, Facts facts = {}) {
  return {Kind::kInvalidLaunch, cause, std::move(facts)};
}

template <class Size>
Stop too_large(const Size& size, const char* unit, const Size& limit, Facts facts = {}) {
  facts.insert({{"size", text_of(size)}, {"unit", unit}, {"limit", text_of(limit)}});
  return invalid_launch(Cause::kLaunchTooLarge, facts);
}

std::optional<Stop> launch_error_of(const DeviceSpec& spec, const Launch& launch,
                                    uint64_t allowed_dynamic_shared, bool cooperative) {
  const Kernel& kernel = *launch.kernel;
  if (launch.grid.x == 0 || launch.grid.y == 0 || launch.grid.z == 0)
    return invalid_launch(Cause::kEmptyGrid);
  if (exceeds(launch.grid, kLargestGrid)) return too_large(launch.grid, "blocks", kLargestGrid);

  const uint64_t threads =
      uint64_t{launch.block.x} * launch.block.y > UINT32_MAX ? UINT32_MAX : launch.block.count();
  constexpr const char* kThreads = "threads in a block";
  if (threads == 0) return invalid_launch(Cause::kEmptyBlock);
  if (threads > kMaxThreadsPerBlock)
    return too_large<uint64_t>(threads, kThreads, kMaxThreadsPerBlock);
  if (exceeds(launch.block, kLargestBlock)) return too_large(launch.block, kThreads, kLargestBlock);
  if (kernel.max_threads != 0 && threads > kernel.max_threads)
    return too_large(threads, kThreads, kernel.max_threads, {{"launch_bounds", ""}});

  const bool static_fits = kernel.static_shared_bytes <= kDefaultSharedBytes;
  const uint64_t room = std::max<uint64_t>(
      kDefaultSharedBytes, static_fits ? kernel.static_shared_bytes + allowed_dynamic_shared : 0);
  if (!static_fits || launch.dynamic_shared_bytes > room - kernel.static_shared_bytes)
    return too_large<uint64_t>(launch.shared_bytes(), "bytes of shared memory in a block", room);

  if (!cooperative && kernel.features.syncs_grid)
    return invalid_launch(Cause::kLaunchNotCooperative);
  if (!cooperative || launch.grid.count() <= launch.resident_blocks(spec)) return std::nullopt;
  return invalid_launch(
      Cause::kCooperativeGridTooLarge,
      {{"size", text_of(launch.grid.count())}, {"limit", text_of(launch.resident_blocks(spec))}});
}

// Also cites the call that freed the region, or else the one that allocated it.
void report_with_region(Findings& findings, const HostCall& call, const Region& region,
                        Stop fault) {
  findings.report(fault.kind, {key_of(call), 0}, [&](Finding& finding) {
    finding.cause = fault.cause;
    finding.facts = std::move(fault.facts);
    finding.facts["name"] = findings.name_of(region);
    findings.cite(finding, call);
    findings.cite(finding, region.freed ? region.freed_at : region.allocated_at);
  });
}

}  // namespace

void report_at(Findings& findings, const HostCall& call, const Stop& fault) {
  findings.report(fault.kind, {key_of(call), 0}, [&](Finding& finding) {
    finding.cause = fault.cause;
    finding.facts = fault.facts;
    findings.cite(finding, call);
  });
}

bool check_launch(Findings& findings, const DeviceSpec& spec, const Launch& launch,
                  uint64_t allowed_dynamic_shared, bool cooperative) {
  std::optional<Stop> error = launch_error_of(spec, launch, allowed_dynamic_shared, cooperative);
  if (!error) return true;
  error->facts["kernel"] = launch.kernel->function->name;
  report_at(findings, launch.call, *error);
  return false;
}

Region* check_device_range(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                           std::string_view name, uint64_t address, uint64_t bytes) {
  Region* region = memory.near(address);
  if (region == nullptr) {
    report_at(findings, call,
              {Kind::kHostPointer, Cause::kCallNeedsDevicePointer, {{"call", std::string(name)}}});
    return nullptr;
  }
  if (region->holds(address, bytes)) return region;
  report_with_region(findings, call, *region,
                     {Kind::kOutOfBounds,
                      region->freed ? Cause::kCallAfterFree : Cause::kCallOutOfBounds,
                      {{"call", std::string(name)},
                       {"bytes", counted(bytes, "byte")},
                       {"offset", std::to_string(static_cast<int64_t>(address - region->address))},
                       {"size", counted(region->size, "byte")}}});
  return nullptr;
}

Region* check_free(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                   uint64_t address, bool frees_pinned) {
  Region* region = memory.near(address);
  if (region == nullptr || (region->origin == Region::kPinned) != frees_pinned) {
    report_at(findings, call,
              {Kind::kHostPointer,
               Cause::kFreeOfWrongMemory,
               {{"call", frees_pinned ? "cudaFreeHost" : "cudaFree"},
                {"allocator", frees_pinned ? "cudaMallocHost" : "cudaMalloc"}}});
    return nullptr;
  }
  if (region->is_allocation() && !region->freed && region->address == address) return region;
  report_with_region(findings, call, *region,
                     {Kind::kOutOfBounds, region->freed ? Cause::kDoubleFree : Cause::kBadFree});
  return nullptr;
}

bool explain_host_fault(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                        uint64_t address) {
  const Region* region = memory.near(address);
  if (region == nullptr) return false;
  report_with_region(
      findings, call, *region,
      region->host_can_access()
          ? Stop{Kind::kOutOfBounds,
                 Cause::kHostOutOfBounds,
                 {{"when", region->freed ? "after it was freed" : "outside its bounds"}}}
          : Stop{Kind::kHostPointer, Cause::kHostUsesDevicePointer});
  return true;
}

void report_leaks(Findings& findings, const DeviceMemory& memory, size_t first_region) {
  for (const std::unique_ptr<Region>& region : std::span(memory.regions()).subspan(first_region)) {
    if (!region->is_allocation() || region->freed) continue;
    findings.report(Kind::kLeak, {key_of(region->allocated_at), 0}, [&](Finding& finding) {
      finding.cause = Cause::kLeak;
      finding.facts = {{"name", findings.name_of(*region)},
                       {"size", counted(region->size, "byte")}};
      findings.cite(finding, region->allocated_at);
    });
  }
}

}  // namespace warplab::sim
