// A limited grid of blocks draws tickets until no tile is left. Lane 0 first walks back over the
// states to a running total, and then needs only one fence before it reads the values.
#include "lab.hpp"

constexpr int MAX_BLOCKS = 264;

__device__ void publish(Slot* slot, State state, int value) {
  (state == TOTAL ? slot->total : slot->running_total) = value;
  __threadfence();
  atomicExch(&slot->state, state);
}

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  if (threadIdx.x != 0) return Op::identity;
  int t = tile - 1;
  while (true) {
    const int state = *static_cast<volatile int*>(&slots[t].state);
    if (state == RUNNING_TOTAL) break;
    if (state == TOTAL) --t;
  }
  __threadfence();
  int result = slots[t].running_total;
  for (++t; t < tile; ++t) result = Op::combine(result, slots[t].total);
  return result;
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int ticket;
  __shared__ int before;
  const int tiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;
  while (true) {
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
    __syncthreads();
    const int number = ticket;
    if (number >= tiles) return;

    Tile<Op> tile;
    const int total = tile.scan(in, number, n);
    int earlier = Op::identity;
    if (number > 0 && threadIdx.x < WARP_SIZE) {
      if (threadIdx.x == 0) publish(&slots[number], TOTAL, total);
      earlier = look_back<Op>(slots, number);
    }
    if (threadIdx.x == 0) {
      publish(&slots[number], RUNNING_TOTAL, Op::combine(earlier, total));
      before = earlier;
    }
    __syncthreads();
    tile.store(out, before, n);
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  gpuMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Slot));
  scan_tiles<Op><<<min(tiles, MAX_BLOCKS), Tile<Op>::BLOCK_SIZE>>>(in, out, scratch, slots, n);
}
