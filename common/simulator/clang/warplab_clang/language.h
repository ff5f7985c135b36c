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

// __noinline__ is a keyword from clang 15 on. Before that it must be defined as nothing, since
// libstdc++ uses it as the name of an attribute.
#if __clang_major__ < 15
#define __noinline__
#endif

// Marks a function that CUDA provides. It is inlined and has no debug information of its own, so a
// report gives the line of its caller. WARPLAB_HD marks one that host code can call too.
#define WARPLAB_BUILTIN __device__ __forceinline__ __attribute__((nodebug))
#define WARPLAB_HD __host__ WARPLAB_BUILTIN

// This macro turns off libstdc++'s wrappers, so that these are the plain C headers.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <stdlib.h>
// glibc would declare every math function again for each _FloatN type, which takes a tenth of a
// build's time.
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

#if defined(__OPTIMIZE__) && __clang_major__ >= 19
#include <warplab_clang/unbounded_indices.h>
#endif

// clang's header fixes warpSize at 32.
#define warpSize warplab_unused_warp_size
#include <__clang_cuda_builtin_vars.h>
#undef warpSize
#if defined(WARPLAB_LAB) && defined(__OPTIMIZE__)
// With nvcc, warpSize is not a compile-time constant: it cannot size an array, and a loop up to it
// is not unrolled. A lab's modelled speed comes from this optimised build, so clang must do the
// same, and it does for a weak variable.
extern __constant__ __attribute__((weak)) const int warpSize = WARPLAB_WARP_SIZE;
#else
__device__ const int warpSize = WARPLAB_WARP_SIZE;
#endif

// clang's header declares these conversions, and leaves their definitions to the toolkit.
#define WARPLAB_BUILTIN_VARIABLE_AS(Builtin, Type) \
  __device__ inline __cuda_builtin_##Builtin##_t::operator Type() const { return {x, y, z}; }
WARPLAB_BUILTIN_VARIABLE_AS(threadIdx, uint3)
WARPLAB_BUILTIN_VARIABLE_AS(blockIdx, uint3)
WARPLAB_BUILTIN_VARIABLE_AS(blockDim, dim3)
WARPLAB_BUILTIN_VARIABLE_AS(gridDim, dim3)
#if __clang_major__ >= 12  // which declares these too
WARPLAB_BUILTIN_VARIABLE_AS(threadIdx, dim3)
WARPLAB_BUILTIN_VARIABLE_AS(blockIdx, dim3)
WARPLAB_BUILTIN_VARIABLE_AS(blockDim, uint3)
WARPLAB_BUILTIN_VARIABLE_AS(gridDim, uint3)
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
