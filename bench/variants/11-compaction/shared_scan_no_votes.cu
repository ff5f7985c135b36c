// Two elements a thread, placed by a Hillis-Steele scan of the counts in shared memory.
#include "lab.hpp"

constexpr int THREADS = 256;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int scan[THREADS];
  __shared__ int block_start;
  const int t = threadIdx.x;
  const int i = 2 * (blockIdx.x * THREADS + t);
  const int first = i < n ? in[i] : limit;
  const int second = i + 1 < n ? in[i + 1] : limit;
  const int mine = (first < limit) + (second < limit);
  scan[t] = mine;
  __syncthreads();
  for (int d = 1; d < THREADS; d *= 2) {
    const int earlier = t >= d ? scan[t - d] : 0;
    __syncthreads();
    scan[t] += earlier;
    __syncthreads();
  }
  if (t == 0) block_start = atomicAdd(count, scan[THREADS - 1]);
  __syncthreads();
  int place = block_start + scan[t] - mine;
  if (first < limit) out[place++] = first;
  if (second < limit) out[place] = second;
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n + 2 * THREADS - 1) / (2 * THREADS), THREADS>>>(in, out, count, n, limit);
}
