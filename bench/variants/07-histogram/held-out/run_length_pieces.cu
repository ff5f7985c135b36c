// Each thread walks 64 consecutive bytes, and makes one shared atomic for each run of equal ones.
#include "lab.hpp"

const int BYTES_PER_THREAD = 64;
const int BLOCK_SIZE = 256;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned local[BINS];
  local[threadIdx.x] = 0;
  __syncthreads();

  int start = (blockIdx.x * BLOCK_SIZE + threadIdx.x) * BYTES_PER_THREAD;
  int previous = 0;
  unsigned run = 0;
  for (int i = start; i < start + BYTES_PER_THREAD && i < n; i++) {
    int value = in[i];
    if (value != previous && run > 0) {
      atomicAdd(&local[previous], run);
      run = 0;
    }
    previous = value;
    run++;
  }
  if (run > 0) atomicAdd(&local[previous], run);
  __syncthreads();

  atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  gpuMemset(counts, 0, BINS * sizeof(unsigned));
  int perBlock = BLOCK_SIZE * BYTES_PER_THREAD;
  count_bytes<<<(n + perBlock - 1) / perBlock, BLOCK_SIZE>>>(in, counts, n);
}
