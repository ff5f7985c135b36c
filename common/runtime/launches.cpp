// The runtime calls that launch kernels, and that query and set their attributes.
#include <cstring>

#include "runtime/capture.hpp"
#include "runtime/registered_memory.hpp"
#include "runtime/registry.hpp"
#include "runtime/streams.hpp"

using namespace warplab::runtime;

namespace {

// The arguments between <<< and >>>.
struct LaunchConfig {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  warplab::protocol::Trace trace = {};  // of the <<<>>>; the launch itself comes from a stub
};

// These two have the layouts of the toolkit's cudaLaunchAttribute and cudaLaunchConfig_t.
struct LaunchAttribute {
  enum Id : int {
    kIgnore = 0,
    kAccessPolicyWindow = 1,
    kCooperative = 2,
    kMayStartEarly = 6,
    kPriority = 8
  };
  Id id;
  alignas(8) std::array<int, 16> value;
};

struct ExtendedLaunchConfig {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

// This is a stack because evaluating the arguments of one launch may make another launch.
thread_local std::vector<LaunchConfig> pushed_configs;
thread_local std::optional<warplab::protocol::Trace> popped_trace;

// Stands for the bytes of shared memory if a kernel was called without <<<>>>, since clang's stub
// then goes on to launch it.
constexpr size_t kNotConfigured = SIZE_MAX - 0xbad;

cudaError_t launch(Verb verb, const void* kernel, dim3 grid, dim3 block, void** arguments,
                   size_t shared_bytes, cudaStream_t stream) {
  if (shared_bytes == kNotConfigured) return cudaErrorMissingConfiguration;
  const warplab::protocol::Trace trace = popped_trace ? *popped_trace : capture_trace();
  popped_trace.reset();
  const KernelHandle* handle = find_kernel(kernel);
  if (handle == nullptr) return set_last_error(cudaErrorInvalidDeviceFunction);

  std::vector<std::byte> packed;
  for (const Parameter& parameter : handle->parameters) {
    packed.resize(parameter.offset + parameter.bytes);
    std::memcpy(packed.data() + parameter.offset, *arguments++, parameter.bytes);
  }
  translate_registered_pointers(packed);
  return submit(handle_of(stream), [=, number = handle->number](uint64_t in) {
    return RemoteCall(verb,
                      {number, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes, in},
                      packed, &trace)
        .status();
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the compilers choose these names
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  pushed_configs.push_back({grid, block, shared_bytes, stream, capture_trace()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  if (pushed_configs.empty()) {
    report_misuse(warplab::protocol::Misuse::kOfKernel, cudaErrorMissingConfiguration, "");
    *shared_bytes = kNotConfigured;
    return set_last_error(cudaErrorMissingConfiguration);
  }
  *grid = pushed_configs.back().grid;
  *block = pushed_configs.back().block;
  *shared_bytes = pushed_configs.back().shared_bytes;
  *stream = pushed_configs.back().stream;
  popped_trace = pushed_configs.back().trace;
  pushed_configs.pop_back();
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch(Verb::kLaunch, kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch(Verb::kLaunchCooperative, kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchKernelExC(const ExtendedLaunchConfig* config, const void* kernel,
                                void** arguments) {
  Verb verb = Verb::kLaunch;
  for (const LaunchAttribute& attribute : std::span(config->attributes, config->attribute_count)) {
    switch (attribute.id) {
      case LaunchAttribute::kCooperative:
        if (attribute.value[0] != 0) verb = Verb::kLaunchCooperative;
        break;
      case LaunchAttribute::kIgnore:
      case LaunchAttribute::kAccessPolicyWindow:
      case LaunchAttribute::kMayStartEarly:
      case LaunchAttribute::kPriority:
        break;
      default:
        return RemoteCall(Verb::kRefuse,
                          {static_cast<uint64_t>(warplab::protocol::Refusal::kLaunchAttribute)})
            .status();
    }
  }
  return launch(verb, kernel, config->grid, config->block, arguments, config->shared_bytes,
                config->stream);
}

// nvcc 13 launches in these two steps.
cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  const KernelHandle* handle = find_kernel(kernel);
  if (handle == nullptr) return set_last_error(cudaErrorInvalidDeviceFunction);
  const RemoteCall call(Verb::kDescribeKernel, {handle->number});
  if (call.status() != cudaSuccess) return call.status();
  std::array<uint64_t, 5> facts = {};
  std::memcpy(facts.data(), call.payload().data(), sizeof(facts));
  const auto [static_shared_bytes, threads, registers, dynamic_shared_bytes, architecture] = facts;
  *attributes = {};
  attributes->sharedSizeBytes = static_shared_bytes;
  attributes->maxThreadsPerBlock = static_cast<int>(threads);
  attributes->numRegs = static_cast<int>(registers);
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_bytes);
  attributes->ptxVersion = attributes->binaryVersion = static_cast<int>(architecture);
  return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*preference*/) {
  return find_kernel(kernel) != nullptr ? cudaSuccess
                                        : set_last_error(cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const KernelHandle* handle = find_kernel(kernel);
  if (handle == nullptr) return set_last_error(cudaErrorInvalidDeviceFunction);
  // The carveout is only a hint.
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return cudaSuccess;
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
    return set_last_error(cudaErrorInvalidValue);
  return RemoteCall(Verb::kAllowShared, {handle->number, static_cast<uint64_t>(value)}).status();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size, size_t shared_bytes) {
  const KernelHandle* handle = find_kernel(kernel);
  if (handle == nullptr) return set_last_error(cudaErrorInvalidDeviceFunction);
  return call_for_result(blocks, Verb::kOccupancy,
                         {handle->number, static_cast<uint64_t>(block_size), shared_bytes});
}

// The toolkit's templates call this one.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int block_size,
                                                                   size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_size, shared_bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)
