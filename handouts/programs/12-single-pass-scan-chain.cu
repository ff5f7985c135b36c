// How can a block safely wait for another? Each block waits for a count from the one before it,
// adds 1, and hands that on. There are more blocks than the GPU has room for.
//
//   tickets       a block's place in the chain is the ticket that it draws
//   block-index   its place is its blockIdx.x
//   no-release    with tickets, but with no fence between the count and its flag
#include "00-lesson.hpp"

enum Variant { TICKETS, BLOCK_INDEX, NO_RELEASE };

constexpr int BLOCKS = 5000;

__device__ int tickets;
__device__ int flags[BLOCKS];

__global__ void hand_on(Variant variant, int* counts) {
  const int place = variant == BLOCK_INDEX ? blockIdx.x : atomicAdd(&tickets, 1);
  int count = 0;
  if (place > 0) {
    while (*static_cast<volatile int*>(&flags[place - 1]) == 0) {
    }
    __threadfence();
    count = counts[place - 1];
  }
  counts[place] = count + 1;
  if (variant != NO_RELEASE) {
    __threadfence();
  }
  atomicExch(&flags[place], 1);
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"tickets", "block-index", "no-release"});
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, BLOCKS * sizeof(int)));
  hand_on<<<BLOCKS, 1>>>(variant, result);
  show("counts", result);
  GPU_CHECK(gpuFree(result));
}
