#include "runtime/hints.hpp"

#include "runtime/device.hpp"
#include "runtime/streams.hpp"

using namespace warplab::runtime;

namespace {

// The first values are an H100's.
struct Hints {
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::array<size_t, 7> limits = {1024, 8'650'752, 8 << 20, 0, 2048, 64, 9'830'400};
  uint64_t release_threshold = 0;  // of the default pool
} hints;

cudaError_t check_limit(cudaLimit limit) {
  return limit < hints.limits.size() && limit != cudaLimitDevRuntimeSyncDepth
             ? cudaSuccess
             : fail(cudaErrorUnsupportedLimit);
}

cudaMemPool_t default_pool() { return reinterpret_cast<cudaMemPool_t>(&hints.release_threshold); }

cudaError_t check_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, const void* value) {
  if (pool != default_pool() || value == nullptr) return fail(cudaErrorInvalidValue);
  return attribute == cudaMemPoolAttrReleaseThreshold ? cudaSuccess : fail(cudaErrorNotSupported);
}

cudaError_t check_placement(const void* pointer) {
  return warplab::protocol::is_device_address(number_of(pointer)) ? cudaSuccess
                                                                  : fail(cudaErrorInvalidValue);
}

}  // namespace

void warplab::runtime::reset_hints() { hints = {}; }

extern "C" {

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  constexpr unsigned kEveryFlag = 0xff;
  if (flags > kEveryFlag) return fail(cudaErrorInvalidValue);
  return give(&hints.flags, flags | cudaDeviceMapHost);
}
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return give(flags, hints.flags); }

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  const cudaError_t status = check_limit(limit);
  return status == cudaSuccess ? give(&hints.limits[limit], value) : status;
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  const cudaError_t status = check_limit(limit);
  return status == cudaSuccess ? give(value, hints.limits[limit]) : status;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return give(&hints.cache, preference);
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return give(preference, hints.cache);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) { return cudaSuccess; }
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  const cudaError_t status = check_devices({device});
  return status == cudaSuccess ? give(pool, default_pool()) : status;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const cudaError_t status = check_pool_attribute(pool, attribute, value);
  if (status == cudaSuccess) hints.release_threshold = *static_cast<uint64_t*>(value);
  return status;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const cudaError_t status = check_pool_attribute(pool, attribute, value);
  if (status == cudaSuccess) *static_cast<uint64_t*>(value) = hints.release_threshold;
  return status;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*kept_bytes*/) {
  return pool == default_pool() ? cudaSuccess : fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t /*bytes*/, int /*device*/,
                                 cudaStream_t /*stream*/) {
  return check_placement(pointer);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
  return check_placement(pointer);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t /*bytes*/,
                                     unsigned /*flags*/) {
  cudaPointerAttributes attributes = {};
  cudaPointerGetAttributes(&attributes, pointer);
  return attributes.type == cudaMemoryTypeManaged ? check_stream(stream)
                                                  : fail(cudaErrorInvalidValue);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID /*attribute*/,
                                   const cudaStreamAttrValue* value) {
  return value != nullptr ? check_stream(stream) : fail(cudaErrorInvalidValue);
}
}
