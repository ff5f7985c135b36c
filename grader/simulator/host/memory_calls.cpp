// The calls that allocate, free, copy and fill memory.
#include <fmt/core.h>
#include <warplab_clang/api.h>

#include <cstring>

#include "simulator/checkers/host_calls.hpp"
#include "simulator/host/server.hpp"
#include "system/descriptor.hpp"

namespace warplab::sim {
namespace {

using protocol::Memory;

constexpr uint64_t kBytesPerInstruction = 64;  // for the limit on work

std::span<std::byte> bytes_of(const MemoryRange& range, uint64_t count) {
  return {range.region->bytes.data() + range.offset, count};
}

}  // namespace

void Server::allocate() {
  const uint64_t bytes = argument(0);
  const auto memory = static_cast<Memory>(argument(1));
  if (bytes == 0 || memory > Memory::kPinned) throw Malformed{};
  if (bytes > device_.free_bytes()) {
    device_.findings().report(
        Kind::kCrash, Severity::kWarning, {key_of(request_.trace), 0}, [&](Finding& finding) {
          finding.message =
              fmt::format("an allocation of {} bytes fails: the simulated device has {} MiB in all",
                          bytes, device_.setup().limits.device_bytes >> 20);
          device_.findings().cite(finding, request_.trace);
        });
    return reply({cudaErrorMemoryAllocation});
  }

  Region region{.size = bytes, .origin = Region::kDeviceAllocation, .allocated_at = request_.trace};
  Descriptor file;
  if (memory != Memory::kDevice) {
    file = make_memory_file(bytes);
    region.bytes = Pages::of_file(file.get(), bytes);
    region.origin = memory == Memory::kManaged ? Region::kManaged : Region::kPinned;
  }
  reply({.value = device_.allocate(std::move(region))->address, .descriptor = file.get()});
}

void Server::free() {
  const bool is_async = argument(2) != protocol::kNoStream;
  const uint32_t stream = stream_argument(2);
  Region* region = check_free(device_.findings(), device_.memory(), request_.trace, argument(0),
                              static_cast<Memory>(argument(1)) == Memory::kPinned);
  if (region == nullptr) return reply({cudaErrorInvalidValue});
  if (is_async) {
    // Work in other streams must be done with it by then, just as if it were overwritten.
    device_.announce({"cudaFreeAsync",
                      request_.trace,
                      device_.timeline().begin(stream),
                      {region},
                      {},
                      region->size});
  } else {
    device_.timeline().host_waits_for_all();
  }
  device_.free(*region, request_.trace);
  reply({});
}

// Managed and pinned memory can stand on either side.
bool Server::check_direction(bool to_device, bool from_device, const Region* to,
                             const Region* from) {
  const auto fits = [](bool on_device, const Region* region) {
    return region == nullptr ? !on_device : on_device || region->host_can_access();
  };
  if (fits(to_device, to) && fits(from_device, from)) return true;
  const auto side = [](bool on_device) { return on_device ? "device" : "host"; };
  report_wrong_side(
      device_.findings(), request_.trace,
      fmt::format("cudaMemcpy is told to copy from the {} to the {}, but its source is a {} "
                  "pointer and its destination a {} pointer",
                  side(from_device), side(to_device), side(from != nullptr), side(to != nullptr)));
  return false;
}

void Server::copy() {
  const uint64_t bytes = argument(2);
  const uint64_t kind = argument(3);
  const uint32_t stream = stream_argument(4);
  if (bytes == 0) throw Malformed{};
  if (kind > cudaMemcpyDefault) return reply({cudaErrorInvalidMemcpyDirection});

  std::array<MemoryRange, 2> sides;
  for (size_t i = 0; i < sides.size(); ++i) {
    if (!protocol::is_device_address(argument(i))) continue;
    const Region* region = check_device_range(device_.findings(), device_.memory(), request_.trace,
                                              "cudaMemcpy", argument(i), bytes);
    if (region == nullptr) return reply({cudaErrorInvalidValue});
    sides[i] = {region, argument(i) - region->address};
  }
  const auto& [to, from] = sides;
  if (kind != cudaMemcpyDefault &&
      !check_direction((kind & 1) != 0, (kind & 2) != 0, to.region, from.region)) {
    return reply({cudaErrorInvalidValue});
  }
  spend(bytes / kBytesPerInstruction);

  // A copy to ordinary host memory is always done on return. One from it may not have landed yet,
  // and one within the device is never waited for.
  Timeline& timeline = device_.timeline();
  const bool is_async = argument(4) != protocol::kNoStream;
  const auto is_shared = [](const MemoryRange& side) {
    return side.region != nullptr && side.region->host_can_access();
  };
  if (!is_async && from.region == nullptr) timeline.host_waits_for_stream(stream);
  device_.announce({is_async ? "cudaMemcpyAsync" : "cudaMemcpy", request_.trace,
                    timeline.begin(stream), to, from, bytes});
  if (to.region == nullptr || (!is_async && (is_shared(to) || is_shared(from))))
    timeline.host_waits_for_stream(stream);

  if (to.region != nullptr && from.region != nullptr)
    std::memmove(bytes_of(to, bytes).data(), bytes_of(from, bytes).data(), bytes);
  reply({});
  if (to.region != nullptr && from.region == nullptr) receive(bytes_of(to, bytes));
  if (to.region == nullptr && from.region != nullptr && !channel_.send(bytes_of(from, bytes), -1))
    throw Closed{};
}

void Server::fill() {
  const uint64_t bytes = argument(2);
  const uint32_t stream = stream_argument(3);
  if (bytes == 0) throw Malformed{};
  const Region* region = check_device_range(device_.findings(), device_.memory(), request_.trace,
                                            "cudaMemset", argument(0), bytes);
  if (region == nullptr) return reply({cudaErrorInvalidValue});
  spend(bytes / kBytesPerInstruction);

  const MemoryRange to{region, argument(0) - region->address};
  device_.announce({"cudaMemset", request_.trace, device_.timeline().begin(stream), to, {}, bytes});
  if (argument(3) == protocol::kNoStream && region->host_can_access())
    device_.timeline().host_waits_for_stream(stream);
  std::memset(bytes_of(to, bytes).data(), static_cast<uint8_t>(argument(1)), bytes);
  reply({});
}

void Server::host_touch() {
  const Region* region = device_.memory().near(argument(0));
  if (region != nullptr && region->host_can_access() && region->holds(argument(0), 1)) {
    const MemoryRange place{region, argument(0) - region->address};
    const bool writes = argument(1) != 0;
    device_.announce({"the host", request_.trace, device_.timeline().begin_on_host(),
                      writes ? place : MemoryRange{}, writes ? MemoryRange{} : place, 1});
  }
  reply({});
}

void Server::reset() {
  device_.timeline().host_waits_for_all();
  spend(device_.memory().regions().size());
  for (const std::unique_ptr<Region>& region : device_.memory().regions()) {
    if (region->is_allocation() && !region->freed) device_.free(*region, request_.trace);
  }
  reply({});
}

}  // namespace warplab::sim
