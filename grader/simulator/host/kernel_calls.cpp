// The calls that concern kernels, and the card that runs them.
#include <fmt/core.h>
#include <warplab_clang/api.h>

#include "simulator/host/server.hpp"
#include "simulator/ptxas/registers.hpp"

namespace warplab::sim {
namespace {

// Returns a device attribute, or nothing if it is unknown. What the spec lacks is as on an H100.
std::optional<uint64_t> value_of(uint64_t attribute, const DeviceSpec& spec, int warp_size) {
  // clang-format off
  switch (attribute) {
    case cudaDevAttrWarpSize: return warp_size;
    case cudaDevAttrMaxThreadsPerBlock: return kMaxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return kLargestBlock.x;
    case cudaDevAttrMaxBlockDimY: return kLargestBlock.y;
    case cudaDevAttrMaxBlockDimZ: return kLargestBlock.z;
    case cudaDevAttrMaxGridDimX: return kLargestGrid.x;
    case cudaDevAttrMaxGridDimY: return kLargestGrid.y;
    case cudaDevAttrMaxGridDimZ: return kLargestGrid.z;
    case cudaDevAttrMultiProcessorCount: return spec.multiprocessors;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return spec.threads_per_multiprocessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return spec.blocks_per_multiprocessor;
    case cudaDevAttrMaxSharedMemoryPerBlock: return kDefaultSharedBytes;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return spec.shared_bytes_per_block;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return spec.shared_bytes_per_multiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return spec.reserved_shared_bytes();
    case cudaDevAttrMaxPitch: return INT32_MAX;
    case cudaDevAttrSurfaceAlignment:
    case cudaDevAttrTextureAlignment: return 512;
    case cudaDevAttrTexturePitchAlignment: return 32;
    case cudaDevAttrMaxPersistingL2CacheSize: return 32'768'000;
    case cudaDevAttrMaxAccessPolicyWindowSize: return 128 << 20;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 2;
    case cudaDevAttrAsyncEngineCount: return 3;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return spec.registers_per_multiprocessor;
    case cudaDevAttrTotalConstantMemory:
    case cudaDevAttrMaxRegistersPerBlock: return 64 << 10;
    case cudaDevAttrL2CacheSize: return spec.l2_bytes;
    case cudaDevAttrClockRate: return 1'980'000;
    case cudaDevAttrMemoryClockRate: return 2'619'000;
    case cudaDevAttrGlobalMemoryBusWidth: return 5120;
    case cudaDevAttrComputeCapabilityMajor: return spec.architecture / 10;
    case cudaDevAttrComputeCapabilityMinor: return spec.architecture % 10;
    case cudaDevAttrIntegrated:
    case cudaDevAttrKernelExecTimeout:
    case cudaDevAttrEccEnabled:
    case cudaDevAttrPciBusId:
    case cudaDevAttrPciDeviceId:
    case cudaDevAttrPciDomainId:
    case cudaDevAttrTccDriver:
    case cudaDevAttrIsMultiGpuBoard:
    case cudaDevAttrMultiGpuBoardGroupID:
    case cudaDevAttrHostNativeAtomicSupported:
    case cudaDevAttrPageableMemoryAccess:
    case cudaDevAttrPageableMemoryAccessUsesHostPageTables:
    case cudaDevAttrDirectManagedMemAccessFromHost:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrHostRegisterReadOnlySupported:
    case cudaDevAttrCooperativeMultiDeviceLaunch:
    case cudaDevAttrMemoryPoolSupportedHandleTypes:
    case cudaDevAttrClusterLaunch:
    case cudaDevAttrComputeMode: return 0;
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrMemoryPoolsSupported:
    case cudaDevAttrManagedMemory: return 1;
    default: return std::nullopt;
  }
  // clang-format on
}

// Returns the error code for a launch that the device has refused.
cudaError_t error_of(const DeviceSpec& spec, const LaunchRequest& launch, const Kernel& kernel) {
  const uint64_t threads = launch.block.count();
  const bool block_fits = threads != 0 && threads <= kMaxThreadsPerBlock &&
                          launch.dynamic_shared_bytes <= spec.shared_bytes_per_block;
  const bool too_large =
      launch.cooperative && block_fits &&
      launch.grid.count() >
          Launch{&kernel, launch.grid, launch.block, launch.dynamic_shared_bytes}.resident_blocks(
              spec);
  return too_large ? cudaErrorCooperativeLaunchTooLarge : cudaErrorInvalidConfiguration;
}

}  // namespace

std::string Server::name_in_payload() const {
  return {reinterpret_cast<const char*>(payload_.data()), payload_.size()};
}

KernelPair& Server::kernel_argument() {
  if (argument(0) >= kernels_.size()) throw Malformed{};
  return kernels_[argument(0)];
}

void Server::find_kernel() {
  const std::optional<KernelPair> kernel =
      device_.find_kernel(name_in_payload(), static_cast<uint32_t>(argument(0)));
  if (!kernel) {
    stop({Kind::kInvalidLaunch,
          Cause::kUnknownKernel,
          {{"kernel", source_name(name_in_payload())}}});
  }
  kernels_.push_back(*kernel);
  reply({.value = kernels_.size() - 1,
         .payload = std::as_bytes(std::span(kernel->either().parameters))});
}

void Server::find_variable() {
  const std::optional<uint64_t> address =
      device_.find_variable(name_in_payload(), static_cast<uint32_t>(argument(0)));
  if (!address) return reply({cudaErrorInvalidSymbol});
  const Region& region = *device_.memory().near(*address);
  reply({.value = *address,
         .payload = std::as_bytes(std::span(&region.size, 1)),
         .descriptor = device_.file_behind(region)});
}

void Server::launch() {
  const auto size_at = [&](size_t index) {
    return Dim3{static_cast<uint32_t>(argument(index)), static_cast<uint32_t>(argument(index + 1)),
                static_cast<uint32_t>(argument(index + 2))};
  };
  const KernelPair& kernel = kernel_argument();
  if (payload_.size() != kernel.either().parameter_bytes) throw Malformed{};
  const LaunchRequest launch{size_at(1),
                             size_at(4),
                             argument(7),
                             ready_stream_at(8),
                             payload_,
                             request_.trace,
                             request_.verb == protocol::Verb::kLaunchCooperative};
  reply({device_.launch(kernel, launch) ? cudaSuccess
                                        : error_of(device_.setup().spec, launch, kernel.either())});
}

void Server::allow_shared() {
  const DeviceSpec& spec = device_.setup().spec;
  KernelPair& kernel = kernel_argument();
  const uint64_t taken =
      std::min<uint64_t>(kernel.either().static_shared_bytes, spec.shared_bytes_per_block);
  if (argument(1) > spec.shared_bytes_per_block - taken) return reply({cudaErrorInvalidValue});
  kernel.allowed_dynamic_shared = argument(1);
  reply({});
}

// PTX does not say how many registers a kernel needs. Where its speed is modelled, the estimate
// holds. Elsewhere it is 32, the most that does not limit occupancy.
uint32_t Server::registers_of(const KernelPair& kernel) {
  if (device_.meter() == nullptr) return 32;
  return estimate_registers(kernel.optimised != nullptr ? *kernel.optimised : *kernel.checked,
                            device_.setup().spec.registers_per_multiprocessor);
}

void Server::describe_kernel() {
  const KernelPair& pair = kernel_argument();
  const Kernel& kernel = pair.either();
  const uint64_t threads = kernel.max_threads != 0 ? kernel.max_threads : kMaxThreadsPerBlock;
  const uint64_t spare =
      kDefaultSharedBytes - std::min<uint64_t>(kernel.static_shared_bytes, kDefaultSharedBytes);
  const std::array<uint64_t, 5> facts = {kernel.static_shared_bytes, threads, registers_of(pair),
                                         std::max(pair.allowed_dynamic_shared, spare),
                                         device_.setup().spec.architecture};
  reply({.payload = std::as_bytes(std::span(facts))});
}

void Server::occupancy() {
  const DeviceSpec& spec = device_.setup().spec;
  const uint64_t static_bytes = kernel_argument().either().static_shared_bytes;
  if (argument(1) == 0) return reply({cudaErrorInvalidValue});
  if (argument(1) > kMaxThreadsPerBlock || argument(2) > spec.shared_bytes_per_block)
    return reply({.value = 0});
  reply({.value = spec.max_resident_blocks(argument(1), static_bytes + argument(2),
                                           registers_of(kernel_argument()))});
}

void Server::attribute() {
  const std::optional<uint64_t> value =
      value_of(argument(0), device_.setup().spec, device_.findings().warp_size());
  if (!value)
    stop({Kind::kUnsupported,
          Cause::kUnsupportedCall,
          {{"feature", fmt::format("device attribute {}", argument(0))}}});
  reply({.value = *value});
}

}  // namespace warplab::sim
