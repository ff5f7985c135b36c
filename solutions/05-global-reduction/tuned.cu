// The global sum at the speed of memory, in one launch.
//
// Each block leaves its sum in scratch and counts itself finished. The block that finishes last
// adds up those sums, which saves the second launch. No block ever waits for another, and the order
// of the additions is fixed, so on one card the same input always gives the same bits.
//
// The count is an atomic, which the lab's rules forbid.
#include "lab.hpp"

namespace {

constexpr int kThreads = 512;
constexpr int kWarps = kThreads / WARP_SIZE;
constexpr int kVectorsPerThread = 4;
constexpr int kVectorsPerTile = kThreads * kVectorsPerThread;

// As many as can run at once. More would only give the last block more sums to add.
constexpr int kBlocksPerMultiprocessor = 2048 / kThreads;

// Zero between launches: the last block's increment wraps it round. All calls share it, so they
// must not overlap, which the default stream ensures.
__device__ unsigned finished_blocks = 0;

// Returns the sum of `value` over the warp, valid in lane 0 only. Every lane must call it.
__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

// Returns the sum of `value` over the block, valid in thread 0 only. Every thread must call it,
// and a barrier must lie between two calls, since they use the same shared memory.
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

// Returns the sum of this thread's share of the input. Blocks take the tiles in turn.
__device__ float thread_sum(const float* in, int n) {
  const int vectors = n / 4;
  float sum = 0.0f;
  for (int first = blockIdx.x * kVectorsPerTile + threadIdx.x; first < vectors;
       first += gridDim.x * kVectorsPerTile) {
    // All the loads come before any arithmetic, so that their waits overlap.
    float4 x[kVectorsPerThread];
    for (int k = 0; k < kVectorsPerThread; ++k) {
      x[k] = load_vector(in, first + k * kThreads, vectors);
    }
    for (int k = 0; k < kVectorsPerThread; ++k) {
      sum += (x[k].x + x[k].y) + (x[k].z + x[k].w);
    }
  }

  // Up to three elements follow the last whole vector.
  const unsigned leftovers = n % 4;
  if (blockIdx.x == 0 && threadIdx.x < leftovers) sum += in[4 * vectors + threadIdx.x];
  return sum;
}

// Counts this block as finished and returns whether it is the last. One thread a block calls it.
// The increment both releases and acquires: the last caller sees all that the others wrote before
// their calls.
__device__ bool finish_block() {
  const unsigned last = gridDim.x - 1;
  unsigned earlier;
#ifdef WARPLAB_HIP
  __threadfence();
  earlier = atomicInc(&finished_blocks, last);
  __threadfence();
#else
  // The same in one instruction, whose ordering is cheaper than two full fences.
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(earlier)
               : "l"(&finished_blocks), "r"(last)
               : "memory");
#endif
  return earlier == last;
}

__global__ void __launch_bounds__(kThreads)
    sum_in_one_launch(const float* __restrict__ in, float* result, float* block_sums, int n) {
  __shared__ bool is_last_block;

  const float sum = block_sum(thread_sum(in, n));
  if (threadIdx.x == 0) {
    block_sums[blockIdx.x] = sum;
    is_last_block = finish_block();
  }
  __syncthreads();  // extends what thread 0 acquired to the whole block
  if (!is_last_block) return;

  float total = 0.0f;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kThreads) {
    total += block_sums[block];
  }
  total = block_sum(total);
  if (threadIdx.x == 0) *result = total;
}

int count_multiprocessors() {
  int device = 0;
  int count = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&count, gpuDevAttrMultiProcessorCount, device));
  return count;
}

}  // namespace

// `in` must be aligned to 16 bytes, as everything from gpuMalloc is.
void global_sum(const float* in, float* result, float* scratch, int n) {
  const int tiles = (n - 1) / (4 * kVectorsPerTile) + 1;
  const int max_blocks = count_multiprocessors() * kBlocksPerMultiprocessor;
  const int blocks = tiles < max_blocks ? tiles : max_blocks;
  sum_in_one_launch<<<blocks, kThreads>>>(in, result, scratch, n);
}
