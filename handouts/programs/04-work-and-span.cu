// Why is an N log N scan the right one inside a warp? This follows three scans step by step, and
// counts. In place of a value, each lane holds the set of lanes whose values it has gathered.
#include <warplab/gpu.hpp>

struct Scan {
  int lane = threadIdx.x;
  LaneMask gathered = LaneMask{1} << lane;
  int work = 0;
  int span = 0;

  // One step of the warp: each lane that `works` takes in what the lane `distance` before it has.
  __device__ void step(bool works, int distance) {
    const LaneMask theirs = __shfl_up_sync(FULL_MASK, gathered, distance);
    if (works) {
      gathered |= theirs;
    }
    work += count_lanes(__ballot_sync(FULL_MASK, works));
    span += 1;
  }

  __device__ void report(const char* name) const {
    const LaneMask up_to_here = FULL_MASK >> (WARP_SIZE - 1 - lane);
    const int finished = count_lanes(__ballot_sync(FULL_MASK, gathered == up_to_here));
    if (lane == 0) {
      printf("%-14s finishes %d lanes with work %3d, span %2d; lanes busy: %2d%%\n", name, finished,
             work, span, 100 * work / (span * WARP_SIZE));
    }
  }
};

__global__ void serial() {
  Scan scan;
  for (int next = 1; next < WARP_SIZE; ++next) {
    scan.step(scan.lane == next, 1);
  }
  scan.report("serial");
}

__global__ void brent_kung() {
  Scan scan;
  const int place = scan.lane + 1;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    scan.step(place % (2 * distance) == 0, distance);
  }
  for (int distance = WARP_SIZE / 4; distance > 0; distance /= 2) {
    scan.step(place > distance && place % (2 * distance) == distance, distance);
  }
  scan.report("Brent-Kung");
}

__global__ void hillis_steele() {
  Scan scan;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    scan.step(scan.lane >= distance, distance);
  }
  scan.report("Hillis-Steele");
}

int main() {
  serial<<<1, WARP_SIZE>>>();
  brent_kung<<<1, WARP_SIZE>>>();
  hillis_steele<<<1, WARP_SIZE>>>();
  GPU_CHECK(gpuDeviceSynchronize());
}
