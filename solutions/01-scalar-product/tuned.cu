// The scalar product at the speed of memory.
//
// The plan is the model answer's: private sums, one total a block, one atomic a block. The rest is
// about keeping memory busy: each load fetches 16 bytes, and a thread starts several before it
// waits for the first. Blocks add their totals in no fixed order, so rounding varies between calls.
#include "lab.hpp"

namespace {

constexpr int kThreads = 512;
constexpr int kWarps = kThreads / WARP_SIZE;
constexpr int kVectorsPerThread = 2;  // from each of the two inputs
constexpr int kVectorsPerTile = kThreads * kVectorsPerThread;

// Enough to fill any card several times over, and few enough that their atomics do not queue.
constexpr int kMaxBlocks = 8192;

// Returns the sum of `value` over the warp, valid in lane 0 only. Every lane must call it.
__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

// Returns the sum of `value` over the block, valid in thread 0 only. Every thread must call it.
__device__ float block_sum(float value) {
  static_assert(kWarps <= WARP_SIZE, "one warp adds up the sums of all warps");
  __shared__ float warp_sums[kWarps];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;

  value = warp_sum(value);
  if (lane == 0) warp_sums[warp] = value;
  __syncthreads();
  if (warp == 0) value = warp_sum(lane < kWarps ? warp_sums[lane] : 0.0f);
  return value;
}

// Returns vector `index` of `in`, or zeros when that is not among the first `vectors`.
__device__ float4 load_vector(const float* in, int index, int vectors) {
  if (index >= vectors) return make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  return reinterpret_cast<const float4*>(in)[index];
}

// Returns the sum of this thread's share of the products. Blocks take the tiles in turn.
__device__ float thread_sum(const float* a, const float* b, int n) {
  const int vectors = n / 4;
  float sum = 0.0f;
  for (int first = blockIdx.x * kVectorsPerTile + threadIdx.x; first < vectors;
       first += gridDim.x * kVectorsPerTile) {
    // All the loads come before any arithmetic, so that their waits overlap.
    float4 x[kVectorsPerThread];
    float4 y[kVectorsPerThread];
    for (int k = 0; k < kVectorsPerThread; ++k) {
      x[k] = load_vector(a, first + k * kThreads, vectors);
      y[k] = load_vector(b, first + k * kThreads, vectors);
    }
    for (int k = 0; k < kVectorsPerThread; ++k) {
      sum += x[k].x * y[k].x + x[k].y * y[k].y + x[k].z * y[k].z + x[k].w * y[k].w;
    }
  }

  // Up to three elements follow the last whole vector.
  const unsigned leftovers = n % 4;
  if (blockIdx.x == 0 && threadIdx.x < leftovers) {
    const int index = 4 * vectors + threadIdx.x;
    sum += a[index] * b[index];
  }
  return sum;
}

__global__ void __launch_bounds__(kThreads)
    add_products(const float* __restrict__ a, const float* __restrict__ b, float* result, int n) {
  const float sum = block_sum(thread_sum(a, b, n));
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

}  // namespace

// `a` and `b` must be aligned to 16 bytes, as everything from gpuMalloc is.
void scalar_product(const float* a, const float* b, float* result, int n) {
  const int tiles = (n - 1) / (4 * kVectorsPerTile) + 1;
  const int blocks = tiles < kMaxBlocks ? tiles : kMaxBlocks;
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  add_products<<<blocks, kThreads>>>(a, b, result, n);
}
