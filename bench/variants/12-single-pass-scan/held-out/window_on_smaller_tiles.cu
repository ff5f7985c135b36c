// Tiles of 256 threads; the warp polls a window together, nearest slot first, and folds it down.
#include "lab.hpp"

template <typename Op>
using MyTile = Tile<Op, 256, 8>;

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  const int lane = threadIdx.x % WARP_SIZE;
  int acc = Op::identity;
  int nearest = tile - 1;
  LaneMask done;
  do {
    const int j = nearest - lane;
    int st;
    do {
      st = j >= 0 ? *(volatile int*)&slots[j].state : (int)TOTAL;
    } while (__any_sync(FULL_MASK, st == NOTHING));
    __threadfence();

    done = __ballot_sync(FULL_MASK, st == RUNNING_TOTAL);
    const bool needed = j >= 0 && (done & ((LaneMask{1} << lane) - 1)) == 0;
    int v = Op::identity;
    if (needed) v = st == RUNNING_TOTAL ? slots[j].running_total : slots[j].total;

    // Higher lanes hold earlier tiles, so they go on the left.
    for (int d = 1; d < WARP_SIZE; d <<= 1) {
      const int earlier = __shfl_down_sync(FULL_MASK, v, d);
      if (lane + d < WARP_SIZE) v = Op::combine(earlier, v);
    }
    acc = Op::combine(v, acc);
    nearest -= WARP_SIZE;
  } while (done == 0);
  return acc;
}

template <typename Op>
__global__ void __launch_bounds__(MyTile<Op>::BLOCK_SIZE, 4)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int number, prefix;
  const bool leader = threadIdx.x == 0;
  if (leader) number = atomicAdd(tickets, 1);
  __syncthreads();

  MyTile<Op> t;
  const int me = number;
  const int sum = t.scan(in, me, n);

  if (threadIdx.x < WARP_SIZE) {
    Slot& slot = slots[me];
    int p = Op::identity;
    if (me != 0) {
      if (leader) {
        slot.total = sum;
        __threadfence();
        atomicExch(&slot.state, TOTAL);
      }
      p = look_back<Op>(slots, me);
    }
    if (leader) {
      prefix = p;
      slot.running_total = Op::combine(p, sum);
      __threadfence();
      atomicExch(&slot.state, RUNNING_TOTAL);
    }
  }
  __syncthreads();
  t.store(out, prefix, n);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int count = (n - 1) / MyTile<Op>::SIZE + 1;
  GPU_CHECK(gpuMemsetAsync(scratch, 0, sizeof(Slot) * (count + 1)));
  scan_tiles<Op><<<count, MyTile<Op>::BLOCK_SIZE>>>(in, out, scratch, (Slot*)scratch + 1, n);
}
