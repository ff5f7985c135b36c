// One name for each runtime call and type: gpuMalloc is cudaMalloc or hipMalloc.
#pragma once

#ifdef __HIP__
#define WARPLAB_HIP 1
#include <hip/hip_runtime.h>
#define WARPLAB_RUNTIME(name) hip##name
#define gpuDeviceProp hipDeviceProp_t
#define gpuDevAttrMultiProcessorCount hipDeviceAttributeMultiprocessorCount
#else
#include <cuda_runtime.h>
#define WARPLAB_RUNTIME(name) cuda##name
#define gpuDeviceProp cudaDeviceProp
#define gpuDevAttrMultiProcessorCount cudaDevAttrMultiProcessorCount
#endif

#define gpuError_t WARPLAB_RUNTIME(Error_t)
#define gpuSuccess WARPLAB_RUNTIME(Success)
#define gpuGetErrorString WARPLAB_RUNTIME(GetErrorString)
#define gpuGetLastError WARPLAB_RUNTIME(GetLastError)

#define gpuGetDevice WARPLAB_RUNTIME(GetDevice)
#define gpuGetDeviceProperties WARPLAB_RUNTIME(GetDeviceProperties)
#define gpuDeviceGetAttribute WARPLAB_RUNTIME(DeviceGetAttribute)
#define gpuDeviceSynchronize WARPLAB_RUNTIME(DeviceSynchronize)

#define gpuMalloc WARPLAB_RUNTIME(Malloc)
#define gpuFree WARPLAB_RUNTIME(Free)
#define gpuMemset WARPLAB_RUNTIME(Memset)
#define gpuMemsetAsync WARPLAB_RUNTIME(MemsetAsync)
#define gpuMemcpy WARPLAB_RUNTIME(Memcpy)
#define gpuMemcpyAsync WARPLAB_RUNTIME(MemcpyAsync)
#define gpuMemcpyHostToDevice WARPLAB_RUNTIME(MemcpyHostToDevice)
#define gpuMemcpyDeviceToHost WARPLAB_RUNTIME(MemcpyDeviceToHost)
#define gpuMemcpyDeviceToDevice WARPLAB_RUNTIME(MemcpyDeviceToDevice)

#define gpuStream_t WARPLAB_RUNTIME(Stream_t)
#define gpuStreamCreate WARPLAB_RUNTIME(StreamCreate)
#define gpuStreamDestroy WARPLAB_RUNTIME(StreamDestroy)
#define gpuStreamSynchronize WARPLAB_RUNTIME(StreamSynchronize)
#define gpuStreamWaitEvent WARPLAB_RUNTIME(StreamWaitEvent)

#define gpuEvent_t WARPLAB_RUNTIME(Event_t)
#define gpuEventCreate WARPLAB_RUNTIME(EventCreate)
#define gpuEventDestroy WARPLAB_RUNTIME(EventDestroy)
#define gpuEventRecord WARPLAB_RUNTIME(EventRecord)
#define gpuEventSynchronize WARPLAB_RUNTIME(EventSynchronize)
#define gpuEventElapsedTime WARPLAB_RUNTIME(EventElapsedTime)
