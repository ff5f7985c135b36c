// Cooperative-group tiles of several warps. They are built from fences, atomics and shared memory,
// so the race checker needs no special case for them.
#pragma once

#include <warplab_sim/lane_groups.h>

namespace cooperative_groups::details {

constexpr unsigned kLargestBlock = 1024;

template <unsigned kSize>
class WideTile {
 public:
  static constexpr unsigned kWarps = kSize / WARPLAB_WARP_SIZE;

  WARPLAB_WARP_FUNCTION static constexpr unsigned size() { return kSize; }
  WARPLAB_WARP_FUNCTION static unsigned thread_rank() {
    return thread_block::thread_rank() % kSize;
  }

  template <typename Parent>
  static __device__ void prepare(const Parent& parent) {
    parent.sync();  // an earlier tile of this size may still be counting
    if (thread_rank() == 0) *arrivals() = 0;
    parent.sync();
  }

  static __device__ void sync() {
    __syncwarp();
    if (lane() == 0) {
      __threadfence_block();
      const unsigned last_arrival = (atomicAdd(arrivals(), 1u) / kWarps + 1) * kWarps;
      while (atomicAdd(arrivals(), 0u) < last_arrival) {
      }
      __threadfence_block();
    }
    __syncwarp();
  }

  // One thread of each warp, the one for which `contributes` is true, stores its value. Every
  // thread then gets the fold of the values of `count` warps, starting at warp `first`.
  template <typename T, typename Combine>
  static __device__ T fold_across_warps(T value, bool contributes, unsigned first, unsigned count,
                                        Combine combine) {
    __shared__ __align__(16) char room[kLargestBlock / WARPLAB_WARP_SIZE * sizeof(T)];
    T* warp_values = reinterpret_cast<T*>(room) + thread_block::thread_rank() / kSize * kWarps;
    if (contributes) warp_values[thread_rank() / WARPLAB_WARP_SIZE] = value;
    sync();
    T result = warp_values[first];
    for (unsigned warp = 1; warp < count; ++warp)
      result = combine(result, warp_values[first + warp]);
    sync();
    return result;
  }

  template <typename T>
  static __device__ T shfl(T value, unsigned rank) {
    return fold_across_warps(value, thread_rank() == rank % kSize, rank % kSize / WARPLAB_WARP_SIZE,
                             1, [](T a, T) { return a; });
  }
  static __device__ int any(int vote) {
    return fold_across_warps(__any_sync(aligned_lanes(WARPLAB_WARP_SIZE), vote), lane() == 0, 0,
                             kWarps, [](int a, int b) { return a | b; });
  }
  static __device__ int all(int vote) { return !any(!vote); }

 private:
  static __device__ unsigned* arrivals() {
    __shared__ unsigned tile_arrivals[kLargestBlock / kSize];
    return &tile_arrivals[thread_block::thread_rank() / kSize];
  }
};

}  // namespace cooperative_groups::details
