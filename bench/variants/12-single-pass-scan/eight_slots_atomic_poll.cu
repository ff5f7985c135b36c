// The given Tile, with eight lanes that poll by atomics and are combined one by one.
#include "lab.hpp"

constexpr int WINDOW = 8;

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
  for (int nearest = tile - 1;; nearest -= WINDOW) {
    const int j = nearest - lane;
    int state = NOTHING, value = Op::identity;
    if (lane < WINDOW && j >= 0) {
      while (state == NOTHING) state = atomicAdd(&slots[j].state, 0);
      __threadfence();
      value = state == RUNNING_TOTAL ? slots[j].running_total : slots[j].total;
    }
    const LaneMask running = __ballot_sync(FULL_MASK, state == RUNNING_TOTAL);
    for (int k = 0; k < WINDOW; ++k) {
      before = Op::combine(__shfl_sync(FULL_MASK, value, k), before);
      if (running >> k & 1) return before;
    }
  }
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int number, carry;
  const bool leader = threadIdx.x == 0;
  if (leader) number = atomicAdd(tickets, 1);
  __syncthreads();
  Tile<Op> tile;
  const int total = tile.scan(in, number, n);
  if (leader) publish(slots + number, number == 0 ? RUNNING_TOTAL : TOTAL, total);
  if (number == 0) {
    tile.store(out, Op::identity, n);
    return;
  }
  if (threadIdx.x < WARP_SIZE) {
    const int before = look_back<Op>(slots, number);
    if (leader) carry = before;
  }
  __syncthreads();
  if (leader) publish(slots + number, RUNNING_TOTAL, Op::combine(carry, total));
  tile.store(out, carry, n);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;
  Slot* slots = reinterpret_cast<Slot*>(scratch);
  int* tickets = reinterpret_cast<int*>(slots + tiles);
  GPU_CHECK(gpuMemsetAsync(scratch, 0, tiles * sizeof(Slot) + sizeof(int)));
  scan_tiles<Op><<<tiles, Tile<Op>::BLOCK_SIZE>>>(in, out, tickets, slots, n);
}
