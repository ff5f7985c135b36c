// expect: wrong
// Add, n = 40000, zeros but for in[0] = 4 and in[16384] = -5: a running total of -1 looks like
// none, so the search goes on and counts earlier tiles twice.
#include "lab.hpp"

// A release: whoever sees the state, and then fences, sees the value too.
__device__ void publish(Slot& slot, State state, int value) {
  (state == TOTAL ? slot.total : slot.running_total) = value;
  __threadfence();
  atomicExch(&slot.state, state);
}

// An acquire: waits until the slot's tile has published something, and returns the state.
__device__ int wait_for(Slot& slot) {
  int state;
  do {
    state = *static_cast<volatile int*>(&slot.state);
  } while (state == NOTHING);
  __threadfence();
  return state;
}

constexpr int NOT_FOUND = -1;

// Each round looks at a window of one slot a lane, with the nearest slot in the last lane.
template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  const int lane = threadIdx.x % WARP_SIZE;
  int total = Op::identity;
  for (int window = tile - WARP_SIZE; window > -WARP_SIZE; window -= WARP_SIZE) {
    int value = Op::identity;
    int running_total = NOT_FOUND;
    if (window + lane >= 0) {
      Slot& slot = slots[window + lane];
      if (wait_for(slot) == TOTAL) {
        value = slot.total;
      } else {
        value = running_total = slot.running_total;
      }
    }

    // A running total in a later lane already includes this lane's tile.
    const LaneMask running = __ballot_sync(FULL_MASK, running_total != NOT_FOUND);
    const bool is_included = (running >> lane) > 1;
    const int scanned = scan_lanes<Op>(is_included ? Op::identity : value);
    total = Op::combine(__shfl_sync(FULL_MASK, scanned, WARP_SIZE - 1), total);
    if (running != 0) break;
  }
  return total;
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int ticket;
  __shared__ int earlier_tiles;

  // With tickets, every earlier tile belongs to a block that has started.
  if (threadIdx.x == 0) {
    ticket = atomicAdd(tickets, 1);
  }
  __syncthreads();

  Tile<Op> tile;
  const int total = tile.scan(in, ticket, n);

  if (threadIdx.x < WARP_SIZE) {
    int before = Op::identity;
    if (ticket > 0) {
      if (threadIdx.x == 0) publish(slots[ticket], TOTAL, total);
      before = look_back<Op>(slots, ticket);
    }
    if (threadIdx.x == 0) {
      publish(slots[ticket], RUNNING_TOTAL, Op::combine(before, total));
      earlier_tiles = before;
    }
  }
  __syncthreads();

  tile.store(out, earlier_tiles, n);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + Tile<Op>::SIZE - 1) / Tile<Op>::SIZE;

  // The counter of tickets takes the room of one slot, and the tiles' slots follow it.
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  GPU_CHECK(gpuMemsetAsync(scratch, 0, (1 + tiles) * sizeof(Slot)));
  scan_tiles<Op><<<tiles, Tile<Op>::BLOCK_SIZE>>>(in, out, scratch, slots, n);
}
