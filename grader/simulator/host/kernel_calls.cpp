// The calls that concern kernels, and the card that runs them.
#include <fmt/core.h>
#include <warplab_clang/api.h>

#include "simulator/exec/card.hpp"
#include "simulator/host/server.hpp"

namespace warplab::sim {
namespace {

std::optional<uint64_t> value_of(uint64_t attribute, int warp_size) {
  // clang-format off
  switch (attribute) {
    case cudaDevAttrWarpSize: return warp_size;
    case cudaDevAttrMaxThreadsPerBlock: return card::kThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return card::kLargestBlock.x;
    case cudaDevAttrMaxBlockDimY: return card::kLargestBlock.y;
    case cudaDevAttrMaxBlockDimZ: return card::kLargestBlock.z;
    case cudaDevAttrMaxGridDimX: return card::kLargestGrid.x;
    case cudaDevAttrMaxGridDimY: return card::kLargestGrid.y;
    case cudaDevAttrMaxGridDimZ: return card::kLargestGrid.z;
    case cudaDevAttrMultiProcessorCount: return card::kMultiprocessors;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return card::kThreadsPerMultiprocessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return card::kBlocksPerMultiprocessor;
    case cudaDevAttrMaxSharedMemoryPerBlock: return card::kSharedPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return card::kSharedPerBlockOnRequest;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return card::kSharedPerMultiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return card::kSharedReservedPerBlock;
    case cudaDevAttrMaxPitch: return INT32_MAX;
    case cudaDevAttrSurfaceAlignment:
    case cudaDevAttrTextureAlignment: return 512;
    case cudaDevAttrTexturePitchAlignment: return 32;
    case cudaDevAttrMaxPersistingL2CacheSize: return 32'768'000;
    case cudaDevAttrMaxAccessPolicyWindowSize: return 128 << 20;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 2;
    case cudaDevAttrAsyncEngineCount: return 3;
    case cudaDevAttrTotalConstantMemory:
    case cudaDevAttrMaxRegistersPerMultiprocessor:
    case cudaDevAttrMaxRegistersPerBlock: return 64 << 10;
    case cudaDevAttrL2CacheSize: return 50 << 20;
    case cudaDevAttrClockRate: return 1'980'000;
    case cudaDevAttrMemoryClockRate: return 2'619'000;
    case cudaDevAttrGlobalMemoryBusWidth: return 5120;
    case cudaDevAttrComputeCapabilityMajor: return 8;  // what the code is compiled for
    case cudaDevAttrComputeCapabilityMinor:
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

// Why a card refuses a launch.
cudaError_t error_of(const LaunchRequest& launch, const Kernel& kernel) {
  const uint64_t threads = launch.block.count();
  const bool block_fits = threads != 0 && threads <= card::kThreadsPerBlock &&
                          launch.dynamic_shared_bytes <= card::kSharedPerBlockOnRequest;
  const bool too_large =
      launch.cooperative && block_fits &&
      launch.grid.count() >
          card::resident_blocks({&kernel, launch.grid, launch.block, launch.dynamic_shared_bytes});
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
  reply({device_.launch(kernel, launch) ? cudaSuccess : error_of(launch, kernel.either())});
}

void Server::allow_shared() {
  KernelPair& kernel = kernel_argument();
  const uint64_t taken =
      std::min<uint64_t>(kernel.either().static_shared_bytes, card::kSharedPerBlockOnRequest);
  if (argument(1) > card::kSharedPerBlockOnRequest - taken) return reply({cudaErrorInvalidValue});
  kernel.allowed_dynamic_shared = argument(1);
  reply({});
}

void Server::describe_kernel() {
  const KernelPair& pair = kernel_argument();
  const Kernel& kernel = pair.either();
  const uint64_t threads = kernel.max_threads != 0 ? kernel.max_threads : card::kThreadsPerBlock;
  const uint64_t spare =
      card::kSharedPerBlock - std::min<uint64_t>(kernel.static_shared_bytes, card::kSharedPerBlock);
  // PTX does not say how many registers a kernel needs: these are the most that limit nothing.
  const std::array<uint64_t, 4> facts = {kernel.static_shared_bytes, threads, 32,
                                         std::max(pair.allowed_dynamic_shared, spare)};
  reply({.payload = std::as_bytes(std::span(facts))});
}

void Server::occupancy() {
  const uint64_t static_bytes = kernel_argument().either().static_shared_bytes;
  if (argument(1) == 0) return reply({cudaErrorInvalidValue});
  if (argument(1) > card::kThreadsPerBlock || argument(2) > card::kSharedPerBlockOnRequest)
    return reply({.value = 0});
  reply({.value = card::blocks_per_multiprocessor(argument(1), static_bytes + argument(2))});
}

void Server::attribute() {
  const std::optional<uint64_t> value = value_of(argument(0), device_.findings().warp_size());
  if (!value)
    stop({Kind::kUnsupported,
          Cause::kUnsupportedCall,
          {{"feature", fmt::format("device attribute {}", argument(0))}}});
  reply({.value = *value});
}

}  // namespace warplab::sim
