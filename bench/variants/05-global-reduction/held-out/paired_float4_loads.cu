// Two float4 loads in flight for each thread, xor shuffles, and two launches.
#include "lab.hpp"

namespace {

constexpr int kBlock = 256;
constexpr int kMaxBlocks = 2048;

__device__ inline float hsum(float4 q) { return (q.x + q.y) + (q.z + q.w); }

__global__ void sum_kernel(const float* __restrict__ in, float* __restrict__ out, int n) {
  __shared__ float warp_part[kBlock / WARP_SIZE];
  const auto* vec = reinterpret_cast<const float4*>(in);
  const int nvec = n >> 2;
  const int step = gridDim.x * kBlock;
  const int id = blockIdx.x * kBlock + threadIdx.x;

  float s0 = 0.f, s1 = 0.f;
  int i = id;
  for (; i + step < nvec; i += 2 * step) {
    const float4 p = vec[i];
    const float4 q = vec[i + step];
    s0 += hsum(p);
    s1 += hsum(q);
  }
  if (i < nvec) s0 += hsum(vec[i]);
  if (id < (n & 3)) s1 += in[4 * nvec + id];

  float s = s0 + s1;
#pragma unroll
  for (int m = WARP_SIZE / 2; m; m >>= 1) s += __shfl_xor_sync(FULL_MASK, s, m);
  if (threadIdx.x % WARP_SIZE == 0) warp_part[threadIdx.x / WARP_SIZE] = s;
  __syncthreads();
  if (threadIdx.x == 0) {
#pragma unroll
    for (int w = 1; w < kBlock / WARP_SIZE; ++w) s += warp_part[w];
    out[blockIdx.x] = s;
  }
}

}  // namespace

void global_sum(const float* in, float* result, float* scratch, int n) {
  int blocks = (n + 8 * kBlock - 1) / (8 * kBlock);
  if (blocks > kMaxBlocks) blocks = kMaxBlocks;
  sum_kernel<<<blocks, kBlock>>>(in, scratch, n);
  sum_kernel<<<1, kBlock>>>(scratch, result, blocks);
}
