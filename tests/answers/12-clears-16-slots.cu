// expect: wrong
// n > 16 tiles (262144): the memset is a fixed 512 bytes, so a block may read the rubbish in a
// later slot before its owner writes it.
#include "lab.hpp"
__device__ void publish(Slot* slot, int state, int value) {
  if (state == TOTAL)
    slot->total = value;
  else
    slot->running_total = value;
  __threadfence();
  atomicExch(&slot->state, state);
}
__device__ int wait_for(Slot* slot, int& value) {
  int state;
  while ((state = *(volatile int*)&slot->state) == NOTHING) {
  }
  __threadfence();
  value = state == TOTAL ? slot->total : slot->running_total;
  return state;
}
template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  const int lane = threadIdx.x % WARP_SIZE;
  int sum = Op::identity;
  for (int end = tile;; end -= WARP_SIZE) {
    int t = end - WARP_SIZE + lane, value = Op::identity, state = TOTAL;
    if (t >= 0) state = wait_for(slots + t, value);
    LaneMask done = __ballot_sync(FULL_MASK, state == RUNNING_TOTAL);
    if ((done >> lane) > 1) value = Op::identity;
    int window = __shfl_sync(FULL_MASK, scan_lanes<Op>(value), WARP_SIZE - 1);
    sum = Op::combine(window, sum);
    if (done) return sum;
  }
}
template <typename Op>
using MyTile = Tile<Op>;
template <typename Op>
__global__ void __launch_bounds__(MyTile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int ticket, before;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const int t = ticket;
  MyTile<Op> tile;
  const int total = tile.scan(in, t, n);
  if (threadIdx.x < WARP_SIZE) {
    int sum = Op::identity;
    if (t > 0) {
      if (threadIdx.x == 0) publish(slots + t, TOTAL, total);
      sum = look_back<Op>(slots, t);
    }
    if (threadIdx.x == 0) {
      publish(slots + t, RUNNING_TOTAL, Op::combine(sum, total));
      before = sum;
    }
  }
  __syncthreads();
  tile.store(out, before, n);
}
template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + MyTile<Op>::SIZE - 1) / MyTile<Op>::SIZE;
  GPU_CHECK(gpuMemsetAsync(scratch, 0, 16 * sizeof(Slot)));
  scan_tiles<Op><<<tiles, MyTile<Op>::BLOCK_SIZE>>>(in, out, scratch,
                                                    reinterpret_cast<Slot*>(scratch) + 1, n);
}
