// The calls that allocate, free, copy and fill memory.
#include <fmt/core.h>
#include <warplab_clang/api.h>

#include <cstring>

#include "base/descriptor.hpp"
#include "simulator/checkers/host_calls.hpp"
#include "simulator/device/variables.hpp"
#include "simulator/host/server.hpp"

namespace warplab::sim {
namespace {

using protocol::Memory;

constexpr uint64_t kBytesPerInstruction = 64;   // for the limit on work
constexpr double kCopiedBytesPerSecond = 50e9;  // for the times of events

constexpr uint64_t kInstructionsForARow = 16;

// The bytes that start `distance` bytes into the range.
std::span<std::byte> bytes_of(const MemoryRange& range, uint64_t distance, uint64_t count) {
  return {range.region->bytes.data() + range.offset + distance, count};
}

}  // namespace

void Server::allocate() {
  const uint64_t bytes = argument(0);
  const auto memory = static_cast<Memory>(argument(1));
  const uint64_t offset = memory == Memory::kPinned ? argument(2) : 0;
  if (bytes == 0 || memory > Memory::kPool || offset >= protocol::kLargestPage ||
      offset % protocol::kWidestAccess != 0)
    throw Malformed{};
  if (bytes > device_.free_bytes()) {
    report_at(device_.findings(), request_.trace,
              {Kind::kCrash,
               Cause::kAllocationFails,
               {{"bytes", std::to_string(bytes)},
                {"mebibytes", std::to_string(device_.setup().limits.device_bytes >> 20)}}});
    return reply({cudaErrorMemoryAllocation});
  }

  Region region{.size = bytes, .origin = Region::kDeviceAllocation, .allocated_at = request_.trace};
  if (!protocol::is_mapped(memory)) {
    const Region& added = *device_.allocate(std::move(region));
    if (memory == Memory::kPool) from_pool_.insert(added.index);
    return reply({.value = added.address});
  }

  // Registered memory starts anywhere in a page, and the host can map only whole pages.
  const Descriptor file = make_memory_file(offset + bytes);
  Pages pages = Pages::of_file(file.get(), offset + bytes);
  region.bytes = Pages::view({pages.data() + offset, bytes});
  region.origin = memory == Memory::kManaged ? Region::kManaged : Region::kPinned;
  Region& added = *device_.allocate(std::move(region));
  added.address += offset;
  mappings_[added.index] = std::move(pages);
  reply({.value = added.address, .descriptor = file.get()});
}

void Server::free() {
  const bool is_async = argument(2) != protocol::kNoStream;
  const uint32_t stream = stream_at(2).number;
  Timeline& timeline = device_.timeline();
  require_callbacks_in(is_async ? timeline.work_before_next_in(stream) : timeline.all_work());
  Region* region = check_free(device_.findings(), device_.memory(), request_.trace, argument(0),
                              static_cast<Memory>(argument(1)) == Memory::kPinned);
  if (region == nullptr) return reply({cudaErrorInvalidValue});
  const bool is_from_pool = from_pool_.erase(region->index) != 0;
  if (is_async) {
    // Work in other streams must be done with it by then, just as if it were overwritten.
    device_.announce({"cudaFreeAsync",
                      request_.trace,
                      timeline.begin(stream),
                      {region},
                      {},
                      region->size,
                      Transfer::kFree});
  } else {
    // Memory from a pool is given back at once, so all work must be done with it already.
    if (is_from_pool)
      device_.announce({"cudaFree, which does not wait for memory from cudaMallocAsync,",
                        request_.trace,
                        timeline.begin_on_host(),
                        {region},
                        {},
                        region->size,
                        Transfer::kHost});
    else
      timeline.host_waits_for_all();
    if (CostMeter* meter = device_.meter()) meter->add_free(*region, device_.memory());
  }
  device_.free(*region, request_.trace);
  mappings_.erase(region->index);
  reply({});
}

void Server::describe_pointer() {
  const Region* region = device_.memory().near(argument(0));
  if (region == nullptr || !region->holds(argument(0), 1))
    return reply({.value = cudaMemoryTypeUnregistered});
  reply({.value = region->origin == Region::kPinned ? cudaMemoryTypeHost
                  : region->host_can_access()       ? cudaMemoryTypeManaged
                                                    : cudaMemoryTypeDevice});
}

void Server::memory_info() {
  reply({.value = argument(0) != 0 ? device_.free_bytes() : device_.setup().limits.device_bytes});
}

// Reports a copy whose stated direction contradicts its pointers, and then returns false. Managed
// and pinned memory count as either host or device memory.
bool Server::check_direction(bool to_device, bool from_device, const Region* to,
                             const Region* from) {
  const auto fits = [](bool on_device, const Region* region) {
    return region == nullptr ? !on_device : on_device || region->host_can_access();
  };
  if (fits(to_device, to) && fits(from_device, from)) return true;
  const auto side = [](bool on_device) { return on_device ? "device" : "host"; };
  report_at(device_.findings(), request_.trace,
            {Kind::kHostPointer,
             Cause::kWrongCopyDirection,
             {{"told_from", side(from_device)},
              {"told_to", side(to_device)},
              {"from", side(from != nullptr)},
              {"to", side(to != nullptr)}}});
  return false;
}

void Server::spend_on_transfer(uint64_t bytes, const protocol::Rows& rows) {
  spend(rows.total(bytes) / kBytesPerInstruction);
  spend(rows.extent(0, kInstructionsForARow));
}

void Server::copy() {
  const uint64_t bytes = argument(2);
  const uint64_t kind = argument(3);
  const uint32_t stream = ready_stream_at(4);
  const protocol::Rows rows{argument(6), argument(7), argument(8)};
  if (bytes == 0) throw Malformed{};
  if (kind > cudaMemcpyDefault) return reply({cudaErrorInvalidMemcpyDirection});

  const bool by_cublas = static_cast<protocol::Copier>(argument(5)) == protocol::Copier::kCublas;
  if (by_cublas && serves_lab_) stop({Kind::kUnsupported, Cause::kLibraryInLab});
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;

  std::array<MemoryRange, 2> sides;
  for (size_t i = 0; i < sides.size(); ++i) {
    const bool is_operand = by_cublas && (i == 0 ? to_device : from_device);
    if (!protocol::is_device_address(argument(i)) && !is_operand) continue;
    const Region* region = check_device_range(
        device_.findings(), device_.memory(), request_.trace, by_cublas ? "cuBLAS" : "cudaMemcpy",
        argument(i), rows.extent(bytes, i == 0 ? rows.to_pitch : rows.from_pitch));
    if (region == nullptr) return reply({cudaErrorInvalidValue});
    sides[i] = {region, argument(i) - region->address};
  }
  const auto& [to, from] = sides;
  if (kind != cudaMemcpyDefault &&
      !check_direction(to_device, from_device, to.region, from.region)) {
    return reply({cudaErrorInvalidValue});
  }
  spend_on_transfer(bytes, rows);
  seconds_outside_kernels_ += static_cast<double>(rows.total(bytes)) / kCopiedBytesPerSecond;

  // A copy from host to host is always complete when the call returns. So is a cudaMemcpy to
  // pageable memory, or to or from pinned or managed memory. Any other copy may return before the
  // data arrives, although today's cards do wait for every copy to pageable memory.
  Timeline& timeline = device_.timeline();
  const bool is_async = argument(4) != protocol::kNoStream;
  const auto is_shared = [](const MemoryRange& side) {
    return side.region != nullptr && side.region->host_can_access();
  };
  const auto is_on_host = [](const MemoryRange& side) {
    return side.region == nullptr || side.region->origin == Region::kPinned;
  };
  const bool waits = is_async ? is_on_host(to) && is_on_host(from) && !by_cublas
                              : to.region == nullptr || is_shared(to) || is_shared(from);
  const bool card_waits = waits || (to.region == nullptr && !by_cublas);
  if (!is_async && from.region == nullptr) timeline.host_waits_for_stream(stream);
  device_.announce({by_cublas  ? "cuBLAS"
                    : is_async ? "cudaMemcpyAsync"
                               : "cudaMemcpy",
                    request_.trace, timeline.begin(stream), to, from, bytes,
                    is_async ? Transfer::kStream : Transfer::kDefaultStream},
                   rows);
  if (waits) timeline.host_waits_for_stream(stream);
  if (card_waits && device_.meter() != nullptr) device_.meter()->add_wait();

  const auto to_row = [&](uint64_t row) { return bytes_of(sides[0], row * rows.to_pitch, bytes); };
  const auto from_row = [&](uint64_t row) {
    return bytes_of(sides[1], row * rows.from_pitch, bytes);
  };
  for (uint64_t row = 0; to.region != nullptr && from.region != nullptr && row <= rows.more; ++row)
    std::memmove(to_row(row).data(), from_row(row).data(), bytes);
  // The process can see managed and pinned memory directly, so it must wait until the bytes are
  // there.
  const bool confirms = from.region == nullptr && is_shared(to);
  reply({.value = confirms ? 1U : 0U, .shows_output = card_waits});
  for (uint64_t row = 0; row <= rows.more; ++row) {
    if (to.region != nullptr && from.region == nullptr) receive(to_row(row));
    if (to.region == nullptr && from.region != nullptr) send(from_row(row));
  }
  if (confirms) send(std::array<std::byte, 1>{});
}

void Server::fill() {
  const uint64_t bytes = argument(2);
  const uint32_t stream = ready_stream_at(3);
  const protocol::Rows rows{argument(4), argument(5)};
  if (bytes == 0) throw Malformed{};
  const Region* region =
      check_device_range(device_.findings(), device_.memory(), request_.trace, "cudaMemset",
                         argument(0), rows.extent(bytes, rows.to_pitch));
  if (region == nullptr) return reply({cudaErrorInvalidValue});
  spend_on_transfer(bytes, rows);

  const MemoryRange to{region, argument(0) - region->address};
  const bool is_async = argument(3) != protocol::kNoStream;
  device_.announce({is_async ? "cudaMemsetAsync" : "cudaMemset",
                    request_.trace,
                    device_.timeline().begin(stream),
                    to,
                    {},
                    bytes,
                    is_async ? Transfer::kStream : Transfer::kDefaultStream,
                    true},
                   rows);
  if (!is_async && region->host_can_access()) device_.timeline().host_waits_for_stream(stream);
  for (uint64_t row = 0; row <= rows.more; ++row)
    std::memset(bytes_of(to, row * rows.to_pitch, bytes).data(), static_cast<uint8_t>(argument(1)),
                bytes);
  reply({});
}

void Server::host_touch() {
  const Region* region = device_.memory().near(argument(0));
  if (region != nullptr && region->host_can_access() && region->holds(argument(0), 1)) {
    const MemoryRange place{region, argument(0) - region->address};
    const bool writes = argument(1) != 0;
    const bool in_callback = request_.callback != protocol::kNoCallback;
    Timeline& timeline = device_.timeline();
    device_.announce(
        {in_callback ? "a host function" : "the host", request_.trace,
         in_callback ? timeline.begin_in_callback(unfinished_callback(request_.callback))
                     : timeline.begin_on_host(),
         writes ? place : MemoryRange{}, writes ? MemoryRange{} : place, 1, Transfer::kHost});
  }
  reply({});
}

void Server::reset() {
  wait_for(device_.timeline().all_work());
  spend(device_.memory().regions().size());
  for (const std::unique_ptr<Region>& region : device_.memory().regions()) {
    if (region->is_allocation() && !region->freed) device_.free(*region, request_.trace);
  }
  mappings_.clear();
  destroy_streams_and_events();
  // The checked program comes last, so that pointers in the variables that both programs share end
  // up with its addresses.
  for (Program* program : {device_.setup().optimised, device_.setup().checked}) {
    if (program != nullptr)
      spend(reset_variables(*program, device_.memory()) / kBytesPerInstruction);
  }
  reply({});
}

}  // namespace warplab::sim
