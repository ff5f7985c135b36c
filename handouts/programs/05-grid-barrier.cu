// Why does a barrier work inside a block, and deadlock across blocks? This one is home-made: each
// thread adds 1 to a counter, and waits until all have done so.
//
//   one-block   the threads are those of one block, of the largest size
//   fits        each thread is a block, and the card has room for all the blocks at once
//   one-more    there is one block more than that
//   launches    the same blocks, with the end of a launch in place of the waiting
//
// WARNING: run this on the simulator only. `one-more` hangs a real card, and `fits` may.
#include "00-lesson.hpp"

enum Variant { ONE_BLOCK, FITS, ONE_MORE, LAUNCHES };

__device__ int arrived = 0;
__device__ int passed = 0;

__global__ void arrive_and_wait(int everyone) {
  atomicAdd(&arrived, 1);
  while (atomicAdd(&arrived, 0) < everyone) {
  }
  atomicAdd(&passed, 1);
}

__global__ void arrive() { atomicAdd(&arrived, 1); }

__global__ void go_on(int everyone) {
  if (arrived == everyone) {
    atomicAdd(&passed, 1);
  }
}

__global__ void report() { printf("%d arrived, and %d passed\n", arrived, passed); }

int main(int argc, char** argv) {
  const Variant variant =
      choose<Variant>(argc, argv, {"one-block", "fits", "one-more", "launches"});

  gpuDeviceProp card;
  GPU_CHECK(gpuGetDeviceProperties(&card, 0));
  const int room = card.multiProcessorCount * card.maxBlocksPerMultiProcessor;

  if (variant == ONE_BLOCK) {
    arrive_and_wait<<<1, card.maxThreadsPerBlock>>>(card.maxThreadsPerBlock);
  } else {
    const int blocks = variant == FITS ? room : room + 1;
    printf("%d blocks, and room for %d\n", blocks, room);
    if (variant == LAUNCHES) {
      arrive<<<blocks, 1>>>();
      go_on<<<blocks, 1>>>(blocks);
    } else {
      arrive_and_wait<<<blocks, 1>>>(blocks);
    }
  }
  report<<<1, 1>>>();
  GPU_CHECK(gpuDeviceSynchronize());
}
