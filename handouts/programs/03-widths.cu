// What changes from 32 lanes to 64? A block counts its threads: each warp votes, and its first lane
// adds the votes to a total. Run it with --warp 32 and with --warp 64.
//
//   portable   assumes no width
//   unsigned   keeps the votes in 32 bits
//   mask       names the lanes with 0xffffffff
#include "00-lesson.hpp"

enum Variant { PORTABLE, UNSIGNED, MASK };

__device__ int warps = 0;
__device__ int threads = 0;

__global__ void count_threads(Variant variant) {
  const LaneMask mask = variant == MASK ? 0xffffffff : FULL_MASK;
  LaneMask votes = __ballot_sync(mask, true);  // a bit for each lane that says `true`
  if (variant == UNSIGNED) {
    votes = static_cast<unsigned>(votes);
  }
  if (threadIdx.x % WARP_SIZE == 0) {
    atomicAdd(&warps, 1);
    atomicAdd(&threads, count_lanes(votes));
  }
}

__global__ void report() { printf("%d warps counted %d threads\n", warps, threads); }

int main(int argc, char** argv) {
  count_threads<<<1, 256>>>(choose<Variant>(argc, argv, {"portable", "unsigned", "mask"}));
  report<<<1, 1>>>();
  GPU_CHECK(gpuDeviceSynchronize());
}
