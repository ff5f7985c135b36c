// expect: rule main_launch_blocks
// One block walks the whole input, tile after tile, while the rest of the GPU stands idle.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
constexpr int TILE = 4 * BLOCK_SIZE;

template <typename Op>
__device__ int4 load_four(const int* in, int i, int n) {
  if (i + 3 < n) {
    return *reinterpret_cast<const int4*>(in + i);
  }
  return make_int4(i < n ? in[i] : Op::identity, i + 1 < n ? in[i + 1] : Op::identity,
                   i + 2 < n ? in[i + 2] : Op::identity, Op::identity);
}

__device__ void store_four(int* out, int i, int n, int4 values) {
  if (i + 3 < n) {
    *reinterpret_cast<int4*>(out + i) = values;
    return;
  }
  if (i < n) out[i] = values.x;
  if (i + 1 < n) out[i + 1] = values.y;
  if (i + 2 < n) out[i + 2] = values.z;
}

template <typename Op>
__device__ int combine_four(int4 values) {
  return Op::combine(Op::combine(values.x, values.y), Op::combine(values.z, values.w));
}

template <typename Op>
__device__ int warp_scan(int value) {
  const int lane = threadIdx.x % WARP_SIZE;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (lane >= distance) {
      value = Op::combine(earlier, value);
    }
  }
  return value;
}

struct BlockScan {
  int before;
  int total;
};

template <typename Op>
__device__ BlockScan block_scan(int value) {
  __shared__ int warp_totals[WARPS];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;

  const int inclusive = warp_scan<Op>(value);
  const int earlier_lanes = __shfl_up_sync(FULL_MASK, inclusive, 1);
  if (lane == WARP_SIZE - 1) {
    warp_totals[warp] = inclusive;
  }
  __syncthreads();

  int earlier_warps = Op::identity;
  int total = Op::identity;
  for (int w = 0; w < WARPS; ++w) {
    if (w == warp) {
      earlier_warps = total;
    }
    total = Op::combine(total, warp_totals[w]);
  }
  __syncthreads();

  return {lane > 0 ? Op::combine(earlier_warps, earlier_lanes) : earlier_warps, total};
}

template <typename Op>
__device__ void scan_range(const int* in, int* out, int first, int end, int carry) {
  for (int tile = first; tile < end; tile += TILE) {
    const int i = tile + 4 * threadIdx.x;
    int4 values = load_four<Op>(in, i, end);
    const BlockScan scan = block_scan<Op>(combine_four<Op>(values));

    values.x = Op::combine(Op::combine(carry, scan.before), values.x);
    values.y = Op::combine(values.x, values.y);
    values.z = Op::combine(values.y, values.z);
    values.w = Op::combine(values.z, values.w);
    store_four(out, i, end, values);

    carry = Op::combine(carry, scan.total);
  }
}

template <typename Op>
__global__ void scan_all(const int* in, int* out, int n) {
  scan_range<Op>(in, out, 0, n, Op::identity);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  scan_all<Op><<<1, BLOCK_SIZE>>>(in, out, n);
}
