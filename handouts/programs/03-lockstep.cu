// Do the lanes of a warp need synchronising? Each lane writes its number to a slot, and reads the
// next lane's. Lane 0 should get 1, lane 1 should get 2, ... No kernel here has a branch.
//
//   plain      relies on lockstep
//   volatile   relies on lockstep and `volatile`, as older courses do
//   syncwarp   relies on neither
#include "00-lesson.hpp"

enum Variant { PLAIN, VOLATILE, SYNCWARP };

// Slot is `int` or `volatile int`.
template <typename Slot>
__global__ void pass_in_lockstep(int* got) {
  __shared__ Slot slots[WARP_SIZE];
  const int lane = threadIdx.x;
  slots[lane] = -1;  // what a lane gets if it reads too early
  __syncwarp();

  slots[lane] = lane;
  got[lane] = slots[(lane + 1) % WARP_SIZE];
}

__global__ void pass_safely(int* got) {
  __shared__ int slots[WARP_SIZE];
  const int lane = threadIdx.x;

  slots[lane] = lane;
  __syncwarp();
  got[lane] = slots[(lane + 1) % WARP_SIZE];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"plain", "volatile", "syncwarp"});
  int* got = nullptr;
  GPU_CHECK(gpuMalloc(&got, WARP_SIZE * sizeof(int)));
  if (variant == PLAIN) {
    pass_in_lockstep<int><<<1, WARP_SIZE>>>(got);
  } else if (variant == VOLATILE) {
    pass_in_lockstep<volatile int><<<1, WARP_SIZE>>>(got);
  } else {
    pass_safely<<<1, WARP_SIZE>>>(got);
  }
  show("lanes got", got);
  GPU_CHECK(gpuFree(got));
}
