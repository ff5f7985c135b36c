// A stand-in: ROCm 5's header, with what ROCm 7's release notes say has changed since.
#pragma once

#include_next <hip/hip_runtime.h>

#undef HIP_VERSION_MAJOR
#define HIP_VERSION_MAJOR 7

// The wave size is no longer known while compiling.
#undef __AMDGCN_WAVEFRONT_SIZE
#undef __AMDGCN_WAVEFRONT_SIZE__
__device__ int warp_size_at_run_time();
#define warpSize warp_size_at_run_time()

// The warp functions are there, and refuse a mask of fewer than 64 bits.
template <typename Mask>
concept WideMask = sizeof(Mask) == 8;

__device__ void __syncwarp();
__device__ void __syncwarp(WideMask auto mask);
__device__ unsigned long long __ballot_sync(WideMask auto mask, int vote);
template <typename T>
__device__ T __shfl_sync(WideMask auto mask, T value, int lane);
template <typename T>
__device__ T __shfl_up_sync(WideMask auto mask, T value, unsigned distance);
template <typename T>
__device__ T __shfl_down_sync(WideMask auto mask, T value, unsigned distance);
template <typename T>
__device__ T __shfl_xor_sync(WideMask auto mask, T value, int bits);
