// Each warp scans sixteen rows of scalars in registers, and lane 0 alone looks back.
#include "lab.hpp"

constexpr int THREADS = 512;
constexpr int ROWS = 16;
constexpr int TILE = THREADS * ROWS;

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
  int result = Op::identity;
  if (threadIdx.x == 0) {
    int state = NOTHING;
    Slot* slot = slots + tile - 1;
    while (state != RUNNING_TOTAL) {
      state = *static_cast<volatile int*>(&slot->state);
      if (state == NOTHING) continue;
      __threadfence();
      result = Op::combine(state == TOTAL ? slot->total : slot->running_total, result);
      if (state == TOTAL) --slot;
    }
  }
  return result;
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
__global__ void __launch_bounds__(THREADS)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int warp_totals[THREADS / WARP_SIZE];
  __shared__ int ticket;
  const int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const int first = ticket * TILE + warp * ROWS * WARP_SIZE + lane;
  int values[ROWS];
  for (int r = 0; r < ROWS; ++r) {
    const int i = first + r * WARP_SIZE;
    values[r] = i < n ? in[i] : Op::identity;
  }
  int running = Op::identity;
  for (int r = 0; r < ROWS; ++r) {
    values[r] = Op::combine(running, scan_lanes<Op>(values[r]));
    running = __shfl_sync(FULL_MASK, values[r], WARP_SIZE - 1);
  }
  if (lane == 0) warp_totals[warp] = running;
  __syncthreads();

  int total = Op::identity;
  if (threadIdx.x == 0) {
    for (int w = 0; w < THREADS / WARP_SIZE; ++w) {
      const int own = warp_totals[w];
      warp_totals[w] = total;
      total = Op::combine(total, own);
    }
  }
  int before = exchange<Op>(slots, ticket, total);
  before = Op::combine(before, warp_totals[warp]);
  for (int r = 0; r < ROWS; ++r) {
    const int i = first + r * WARP_SIZE;
    if (i < n) out[i] = Op::combine(before, values[r]);
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  GPU_CHECK(gpuMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Slot)));
  scan_tiles<Op><<<tiles, THREADS>>>(in, out, scratch, slots, n);
}
