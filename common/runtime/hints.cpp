#include "runtime/hints.hpp"

#include "runtime/device.hpp"
#include "runtime/streams.hpp"

using namespace warplab::runtime;

namespace {

// The defaults are those of an H100.
struct Hints {
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::array<size_t, 7> limits = {1024, 8'650'752, 8 << 20,  0,
                                  2048, 64,        9'830'400};  // by cudaLimit
  uint64_t release_threshold = 0;                               // of the default pool
} hints;

cudaError_t check_limit(cudaLimit limit) {
  return limit < hints.limits.size() && limit != cudaLimitDevRuntimeSyncDepth
             ? cudaSuccess
             : set_last_error(cudaErrorUnsupportedLimit);
}

cudaMemPool_t default_pool() { return reinterpret_cast<cudaMemPool_t>(&hints.release_threshold); }

cudaError_t check_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, const void* value) {
  if (pool != default_pool() || value == nullptr) return set_last_error(cudaErrorInvalidValue);
  return attribute == cudaMemPoolAttrReleaseThreshold ? cudaSuccess
                                                      : set_last_error(cudaErrorNotSupported);
}

cudaError_t check_device_pointer(const void* pointer) {
  return warplab::protocol::is_device_address(as_integer(pointer))
             ? cudaSuccess
             : set_last_error(cudaErrorInvalidValue);
}

}  // namespace

void warplab::runtime::reset_hints() { hints = {}; }

extern "C" {

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  constexpr unsigned kAllFlags = 0xff;
  if (flags > kAllFlags) return set_last_error(cudaErrorInvalidValue);
  return store_result(&hints.flags, flags | cudaDeviceMapHost);
}
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return store_result(flags, hints.flags); }

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  const cudaError_t status = check_limit(limit);
  return status == cudaSuccess ? store_result(&hints.limits[limit], value) : status;
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  const cudaError_t status = check_limit(limit);
  return status == cudaSuccess ? store_result(value, hints.limits[limit]) : status;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return store_result(&hints.cache, preference);
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return store_result(preference, hints.cache);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) { return cudaSuccess; }
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  const cudaError_t status = check_devices({device});
  return status == cudaSuccess ? store_result(pool, default_pool()) : status;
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
  return pool == default_pool() ? cudaSuccess : set_last_error(cudaErrorInvalidValue);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t /*bytes*/, int /*device*/,
                                 cudaStream_t /*stream*/) {
  return check_device_pointer(pointer);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
  return check_device_pointer(pointer);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t /*bytes*/,
                                     unsigned /*flags*/) {
  cudaPointerAttributes attributes = {};
  cudaPointerGetAttributes(&attributes, pointer);
  return attributes.type == cudaMemoryTypeManaged ? check_stream(stream)
                                                  : set_last_error(cudaErrorInvalidValue);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID /*attribute*/,
                                   const cudaStreamAttrValue* value) {
  return value != nullptr ? check_stream(stream) : set_last_error(cudaErrorInvalidValue);
}
}
