// expect: clean
// The next tile is on its way while this one is added up. The ragged end is filled with zeros.
#include <cuda_pipeline.h>

#include "program.cuh"

constexpr int kTile = 64 * 4;

__global__ void sum(const int* in, int* out, int n) {
  __shared__ int4 tiles[2][64];
  const auto start = [&](int tile) {
    const int first = tile * kTile + threadIdx.x * 4;
    const int missing = min(max(first + 4 - n, 0), 4);
    __pipeline_memcpy_async(&tiles[tile % 2][threadIdx.x], in + (missing < 4 ? first : 0), 16,
                            missing * 4);
    __pipeline_commit();
  };
  int total = 0;
  start(0);
  for (int tile = 0; tile * kTile < n; ++tile) {
    start(tile + 1);
    __pipeline_wait_prior(1);
    __syncthreads();
    const int4 four = tiles[tile % 2][63 - threadIdx.x];
    total += four.x + four.y + four.z + four.w;
    __syncthreads();
  }
  atomicAdd(out, total);
}

int main() {
  int* out = device_zeros(1);
  sum<<<1, 64>>>(device_input(1001), out, 1001);
  return verdict(fetch(out) == input_sum(1001));
}
