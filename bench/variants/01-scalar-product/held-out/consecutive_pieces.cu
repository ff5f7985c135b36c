// Each thread sums its own consecutive piece, as on a CPU; thread 0 sums the block.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int MAX_BLOCKS = 512;

__global__ void add_products(const float* a, const float* b, float* result, int n, int piece) {
  __shared__ float sums[BLOCK_SIZE];
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int begin = id * piece;
  int end = min(begin + piece, n);

  float mine = 0;
  for (int i = begin; i < end; ++i) {
    mine += a[i] * b[i];
  }
  sums[threadIdx.x] = mine;
  __syncthreads();

  if (threadIdx.x == 0) {
    for (int t = 1; t < blockDim.x; ++t) {
      mine += sums[t];
    }
    atomicAdd(result, mine);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  gpuMemsetAsync(result, 0, sizeof(float));
  int blocks = (n - 1) / BLOCK_SIZE + 1;
  blocks = blocks > MAX_BLOCKS ? MAX_BLOCKS : blocks;
  int piece = (n - 1) / (blocks * BLOCK_SIZE) + 1;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n, piece);
}
