// No fences, with other tiles.
// also: THREADS=256 ROWS=4 RESIDENT=6
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int ROWS = 8;
constexpr int RESIDENT = 4;

template <typename Op>
using Shape = Tile<Op, THREADS, ROWS>;

__device__ void publish(Slot& slot, State state, int value) {
  (state == TOTAL ? slot.total : slot.running_total) = value;
#ifdef WARPLAB_HIP
  __atomic_store_n(&slot.state, state, __ATOMIC_RELEASE);
#else
  asm volatile("st.release.gpu.s32 [%0], %1;" ::"l"(&slot.state), "r"(int{state}) : "memory");
#endif
}

__device__ int wait_for(Slot& slot) {
  int state;
  do {
#ifdef WARPLAB_HIP
    state = __atomic_load_n(&slot.state, __ATOMIC_ACQUIRE);
#else
    asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(state) : "l"(&slot.state) : "memory");
#endif
  } while (state == NOTHING);
  return state;
}

// Each round looks at a window of one slot a lane, with the nearest slot in the last lane.
template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  const int lane = threadIdx.x % WARP_SIZE;
  int total = Op::identity;
  for (int window = tile - WARP_SIZE;; window -= WARP_SIZE) {
    int state = TOTAL;
    int value = Op::identity;
    if (window + lane >= 0) {
      Slot& slot = slots[window + lane];
      state = wait_for(slot);
      value = state == TOTAL ? slot.total : slot.running_total;
    }

    // A running total in a later lane already includes this lane's tile.
    const LaneMask running = __ballot_sync(FULL_MASK, state == RUNNING_TOTAL);
    const bool is_included = (running >> lane) > 1;
    const int scanned = scan_lanes<Op>(is_included ? Op::identity : value);
    total = Op::combine(__shfl_sync(FULL_MASK, scanned, WARP_SIZE - 1), total);
    if (running != 0) return total;
  }
}

template <typename Op>
__global__ void __launch_bounds__(Shape<Op>::BLOCK_SIZE, RESIDENT)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  __shared__ int ticket;
  __shared__ int earlier_tiles;

  // With tickets, every earlier tile belongs to a block that has started.
  if (threadIdx.x == 0) {
    ticket = atomicAdd(tickets, 1);
  }
  __syncthreads();

  Shape<Op> tile;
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
  const int tiles = (n + Shape<Op>::SIZE - 1) / Shape<Op>::SIZE;

  // The counter of tickets takes the room of one slot, and the tiles' slots follow it.
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  GPU_CHECK(gpuMemsetAsync(scratch, 0, (1 + tiles) * sizeof(Slot)));
  scan_tiles<Op><<<tiles, Shape<Op>::BLOCK_SIZE>>>(in, out, scratch, slots, n);
}
