// float4 loads into four FMA accumulators, shuffles for the block sum, four blocks an SM.
#include "lab.hpp"

constexpr int kThreads = 512;
constexpr int kWarps = kThreads / WARP_SIZE;

__device__ __forceinline__ float warp_sum(float v) {
#pragma unroll
  for (int d = WARP_SIZE / 2; d > 0; d >>= 1) v += __shfl_down_sync(FULL_MASK, v, d);
  return v;
}

__global__ void dot4(const float* __restrict__ a, const float* __restrict__ b, float* result,
                     int n) {
  __shared__ float partial[kWarps];
  const float4* a4 = reinterpret_cast<const float4*>(a);
  const float4* b4 = reinterpret_cast<const float4*>(b);
  const int gid = blockIdx.x * kThreads + threadIdx.x;
  const int quads = n / 4;
  float4 acc = make_float4(0.f, 0.f, 0.f, 0.f);
  for (int i = gid; i < quads; i += gridDim.x * kThreads) {
    const float4 x = a4[i];
    const float4 y = b4[i];
    acc.x = fmaf(x.x, y.x, acc.x);
    acc.y = fmaf(x.y, y.y, acc.y);
    acc.z = fmaf(x.z, y.z, acc.z);
    acc.w = fmaf(x.w, y.w, acc.w);
  }
  float sum = (acc.x + acc.y) + (acc.z + acc.w);
  const int tail = 4 * quads + gid;
  if (tail < n) sum += a[tail] * b[tail];

  sum = warp_sum(sum);
  if (threadIdx.x % WARP_SIZE == 0) partial[threadIdx.x / WARP_SIZE] = sum;
  __syncthreads();
  if (threadIdx.x < WARP_SIZE) {
    sum = warp_sum(threadIdx.x < kWarps ? partial[threadIdx.x] : 0.f);
    if (threadIdx.x == 0) atomicAdd(result, sum);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  int device = 0, sms = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&sms, gpuDevAttrMultiProcessorCount, device));
  const int wanted = (n + 4 * kThreads - 1) / (4 * kThreads);
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  dot4<<<(wanted < 4 * sms ? wanted : 4 * sms), kThreads>>>(a, b, result, n);
}
