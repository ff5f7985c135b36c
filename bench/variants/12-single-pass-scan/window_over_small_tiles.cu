// The warp looks back over a window of slots, one for each lane, and combines them with scan_lanes.
// The tiles are a quarter of the usual size, so that more blocks share a multiprocessor.
#include "lab.hpp"

template <typename Op>
using SmallTile = Tile<Op, 256, 4>;

__device__ void publish(Slot* slot, State state, int value) {
  (state == TOTAL ? slot->total : slot->running_total) = value;
  __threadfence();
  atomicExch(&slot->state, state);
}

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  const int lane = threadIdx.x;
  int result = Op::identity;
  for (int end = tile;; end -= WARP_SIZE) {
    const int t = end - WARP_SIZE + lane;
    int state = TOTAL;
    int value = Op::identity;
    if (t >= 0) {
      const volatile int* flag = &slots[t].state;
      while ((state = *flag) == NOTHING) {
      }
      __threadfence();
      value = state == TOTAL ? slots[t].total : slots[t].running_total;
    }
    const LaneMask running = __ballot_sync(FULL_MASK, state == RUNNING_TOTAL);
    if ((running >> lane) > 1) value = Op::identity;  // a later lane has a running total
    const int window = __shfl_sync(FULL_MASK, scan_lanes<Op>(value), WARP_SIZE - 1);
    result = Op::combine(window, result);
    if (running != 0) return result;
  }
}

template <typename Op>
__global__ void __launch_bounds__(SmallTile<Op>::BLOCK_SIZE, 4)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int ticket;
  __shared__ int before;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const int number = ticket;

  SmallTile<Op> tile;
  const int total = tile.scan(in, number, n);
  if (threadIdx.x < WARP_SIZE) {
    int earlier = Op::identity;
    if (number > 0) {
      if (threadIdx.x == 0) publish(&slots[number], TOTAL, total);
      earlier = look_back<Op>(slots, number);
    }
    if (threadIdx.x == 0) {
      publish(&slots[number], RUNNING_TOTAL, Op::combine(earlier, total));
      before = earlier;
    }
  }
  __syncthreads();
  tile.store(out, before, n);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + SmallTile<Op>::SIZE - 1) / SmallTile<Op>::SIZE;
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  gpuMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Slot));
  scan_tiles<Op><<<tiles, SmallTile<Op>::BLOCK_SIZE>>>(in, out, scratch, slots, n);
}
