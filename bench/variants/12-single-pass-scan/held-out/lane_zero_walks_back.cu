// Decoupled look-back by lane 0 alone, one slot at a time, polling through a volatile pointer.
#include "lab.hpp"

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  int before = Op::identity;
  if (threadIdx.x != 0) return before;
  for (int i = tile - 1; i >= 0; i--) {
    volatile int* flag = &slots[i].state;
    int state = *flag;
    while (state == NOTHING) state = *flag;
    __threadfence();
    if (state == RUNNING_TOTAL) return Op::combine(slots[i].running_total, before);
    before = Op::combine(slots[i].total, before);
  }
  return before;
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int s_ticket;
  __shared__ int s_before;
  if (threadIdx.x == 0) s_ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const int id = s_ticket;

  Tile<Op> tile;
  const int total = tile.scan(in, id, n);

  int before = Op::identity;
  if (id > 0) {
    if (threadIdx.x == 0) {
      slots[id].total = total;
      __threadfence();
      atomicExch(&slots[id].state, TOTAL);
    }
    if (threadIdx.x < WARP_SIZE) before = look_back<Op>(slots, id);
  }
  if (threadIdx.x == 0) {
    slots[id].running_total = Op::combine(before, total);
    __threadfence();
    atomicExch(&slots[id].state, RUNNING_TOTAL);
    s_before = before;
  }
  __syncthreads();
  tile.store(out, s_before, n);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  gpuMemsetAsync(scratch, 0, (tiles + 1) * sizeof(Slot));
  scan_tiles<Op><<<tiles, Tile<Op>::BLOCK_SIZE>>>(in, out, scratch, slots, n);
}
