// Two int4s a thread are placed by votes, and the first warp scans the warps' counts.
#include "lab.hpp"

constexpr int THREADS = 512;
constexpr int WARPS = THREADS / WARP_SIZE;
constexpr int TILE = 8 * THREADS;

__device__ int4 load_padded(const int* in, int i, int n, int pad) {
  if (i + 3 < n) return *reinterpret_cast<const int4*>(in + i);
  return make_int4(i < n ? in[i] : pad, i + 1 < n ? in[i + 1] : pad, i + 2 < n ? in[i + 2] : pad,
                   pad);
}

__global__ void keep_small(const int* __restrict__ in, int* __restrict__ out, int* count, int n,
                           int limit) {
  __shared__ int starts[WARPS];
  const int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
  const int i = blockIdx.x * TILE + 4 * threadIdx.x;
  const int4 p = load_padded(in, i, n, limit);
  const int4 q = load_padded(in, i + TILE / 2, n, limit);
  const int values[8] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w};
  LaneMask votes[8];
  int kept = 0;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    votes[k] = __ballot_sync(FULL_MASK, values[k] < limit);
    kept += count_lanes(votes[k]);
  }
  if (lane == 0) starts[warp] = kept;
  __syncthreads();
  if (warp == 0) {
    const int own = lane < WARPS ? starts[lane] : 0;
    int sum = own;
    for (int d = 1; d < WARPS; d *= 2) {
      const int other = __shfl_up_sync(FULL_MASK, sum, d);
      if (lane >= d) sum += other;
    }
    int base = 0;
    if (lane == WARPS - 1) base = atomicAdd(count, sum);
    base = __shfl_sync(FULL_MASK, base, WARPS - 1);
    if (lane < WARPS) starts[lane] = base + sum - own;
  }
  __syncthreads();
  int place = starts[warp];
  const LaneMask below = (LaneMask{1} << lane) - 1;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    if (values[k] < limit) out[place + count_lanes(votes[k] & below)] = values[k];
    place += count_lanes(votes[k]);
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n + TILE - 1) / TILE, THREADS>>>(in, out, count, n, limit);
}
