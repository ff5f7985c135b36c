// Why synchronise both after the read and after the write? Like a scan, this kernel reads a
// neighbour's slot and overwrites its own, round after round. It only moves the values along: after
// two rounds, each should be two slots further on, and the last two should have come round.
//
//   both          a __syncwarp() after the read, and one after the write
//   after-write   only after the write
//   after-read    only after the read
#include "00-lesson.hpp"

enum Variant { BOTH, AFTER_WRITE, AFTER_READ };

__global__ void rotate_twice(Variant variant, int* result) {
  __shared__ int slots[WARP_SIZE];
  const int lane = threadIdx.x;
  const int before = (lane + WARP_SIZE - 1) % WARP_SIZE;
  slots[lane] = lane;
  __syncwarp();

  for (int round = 0; round < 2; ++round) {
    const int value = slots[before];
    if (variant != AFTER_WRITE) {
      __syncwarp();
    }
    slots[lane] = value;
    if (variant != AFTER_READ) {
      __syncwarp();
    }
  }
  result[lane] = slots[lane];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"both", "after-write", "after-read"});
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, WARP_SIZE * sizeof(int)));
  rotate_twice<<<1, WARP_SIZE>>>(variant, result);
  show("slots", result);
  GPU_CHECK(gpuFree(result));
}
