// What does each of __syncwarp's two jobs prevent? Each lane writes its number to a slot, and reads
// the next lane's. Lane 0 should get 1, lane 1 should get 2, ... Between the two there is:
//
//   both        __syncwarp(), which waits and fences
//   fence       a fence, which keeps a lane's own accesses in order but waits for nobody
//   wait        a vote, which waits for every lane but keeps no access in order
//   reordered   the same vote, with the read moved above it, as a compiler may move it
#include "00-lesson.hpp"

enum Variant { BOTH, FENCE, WAIT, REORDERED };

__global__ void pass(Variant variant, int* got) {
  __shared__ int slots[WARP_SIZE];
  const int lane = threadIdx.x;
  const int next = (lane + 1) % WARP_SIZE;
  slots[lane] = -1;  // what a lane gets if it reads too early
  __syncwarp();

  switch (variant) {
    case BOTH:
      slots[lane] = lane;
      __syncwarp();
      got[lane] = slots[next];
      break;
    case FENCE:
      slots[lane] = lane;
      __threadfence_block();
      got[lane] = slots[next];
      break;
    case WAIT:
      slots[lane] = lane;
      __all_sync(FULL_MASK, true);
      got[lane] = slots[next];
      break;
    case REORDERED:
      // To one lane on its own this is the same as WAIT, since `next` is never `lane`.
      got[lane] = slots[next];
      slots[lane] = lane;
      __all_sync(FULL_MASK, true);
      break;
  }
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"both", "fence", "wait", "reordered"});
  int* got = nullptr;
  GPU_CHECK(gpuMalloc(&got, WARP_SIZE * sizeof(int)));
  pass<<<1, WARP_SIZE>>>(variant, got);
  show("lanes got", got);
  GPU_CHECK(gpuFree(got));
}
