// Thread 0 goes back slot by slot, polling with atomicAdd of 0; all of scratch is cleared first.
#include "lab.hpp"

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  int prefix = Op::identity;
  if (threadIdx.x % WARP_SIZE == 0) {
    int current = tile - 1;
    bool finished = false;
    while (!finished) {
      int state = atomicAdd(&slots[current].state, 0);
      if (state == TOTAL) {
        __threadfence();
        prefix = Op::combine(slots[current].total, prefix);
        current--;
      } else if (state == RUNNING_TOTAL) {
        __threadfence();
        prefix = Op::combine(slots[current].running_total, prefix);
        finished = true;
      }
    }
  }
  return prefix;
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int tileId;
  __shared__ int tilePrefix;
  if (threadIdx.x == 0) {
    tileId = atomicAdd(tickets, 1);
    tilePrefix = Op::identity;
  }
  __syncthreads();

  Tile<Op> tile;
  int total = tile.scan(in, tileId, n);

  if (threadIdx.x == 0 && tileId > 0) {
    slots[tileId].total = total;
    __threadfence();
    atomicExch(&slots[tileId].state, (int)TOTAL);
  }
  __syncthreads();

  if (threadIdx.x < WARP_SIZE && tileId > 0) {
    int found = look_back<Op>(slots, tileId);
    if (threadIdx.x == 0) tilePrefix = found;
  }
  __syncthreads();

  if (threadIdx.x == 0) {
    slots[tileId].running_total = Op::combine(tilePrefix, total);
    __threadfence();
    atomicExch(&slots[tileId].state, (int)RUNNING_TOTAL);
  }
  tile.store(out, tilePrefix, n);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  int numTiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;
  gpuMemsetAsync(scratch, 0, (n / 16 + 65536) * sizeof(int));
  scan_tiles<Op><<<numTiles, Tile<Op>::BLOCK_SIZE>>>(in, out, scratch, (Slot*)(scratch + 8), n);
}
