// Kernels that each exercise one part of a card. The buffers that they read hold zeros.
#pragma once

#include <warplab/gpu.hpp>

#include "steps.cuh"

constexpr int kBlockSize = 256;
constexpr int kChainSteps = 512;
constexpr int kWordsOfALine = 32;

__global__ void idle() {}

__global__ void print_line() { printf("block %d has %f\n", blockIdx.x, 0.5 * blockIdx.x); }

__global__ void spin(int cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

// With a `spread` of 0 all lanes add to one word, and with 1 each to its own.
template <typename Number>
__global__ void add_zero(Number* totals, int spread) {
  atomicAdd(totals + threadIdx.x % WARP_SIZE * spread, static_cast<Number>(spread / 2));
}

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

// Each group of `words` lanes accesses the start of one line, `laps` times. The number of `lines`
// is a power of two.
template <bool kStores>
__global__ void visit_lines(int* zeros, int lines, int words, int laps) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int first = thread / words;
  const int stride = gridDim.x * blockDim.x / words;
  int sum = 0;
#pragma unroll 8
  for (int lap = 0; lap < laps; ++lap) {
    int* word = zeros + ((first + lap * stride) & (lines - 1)) * kWordsOfALine + thread % words;
    if (kStores) {
      *word = 0;
    } else {
      sum |= __ldcg(word);
    }
  }
  if (sum != 0) *zeros = sum;
}

// `cycles` gets the time of the last lap.
template <typename Step>
__global__ void time_chain(const int* zeros, int three, int laps, long long* cycles) {
  constexpr int kLocalWords = 4;
  __shared__ int shared[kBlockSize];
  volatile int local[kLocalWords] = {};
  shared[threadIdx.x] = 0;
  __syncthreads();

  Room room{0, static_cast<int>(threadIdx.x % WARP_SIZE), three, shared, local, zeros};
  typename Step::Value value = zeros[threadIdx.x];
  long long elapsed = 0;
  for (int lap = 0; lap < laps; ++lap) {
    const long long start = clock64();
#pragma unroll 64
    for (room.step = 0; room.step < kChainSteps; ++room.step) value = Step{}(value, room);
    elapsed = clock64() - start;
  }
  if (threadIdx.x == 0 || value == 12345) *cycles = elapsed;
}
