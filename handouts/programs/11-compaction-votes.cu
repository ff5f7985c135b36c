// How does a lane find its place from a vote? One warp packs the numbers of the lanes that are
// multiples of 7, with no atomic and no shared memory.
//
//   lane-mask   the votes are kept in a LaneMask
//   unsigned    they are kept in 32 bits
#include "00-lesson.hpp"

enum Variant { LANE_MASK, UNSIGNED };

template <typename Votes>
__global__ void pack(int* result) {
  const int lane = threadIdx.x;
  const bool keeps = lane % 7 == 0;
  const Votes votes = __ballot_sync(FULL_MASK, keeps);
  const LaneMask earlier_lanes = (LaneMask{1} << lane) - 1;
  if (keeps) {
    result[count_lanes(votes & earlier_lanes)] = lane;
  }
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"lane-mask", "unsigned"});
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, WARP_SIZE * sizeof(int)));
  GPU_CHECK(gpuMemset(result, 0, WARP_SIZE * sizeof(int)));
  if (variant == LANE_MASK) {
    pack<LaneMask><<<1, WARP_SIZE>>>(result);
  } else {
    pack<unsigned><<<1, WARP_SIZE>>>(result);
  }
  show("packed", result);
  GPU_CHECK(gpuFree(result));
}
