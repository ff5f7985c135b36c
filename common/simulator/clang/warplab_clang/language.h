// CUDA's keywords and built-in variables, and the part of the C library that kernels may call.
#pragma once

#ifndef __CUDA__
#error "this header is only for a file that clang builds as CUDA"
#endif

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __inline_hint__
#define __maxnreg__(count)
#define __managed__ _Pragma("GCC error \"warplab, only with nvcc: a __managed__ variable\"")

// A keyword from clang 15 on. Before that it must be empty: libstdc++ uses it as an attribute name.
#if __clang_major__ < 15
#define __noinline__
#endif

// Without debug information of its own, an inlined function counts as its caller's line.
#define WARPLAB_BUILTIN __device__ __forceinline__ __attribute__((nodebug))

// This macro makes libstdc++ step aside, so that these are the plain C headers.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <stdlib.h>
// glibc would declare every math function again for each _FloatN, in a tenth of a build's time.
#undef __HAVE_FLOAT32
#undef __HAVE_FLOAT64
#undef __HAVE_FLOAT32X
#undef __HAVE_FLOAT64X
#define __HAVE_FLOAT32 0
#define __HAVE_FLOAT64 0
#define __HAVE_FLOAT32X 0
#define __HAVE_FLOAT64X 0
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <warplab_clang/dimensions.h>

// clang's header fixes warpSize at 32.
#define warpSize warplab_unused_warp_size
#include <__clang_cuda_builtin_vars.h>
#undef warpSize
#if defined(WARPLAB_LAB) && defined(__OPTIMIZE__)
// To nvcc it is no constant: it cannot size an array, and a loop up to it is not unrolled. A weak
// variable is none to clang. This pass gives a lab its modelled speed.
extern __constant__ __attribute__((weak)) const int warpSize = WARPLAB_WARP_SIZE;
#else
__device__ const int warpSize = WARPLAB_WARP_SIZE;
#endif

#define WARPLAB_CONVERSION(Builtin, Type) \
  __device__ inline __cuda_builtin_##Builtin##_t::operator Type() const { return {x, y, z}; }
WARPLAB_CONVERSION(threadIdx, uint3)
WARPLAB_CONVERSION(blockIdx, uint3)
WARPLAB_CONVERSION(blockDim, dim3)
WARPLAB_CONVERSION(gridDim, dim3)
#if __clang_major__ >= 12  // which declares these too
WARPLAB_CONVERSION(threadIdx, dim3)
WARPLAB_CONVERSION(blockIdx, dim3)
WARPLAB_CONVERSION(blockDim, uint3)
WARPLAB_CONVERSION(gridDim, uint3)
#endif

extern "C" {
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t bytes);
__device__ void free(void* pointer);
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t char_size);
}

static WARPLAB_BUILTIN void __assert_fail(const char* condition, const char* file, unsigned line,
                                          const char* function) {
  __assertfail(condition, file, line, function, 1);
}

static WARPLAB_BUILTIN void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}

static WARPLAB_BUILTIN void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}
