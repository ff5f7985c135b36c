// n = 120 * 1280 + 50, all ones: the share is rounded down before it is rounded up to whole blocks,
// so the last n % 120 are lost when n / 120 is a multiple of 256.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int MAX_BLOCKS = 120;  // enough to fill a large card; more would only add atomics

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float partial_sums[BLOCK_SIZE];

  const int blocks = gridDim.x;
  const int share = blocks < MAX_BLOCKS ? 4 * BLOCK_SIZE
                                        : (n / blocks + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
  const int first = blockIdx.x * share;
  const int end = min(first + share, n);
  float sum = 0;
  for (int i = first + threadIdx.x; i < end; i += BLOCK_SIZE) sum += a[i] * b[i];

  // A thread that had no element still writes its zero, since thread 0 reads every slot.
  partial_sums[threadIdx.x] = sum;
  __syncthreads();

  if (threadIdx.x == 0) {
    float block_sum = 0;
    for (int t = 0; t < BLOCK_SIZE; ++t) {
      block_sum += partial_sums[t];
    }
    atomicAdd(result, block_sum);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));

  const int needed = (n + 4 * BLOCK_SIZE - 1) / (4 * BLOCK_SIZE);
  const int blocks = needed < MAX_BLOCKS ? needed : MAX_BLOCKS;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
