// Implements cudaGetDeviceProperties. The layout of cudaDeviceProp differs between toolkits, so the
// runtime library cannot fill it. This header is compiled with the program's own layout, and fills
// it from device attributes, whose numbers never change.
#pragma once

#include <string.h>

extern "C" const char* warplab_device_name();

inline cudaError_t warplab_get_device_properties(cudaDeviceProp* card, int device) {
  int warp_size = 0;
  const cudaError_t status = cudaDeviceGetAttribute(&warp_size, cudaDevAttrWarpSize, device);
  if (status != cudaSuccess) return status;

  const auto get = [device](cudaDeviceAttr attribute) {
    int value = 0;
    cudaDeviceGetAttribute(&value, attribute, device);
    return value;
  };
  memset(card, 0, sizeof(*card));
  strncpy(card->name, warplab_device_name(), sizeof(card->name) - 1);
  size_t free_bytes = 0;
  cudaMemGetInfo(&free_bytes, &card->totalGlobalMem);
  card->warpSize = warp_size;
  card->major = get(cudaDevAttrComputeCapabilityMajor);
  card->minor = get(cudaDevAttrComputeCapabilityMinor);
  card->multiProcessorCount = get(cudaDevAttrMultiProcessorCount);
  card->maxThreadsPerBlock = get(cudaDevAttrMaxThreadsPerBlock);
  card->maxThreadsPerMultiProcessor = get(cudaDevAttrMaxThreadsPerMultiProcessor);
  card->maxBlocksPerMultiProcessor = get(cudaDevAttrMaxBlocksPerMultiprocessor);
  card->maxThreadsDim[0] = get(cudaDevAttrMaxBlockDimX);
  card->maxThreadsDim[1] = get(cudaDevAttrMaxBlockDimY);
  card->maxThreadsDim[2] = get(cudaDevAttrMaxBlockDimZ);
  card->maxGridSize[0] = get(cudaDevAttrMaxGridDimX);
  card->maxGridSize[1] = get(cudaDevAttrMaxGridDimY);
  card->maxGridSize[2] = get(cudaDevAttrMaxGridDimZ);
  card->sharedMemPerBlock = get(cudaDevAttrMaxSharedMemoryPerBlock);
  card->sharedMemPerBlockOptin = get(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  card->sharedMemPerMultiprocessor = get(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  card->totalConstMem = get(cudaDevAttrTotalConstantMemory);
  card->regsPerBlock = get(cudaDevAttrMaxRegistersPerBlock);
  card->l2CacheSize = get(cudaDevAttrL2CacheSize);
  card->memoryBusWidth = get(cudaDevAttrGlobalMemoryBusWidth);
  card->concurrentKernels = get(cudaDevAttrConcurrentKernels);
  card->canMapHostMemory = get(cudaDevAttrCanMapHostMemory);
  card->unifiedAddressing = get(cudaDevAttrUnifiedAddressing);
  card->managedMemory = get(cudaDevAttrManagedMemory);
  card->cooperativeLaunch = get(cudaDevAttrCooperativeLaunch);
  card->memPitch = get(cudaDevAttrMaxPitch);
  card->textureAlignment = get(cudaDevAttrTextureAlignment);
  card->reservedSharedMemPerBlock = get(cudaDevAttrReservedSharedMemoryPerBlock);
  card->regsPerMultiprocessor = get(cudaDevAttrMaxRegistersPerMultiprocessor);
  card->asyncEngineCount = get(cudaDevAttrAsyncEngineCount);
  card->concurrentManagedAccess = get(cudaDevAttrConcurrentManagedAccess);
  card->texturePitchAlignment = get(cudaDevAttrTexturePitchAlignment);
  card->surfaceAlignment = get(cudaDevAttrSurfaceAlignment);
  card->persistingL2CacheMaxSize = get(cudaDevAttrMaxPersistingL2CacheSize);
  card->accessPolicyMaxWindowSize = get(cudaDevAttrMaxAccessPolicyWindowSize);
  card->streamPrioritiesSupported = get(cudaDevAttrStreamPrioritiesSupported);
  card->globalL1CacheSupported = get(cudaDevAttrGlobalL1CacheSupported);
  card->localL1CacheSupported = get(cudaDevAttrLocalL1CacheSupported);
  card->computePreemptionSupported = get(cudaDevAttrComputePreemptionSupported);
#if CUDART_VERSION >= 12000
  card->memoryPoolsSupported = get(cudaDevAttrMemoryPoolsSupported);
  card->hostRegisterSupported = get(cudaDevAttrHostRegisterSupported);
#endif
#if !defined(__NVCC__) || CUDART_VERSION < 13000
  card->singleToDoublePrecisionPerfRatio = get(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  card->deviceOverlap = get(cudaDevAttrGpuOverlap);
  card->clockRate = get(cudaDevAttrClockRate);
  card->memoryClockRate = get(cudaDevAttrMemoryClockRate);
#endif
  return cudaSuccess;
}

#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties warplab_get_device_properties
