// Lane 0 looks back alone, one slot at a time. It polls with an atomic, and fences for every slot.
#include "lab.hpp"

__device__ void publish(Slot* slot, State state, int value) {
  (state == TOTAL ? slot->total : slot->running_total) = value;
  __threadfence();
  atomicExch(&slot->state, state);
}

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  int result = Op::identity;
  if (threadIdx.x != 0) return result;
  for (int t = tile - 1;; --t) {
    int state;
    do {
      state = atomicAdd(&slots[t].state, 0);
    } while (state == NOTHING);
    __threadfence();
    if (state == RUNNING_TOTAL) return Op::combine(slots[t].running_total, result);
    result = Op::combine(slots[t].total, result);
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
