// A few hundred blocks keep drawing tickets; lanes fetch a window, and fold it in a shuffle loop.
#include "lab.hpp"

constexpr int MAX_BLOCKS = 264;

__device__ int wait_for_state(Slot& slot) {
  volatile int& state = slot.state;
  int seen;
  do {
    seen = state;
  } while (seen == NOTHING);
  __threadfence();
  return seen;
}

__device__ void release(Slot& slot, int state) {
  __threadfence();
  atomicExch(&slot.state, state);
}

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  const int lane = threadIdx.x % WARP_SIZE;
  int before = Op::identity;
  for (int last = tile - 1; last >= 0; last -= WARP_SIZE) {
    bool running = false;
    int value = Op::identity;
    if (last - lane >= 0) {
      Slot& slot = slots[last - lane];
      running = wait_for_state(slot) == RUNNING_TOTAL;
      value = running ? slot.running_total : slot.total;
    }
    const LaneMask stops = __ballot_sync(FULL_MASK, running);
    for (int k = 0; k < WARP_SIZE; ++k) {
      before = Op::combine(__shfl_sync(FULL_MASK, value, k), before);
      if ((stops >> k) & 1) return before;
    }
  }
  return before;
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n, int tiles) {
  __shared__ int drawn;
  __shared__ int shared_before;
  while (true) {
    if (threadIdx.x == 0) drawn = atomicAdd(tickets, 1);
    __syncthreads();
    const int k = drawn;
    if (k >= tiles) break;

    Tile<Op> tile;
    const int total = tile.scan(in, k, n);
    if (threadIdx.x < WARP_SIZE) {
      if (threadIdx.x == 0 && k > 0) {
        slots[k].total = total;
        release(slots[k], TOTAL);
      }
      const int before = k > 0 ? look_back<Op>(slots, k) : Op::identity;
      if (threadIdx.x == 0) {
        slots[k].running_total = Op::combine(before, total);
        release(slots[k], RUNNING_TOTAL);
        shared_before = before;
      }
    }
    __syncthreads();
    tile.store(out, shared_before, n);
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;
  const int blocks = tiles < MAX_BLOCKS ? tiles : MAX_BLOCKS;
  Slot* all = reinterpret_cast<Slot*>(scratch);
  GPU_CHECK(gpuMemsetAsync(all, 0, (tiles + 1) * sizeof(Slot)));
  scan_tiles<Op><<<blocks, Tile<Op>::BLOCK_SIZE>>>(in, out, scratch, all + 1, n, tiles);
}
