// Kernels that each exercise one part of a card. The buffers that they read hold zeros.
#pragma once

#include <warplab/gpu.hpp>

constexpr int kChainSteps = 1024;

__global__ void idle() {}

__global__ void print_line() { printf("block %d has %f\n", blockIdx.x, 0.5 * blockIdx.x); }

__global__ void spin(int cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

__global__ void add_zero(float* total) { atomicAdd(total, 0.0f); }

// Reads past L1, `laps` times over.
__global__ void read_all(int4* zeros, int count, int laps) {
  int sum = 0;
  for (int lap = 0; lap < laps; ++lap) {
#pragma unroll 4
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
      const int4 values = __ldcg(zeros + i);
      sum |= values.x | values.y | values.z | values.w;
    }
  }
  if (sum != 0) zeros->x = sum;  // never happens, but the compiler cannot know
}

// Each step needs the result of the one before. `cycles` gets the time of the last lap.
template <typename Step>
__global__ void time_chain(Step step, int laps, long long* cycles) {
  __shared__ int zeros[WARP_SIZE];
  if (threadIdx.x < WARP_SIZE) zeros[threadIdx.x] = 0;
  __syncthreads();

  int value = threadIdx.x % WARP_SIZE;
  long long elapsed = 0;
  for (int lap = 0; lap < laps; ++lap) {
    const long long start = clock64();
#pragma unroll 32
    for (int k = 0; k < kChainSteps; ++k) value = step(value, k, zeros);
    elapsed = clock64() - start;
  }
  if (threadIdx.x == 0 || value == -1) *cycles = elapsed;
}

struct MultiplyAdd {
  int addend;
  __device__ int operator()(int value, int, const int*) const { return value * value + addend; }
};

struct SharedLoad {
  __device__ int operator()(int value, int, const int* zeros) const { return zeros[value]; }
};

struct Shuffle {
  __device__ int operator()(int value, int, const int*) const {
    return __shfl_down_sync(FULL_MASK, value, 1);
  }
};

struct Barrier {
  __device__ int operator()(int value, int, const int*) const {
    __syncthreads();
    return value;
  }
};

struct CachedLoad {
  const int* zeros;
  __device__ int operator()(int value, int, const int*) const { return __ldca(zeros + value); }
};

// A new line at each step: from device memory on the first lap, and from L2 on the second.
struct StridedLoad {
  const int* zeros;
  __device__ int operator()(int value, int k, const int*) const {
    return __ldcg(zeros + k * 1056 + value);
  }
};
