// Two grid-stride passes: count, reserve once for the block, then read again and place by votes.
#include "lab.hpp"

#define THREADS 256
#define NWARPS (THREADS / WARP_SIZE)

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int offsets[NWARPS];
  int lane = threadIdx.x % WARP_SIZE;
  int warpId = threadIdx.x / WARP_SIZE;
  int stride = gridDim.x * THREADS;

  int kept = 0;
  for (int base = blockIdx.x * THREADS; base < n; base += stride) {
    int i = base + threadIdx.x;
    kept += count_lanes(__ballot_sync(FULL_MASK, i < n && in[i] < limit));
  }
  if (lane == 0) offsets[warpId] = kept;
  __syncthreads();

  if (threadIdx.x == 0) {
    int sum = 0;
    for (int w = 0; w < NWARPS; w++) sum += offsets[w];
    int next = atomicAdd(count, sum);
    for (int w = 0; w < NWARPS; w++) {
      int c = offsets[w];
      offsets[w] = next;
      next += c;
    }
  }
  __syncthreads();

  int pos = offsets[warpId];
  for (int base = blockIdx.x * THREADS; base < n; base += stride) {
    int i = base + threadIdx.x;
    int x = i < n ? in[i] : limit;
    LaneMask m = __ballot_sync(FULL_MASK, x < limit);
    if (x < limit) out[pos + count_lanes(m & ((LaneMask{1} << lane) - 1))] = x;
    pos += count_lanes(m);
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  gpuMemsetAsync(count, 0, sizeof(int));
  int blocks = (n + THREADS - 1) / THREADS;
  keep_small<<<(blocks > 1024 ? 1024 : blocks), THREADS>>>(in, out, count, n, limit);
}
