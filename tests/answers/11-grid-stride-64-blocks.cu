// expect: right
// As 11-grid-stride-twice, with at most 64 blocks: 16448 atomics in all.
#include "lab.hpp"
__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int total, base;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  int first = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x, own = 0;
  for (int i = first; i < n; i += stride) own += in[i] < limit;
  int p = atomicAdd(&total, own);
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(count, total);
  __syncthreads();
  p += base;
  for (int i = first; i < n; i += stride)
    if (in[i] < limit) out[p++] = in[i];
}
void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<min((n + 255) / 256, 64), 256>>>(in, out, count, n, limit);
}
