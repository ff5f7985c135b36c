// What does a barrier do inside a block? Each thread writes its number to a slot, and reads the
// slot at the other end, which belongs to another warp. Thread 0 should get 127, thread 1 126, ...
//
//   barrier     a barrier lies between the write and the read
//   none        nothing does
//   in-branch   only half of the threads come to the barrier; this could hang a real card
#include "00-lesson.hpp"

enum Variant { BARRIER, NONE, IN_BRANCH };

constexpr int THREADS = 128;

__global__ void mirror(Variant variant, int* got) {
  __shared__ int slots[THREADS];
  const int t = threadIdx.x;
  slots[t] = -1;  // what a thread gets if it reads too early
  __syncthreads();

  slots[t] = t;
  if (variant == BARRIER) {
    __syncthreads();  // right: the condition is the same for the whole block
  }
  if (variant == IN_BRANCH && t < THREADS / 2) {
    __syncthreads();  // wrong: the other threads pass it by
  }
  got[t] = slots[THREADS - 1 - t];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"barrier", "none", "in-branch"});
  int* got = nullptr;
  GPU_CHECK(gpuMalloc(&got, THREADS * sizeof(int)));
  mirror<<<1, THREADS>>>(variant, got);
  show("threads got", got);
  GPU_CHECK(gpuFree(got));
}
