// The device scan in a single pass, at nearly the speed of a copy.
//
// The method is Merrill and Garland's decoupled look-back. A block scans one tile in registers and
// publishes the tile's total at once. It then looks back over the tiles before its own, combining
// their totals until it meets one that already knows its running total, and publishes its own
// running total in turn. Each element is read once and written once.
//
// A block moves no data while it looks back, so it first asks the L2 cache to fetch a later tile.
// That keeps memory busy through the wait.
#include "lab.hpp"

namespace {

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / WARP_SIZE;
constexpr int kVectorsPerThread = 8;
constexpr int kTileSize = kThreads * kVectorsPerThread * 4;

// Holds the compiler to 80 registers a thread. With one block more, Compose would spill.
constexpr int kBlocksPerMultiprocessor = 3;

// ---- What blocks tell each other ----

enum class State : unsigned {
  kPending,       // no value yet; zero, so that a memset resets a tile
  kTileTotal,     // the value combines this tile alone
  kRunningTotal,  // the value combines this tile and all before it
};

struct Status {
  State state;
  int value;
};

// A Status in one word. One atomic access carries both halves, so no reader can see a new state
// with an old value, and no fence is needed. Each slot has a 32-byte memory sector to itself, so
// that polling one tile does not hold up the stores to its neighbours.
struct alignas(32) Slot {
  unsigned long long word;
};

__device__ void publish(Slot* slot, Status status) {
  const unsigned long long word =
      static_cast<unsigned long long>(status.state) << 32 | static_cast<unsigned>(status.value);
#ifdef WARPLAB_HIP
  __atomic_store_n(&slot->word, word, __ATOMIC_RELAXED);
#else
  asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(&slot->word), "l"(word) : "memory");
#endif
}

// Waits until the slot's tile has published something, and returns that.
__device__ Status wait_for(const Slot* slot) {
  unsigned long long word;
  do {
#ifdef WARPLAB_HIP
    word = __atomic_load_n(&slot->word, __ATOMIC_RELAXED);
#else
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(&slot->word) : "memory");
#endif
  } while (static_cast<State>(word >> 32) == State::kPending);
  return {static_cast<State>(word >> 32), static_cast<int>(word)};
}

// ---- Moving a tile ----

// A thread's share of a tile. Each warp owns a run of the tile, as rows of one vector a lane, so
// that every access of the warp is to consecutive addresses.
using Vectors = int4[kVectorsPerThread];

// Returns where in the tile this thread's vector of `row` starts.
__device__ int position_in_tile(int row) {
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;
  return 4 * ((warp * kVectorsPerThread + row) * WARP_SIZE + lane);
}

// Loads the tile at `in`, where `remaining` elements are left. Past those, it gives `padding`.
__device__ void load_tile(const int* in, int remaining, int padding, Vectors& vectors) {
  if (remaining >= kTileSize) {
    for (int row = 0; row < kVectorsPerThread; ++row) {
      vectors[row] = *reinterpret_cast<const int4*>(in + position_in_tile(row));
    }
    return;
  }
  for (int row = 0; row < kVectorsPerThread; ++row) {
    const int i = position_in_tile(row);
    vectors[row].x = i + 0 < remaining ? in[i + 0] : padding;
    vectors[row].y = i + 1 < remaining ? in[i + 1] : padding;
    vectors[row].z = i + 2 < remaining ? in[i + 2] : padding;
    vectors[row].w = i + 3 < remaining ? in[i + 3] : padding;
  }
}

// Stores the tile at `out`, but no more than `remaining` elements of it.
__device__ void store_tile(int* out, int remaining, const Vectors& vectors) {
  if (remaining >= kTileSize) {
    for (int row = 0; row < kVectorsPerThread; ++row) {
      *reinterpret_cast<int4*>(out + position_in_tile(row)) = vectors[row];
    }
    return;
  }
  for (int row = 0; row < kVectorsPerThread; ++row) {
    const int i = position_in_tile(row);
    if (i + 0 < remaining) out[i + 0] = vectors[row].x;
    if (i + 1 < remaining) out[i + 1] = vectors[row].y;
    if (i + 2 < remaining) out[i + 2] = vectors[row].z;
    if (i + 3 < remaining) out[i + 3] = vectors[row].w;
  }
}

// Asks the L2 cache for a whole tile, without waiting for it. Only a hint, and one that HIP lacks.
__device__ void prefetch_tile(const int* in, int tile, int n) {
#ifndef WARPLAB_HIP
  constexpr int kLineSize = 128 / sizeof(int);
  static_assert(kTileSize == kThreads * kLineSize, "each thread asks for one cache line");
  if (tile < n / kTileSize) {
    asm volatile("prefetch.L2 [%0];" ::"l"(in + tile * kTileSize + threadIdx.x * kLineSize));
  }
#endif
}

// ---- Scanning: a warp, a warp's rows, the tiles before this one, the device ----

// Returns the inclusive scan of `value` over the warp. Every lane must call it.
template <typename Op>
__device__ int warp_scan(int value) {
  const int lane = threadIdx.x % WARP_SIZE;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (lane >= distance) value = Op::combine(earlier, value);
  }
  return value;
}

// Turns an inclusive scan into the exclusive one. Every lane must call it.
__device__ int from_previous_lane(int value, int for_first_lane) {
  const int previous = __shfl_up_sync(FULL_MASK, value, 1);
  return threadIdx.x % WARP_SIZE == 0 ? for_first_lane : previous;
}

// Every lane must call it.
__device__ int from_last_lane(int value) { return __shfl_sync(FULL_MASK, value, WARP_SIZE - 1); }

template <typename Op>
__device__ int4 prepend(int prefix, int4 vector) {
  return make_int4(Op::combine(prefix, vector.x), Op::combine(prefix, vector.y),
                   Op::combine(prefix, vector.z), Op::combine(prefix, vector.w));
}

// Scans each vector in place, and sets its prefix to the total of the warp's vectors before it.
// Returns the total of the warp's rows to every lane. Every lane must call it.
template <typename Op>
__device__ int scan_rows(Vectors& vectors, int (&prefixes)[kVectorsPerThread]) {
  int total = Op::identity;
#pragma unroll
  for (int row = 0; row < kVectorsPerThread; ++row) {
    int4& vector = vectors[row];
    vector.y = Op::combine(vector.x, vector.y);
    vector.z = Op::combine(vector.y, vector.z);
    vector.w = Op::combine(vector.z, vector.w);
    const int scanned = Op::combine(total, warp_scan<Op>(vector.w));
    prefixes[row] = from_previous_lane(scanned, total);
    total = from_last_lane(scanned);
  }
  return total;
}

// Returns, to every lane, the total of all tiles before `tile`. Every lane of a warp must call it.
// Each round reads a window of one tile a lane, with the nearest tile in the last lane.
template <typename Op>
__device__ int look_back(const Slot* slots, int tile) {
  const int lane = threadIdx.x % WARP_SIZE;
  int total = Op::identity;
  for (int window = tile - WARP_SIZE;; window -= WARP_SIZE) {
    Status status = {State::kRunningTotal, Op::identity};  // what lies before the first tile
    if (window + lane >= 0) status = wait_for(&slots[window + lane]);

    // A running total in a later lane already includes this lane's tile.
    const LaneMask running = __ballot_sync(FULL_MASK, status.state == State::kRunningTotal);
    const bool included = (running >> lane) > 1;
    const int window_total = from_last_lane(warp_scan<Op>(included ? Op::identity : status.value));
    total = Op::combine(window_total, total);
    if (running != 0) return total;
  }
}

// Takes the total of warp i in lane i, and returns there the total of all the input before that
// warp. Publishes the tile's status on the way. Every lane of one warp must call it.
template <typename Op>
__device__ int find_warp_prefix(Slot* slots, int tile, int warp_total) {
  const bool holds_tile_total = threadIdx.x % WARP_SIZE == WARP_SIZE - 1;
  const int scanned = warp_scan<Op>(warp_total);
  if (holds_tile_total) publish(&slots[tile], {State::kTileTotal, scanned});

  const int prefix = look_back<Op>(slots, tile);
  if (holds_tile_total) publish(&slots[tile], {State::kRunningTotal, Op::combine(prefix, scanned)});
  return Op::combine(prefix, from_previous_lane(scanned, Op::identity));
}

template <typename Op>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    scan_tiles(const int* __restrict__ in, int* __restrict__ out, int* next_tile, Slot* slots,
               int n, int prefetch_distance) {
  static_assert(kWarps <= WARP_SIZE, "one warp scans the totals of all warps");
  __shared__ int ticket;
  __shared__ int warp_totals[kWarps];
  __shared__ int warp_prefixes[kWarps];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;

  // Blocks may start in any order, so waiting for a lower blockIdx could deadlock. With tickets,
  // every earlier tile belongs to a block that has started.
  if (threadIdx.x == 0) ticket = atomicAdd(next_tile, 1);
  __syncthreads();
  const int tile = ticket;
  const int start = tile * kTileSize;

  // Each warp scans its own rows.
  Vectors vectors;
  int vector_prefixes[kVectorsPerThread];
  load_tile(in + start, n - start, Op::identity, vectors);
  prefetch_tile(in, tile + prefetch_distance, n);
  const int total = scan_rows<Op>(vectors, vector_prefixes);
  if (lane == 0) warp_totals[warp] = total;
  __syncthreads();

  // The first warp finds out what comes before each warp.
  if (warp == 0) {
    const int warp_total = lane < kWarps ? warp_totals[lane] : Op::identity;
    const int prefix = find_warp_prefix<Op>(slots, tile, warp_total);
    if (lane < kWarps) warp_prefixes[lane] = prefix;
  }
  __syncthreads();

  // Each vector takes on what comes before its warp, and what comes before it within the warp.
  const int warp_prefix = warp_prefixes[warp];
#pragma unroll
  for (int row = 0; row < kVectorsPerThread; ++row) {
    vectors[row] = prepend<Op>(Op::combine(warp_prefix, vector_prefixes[row]), vectors[row]);
  }
  store_tile(out + start, n - start, vectors);
}

// How many tiles ahead to prefetch. Much further, and a tile is evicted before its block comes.
// The cache grows with the card, so the distance does too: on an H100 it is 4 MB.
int choose_prefetch_distance() {
  int device = 0;
  int multiprocessors = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, device));
  return multiprocessors;
}

}  // namespace

// The buffers must be aligned to 32 bytes, as everything from gpuMalloc is.
template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n - 1) / kTileSize + 1;

  // Scratch holds the ticket counter, in the room of one slot, and then a slot for each tile.
  int* next_tile = scratch;
  Slot* slots = reinterpret_cast<Slot*>(scratch) + 1;
  GPU_CHECK(gpuMemsetAsync(scratch, 0, (1 + tiles) * sizeof(Slot)));
  scan_tiles<Op><<<tiles, kThreads>>>(in, out, next_tile, slots, n, choose_prefetch_distance());
}
