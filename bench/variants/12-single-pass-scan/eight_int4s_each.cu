// Each warp holds eight rows of int4s in registers, and the look-back takes a warp's window.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int ROWS = 8;
constexpr int TILE = 4 * ROWS * THREADS;

__device__ void publish(Slot* slot, int state, int value) {
  if (state == TOTAL) {
    slot->total = value;
  } else {
    slot->running_total = value;
  }
  __threadfence();
  atomicExch(&slot->state, state);
}

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  const int lane = threadIdx.x % WARP_SIZE;
  int before = Op::identity;
  for (int end = tile;; end -= WARP_SIZE) {
    const int j = end - WARP_SIZE + lane;
    int state = NOTHING, value = Op::identity;
    if (j >= 0) {
      while (state == NOTHING) state = *static_cast<volatile int*>(&slots[j].state);
      __threadfence();
      value = state == TOTAL ? slots[j].total : slots[j].running_total;
    }
    const LaneMask running = __ballot_sync(FULL_MASK, state == RUNNING_TOTAL);
    if (running >> lane > 1) value = Op::identity;  // a later lane has a running total
    value = __shfl_sync(FULL_MASK, scan_lanes<Op>(value), WARP_SIZE - 1);
    before = Op::combine(value, before);
    if (running != 0) return before;
  }
}

// Publishes this tile's totals, and returns what comes before it. The whole block calls it.
template <typename Op>
__device__ int exchange(Slot* slots, int number, int total) {
  __shared__ int carry;
  if (threadIdx.x < WARP_SIZE) {
    int before = Op::identity;
    if (number > 0) {
      if (threadIdx.x == 0) publish(slots + number, TOTAL, total);
      before = look_back<Op>(slots, number);
    }
    if (threadIdx.x == 0) {
      publish(slots + number, RUNNING_TOTAL, Op::combine(before, total));
      carry = before;
    }
  }
  __syncthreads();
  return carry;
}

template <typename Op>
__device__ int4 put_in_front(int before, int4 v) {
  return make_int4(Op::combine(before, v.x), Op::combine(before, v.y), Op::combine(before, v.z),
                   Op::combine(before, v.w));
}

template <typename Op>
__global__ void __launch_bounds__(THREADS)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int warp_totals[THREADS / WARP_SIZE];
  __shared__ int ticket;
  const int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const int number = ticket;
  const int first = number * TILE + 4 * (warp * ROWS * WARP_SIZE + lane);
  const bool whole = n - number * TILE >= TILE;
  auto padded = [&](int i) -> int { return i < n ? in[i] : Op::identity; };

  int4 v[ROWS];
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    const int i = first + 4 * r * WARP_SIZE;
    v[r] = whole ? *reinterpret_cast<const int4*>(in + i)
                 : make_int4(padded(i), padded(i + 1), padded(i + 2), padded(i + 3));
  }
  int running = Op::identity;
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    v[r].y = Op::combine(v[r].x, v[r].y);
    v[r].z = Op::combine(v[r].y, v[r].z);
    v[r].w = Op::combine(v[r].z, v[r].w);
    const int inclusive = Op::combine(running, scan_lanes<Op>(v[r].w));
    const int previous = __shfl_up_sync(FULL_MASK, inclusive, 1);
    v[r] = put_in_front<Op>(lane > 0 ? previous : running, v[r]);
    running = __shfl_sync(FULL_MASK, inclusive, WARP_SIZE - 1);
  }
  if (lane == 0) warp_totals[warp] = running;
  __syncthreads();
  int total = Op::identity, before = Op::identity;
#pragma unroll
  for (int w = 0; w < THREADS / WARP_SIZE; ++w) {
    if (w == warp) before = total;
    total = Op::combine(total, warp_totals[w]);
  }
  before = Op::combine(exchange<Op>(slots, number, total), before);

#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    const int i = first + 4 * r * WARP_SIZE;
    const int4 result = put_in_front<Op>(before, v[r]);
    if (whole) {
      *reinterpret_cast<int4*>(out + i) = result;
    } else {
      if (i < n) out[i] = result.x;
      if (i + 1 < n) out[i + 1] = result.y;
      if (i + 2 < n) out[i + 2] = result.z;
      if (i + 3 < n) out[i + 3] = result.w;
    }
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  GPU_CHECK(gpuMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Slot)));
  scan_tiles<Op><<<tiles, THREADS>>>(in, out, scratch, slots, n);
}
