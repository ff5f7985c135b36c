// The warp polls a window of slots together, with the nearest in lane 0, and waits only for those
// up to the first running total. A tree of shuffles combines them.
#include "lab.hpp"

__device__ void publish(Slot* slot, State state, int value) {
  (state == TOTAL ? slot->total : slot->running_total) = value;
  __threadfence();
  atomicExch(&slot->state, state);
}

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  const int lane = threadIdx.x;
  int result = Op::identity;
  for (int t = tile - 1 - lane;; t -= WARP_SIZE) {
    int state;
    LaneMask running;
    LaneMask needed;  // the lanes up to the first with a running total, or all if there is none
    do {
      state = t >= 0 ? *static_cast<volatile int*>(&slots[t].state) : NOTHING;
      running = __ballot_sync(FULL_MASK, state == RUNNING_TOTAL);
      needed = running ^ (running - 1);
    } while ((__ballot_sync(FULL_MASK, state == NOTHING) & needed) != 0);
    __threadfence();

    int value = Op::identity;
    if ((needed >> lane) & 1) value = state == TOTAL ? slots[t].total : slots[t].running_total;
    for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
      value = Op::combine(__shfl_down_sync(FULL_MASK, value, distance), value);
    }
    result = Op::combine(value, result);
    if (running != 0) return result;
  }
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int ticket;
  __shared__ int before;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const int number = ticket;

  Tile<Op> tile;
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
  const int tiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  gpuMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Slot));
  scan_tiles<Op><<<tiles, Tile<Op>::BLOCK_SIZE>>>(in, out, scratch, slots, n);
}
