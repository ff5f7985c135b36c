// The first warp looks back a window at a time: a vote finds the running total, scan_lanes sums.
#include "lab.hpp"

__device__ void publish(Slot* slot, State state, int value) {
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
  int result = Op::identity;
  for (int end = tile;; end -= WARP_SIZE) {
    const int index = end - WARP_SIZE + lane;
    int state = NOTHING;
    int value = Op::identity;
    if (index >= 0) {
      while (state == NOTHING) state = *static_cast<volatile int*>(&slots[index].state);
      __threadfence();
      value = state == TOTAL ? slots[index].total : slots[index].running_total;
    }
    const LaneMask running = __ballot_sync(FULL_MASK, state == RUNNING_TOTAL);
    // A later lane with a running total already includes this one.
    if ((running >> lane) > 1) value = Op::identity;
    const int window = __shfl_sync(FULL_MASK, scan_lanes<Op>(value), WARP_SIZE - 1);
    result = Op::combine(window, result);
    if (running != 0) return result;
  }
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int ticket;
  __shared__ int carry;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const int number = ticket;

  Tile<Op> tile;
  const int total = tile.scan(in, number, n);

  if (number == 0) {
    if (threadIdx.x == 0) {
      publish(&slots[0], RUNNING_TOTAL, total);
      carry = Op::identity;
    }
  } else if (threadIdx.x < WARP_SIZE) {
    if (threadIdx.x == 0) publish(&slots[number], TOTAL, total);
    const int before = look_back<Op>(slots, number);
    if (threadIdx.x == 0) {
      publish(&slots[number], RUNNING_TOTAL, Op::combine(before, total));
      carry = before;
    }
  }
  __syncthreads();
  tile.store(out, carry, n);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;
  gpuMemsetAsync(scratch, 0, (1 + tiles) * sizeof(Slot));
  Slot* slots = reinterpret_cast<Slot*>(scratch + sizeof(Slot) / sizeof(int));
  scan_tiles<Op><<<tiles, Tile<Op>::BLOCK_SIZE>>>(in, out, scratch, slots, n);
}
