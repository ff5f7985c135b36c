// When has an asynchronous copy arrived? Each of eight threads starts the copy of one element to
// shared memory, and later reads the one that another thread has copied. This is for CUDA only.
//
//   wait-and-barrier   each thread waits for its own copy, and then for the other threads
//   only-barrier       no thread waits for its copy
#include <cuda_pipeline.h>

#include "00-lesson.hpp"

enum Variant { WAIT_AND_BARRIER, ONLY_BARRIER };

constexpr int TILE = 8;

__device__ int numbers[TILE] = {1, 2, 3, 4, 5, 6, 7, 8};

__global__ void reverse(Variant variant, int* result) {
  __shared__ int tile[TILE];
  __pipeline_memcpy_async(&tile[threadIdx.x], &numbers[threadIdx.x], sizeof(int));
  __pipeline_commit();
  if (variant == WAIT_AND_BARRIER) {
    __pipeline_wait_prior(0);
  }
  __syncthreads();
  result[threadIdx.x] = tile[TILE - 1 - threadIdx.x];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"wait-and-barrier", "only-barrier"});
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, TILE * sizeof(int)));
  reverse<<<1, TILE>>>(variant, result);
  show("reversed", result);
  GPU_CHECK(gpuFree(result));
}
