// What does divergence cost? In each kernel, half of a block's threads do one long job and half do
// another. Only the choice of threads differs. Run it with --counters, and with --warp 64.
#include <warplab/gpu.hpp>

constexpr int THREADS = 256;
constexpr int ROUNDS = 500;

__device__ float results[THREADS];

__device__ void do_one_job(bool first) {
  float x = threadIdx.x;
  if (first) {
    for (int k = 0; k < ROUNDS; ++k) {
      x = x * 0.5f + 1.0f;
    }
  } else {
    for (int k = 0; k < ROUNDS; ++k) {
      x = x * x * 0.001f;
    }
  }
  results[threadIdx.x] = x;
}

__global__ void by_halves() { do_one_job(threadIdx.x < THREADS / 2); }

__global__ void by_32s() { do_one_job(threadIdx.x / 32 % 2 == 0); }

__global__ void odd_and_even() { do_one_job(threadIdx.x % 2 == 0); }

int main() {
  by_halves<<<1, THREADS>>>();
  by_32s<<<1, THREADS>>>();
  odd_and_even<<<1, THREADS>>>();
  GPU_CHECK(gpuDeviceSynchronize());
}
