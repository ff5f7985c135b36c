// Passing values through shared memory: each thread gets the value of the thread at the other end
// of its block.
#include "00-lesson.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void mirror(int* got) {
  const int mine = threadIdx.x;

  __shared__ int slots[BLOCK_SIZE];
  slots[threadIdx.x] = mine;
  __syncthreads();
  const int theirs = slots[BLOCK_SIZE - 1 - threadIdx.x];

  got[threadIdx.x] = theirs;
}

int main() {
  int* got = nullptr;
  GPU_CHECK(gpuMalloc(&got, BLOCK_SIZE * sizeof(int)));
  mirror<<<1, BLOCK_SIZE>>>(got);
  show("threads got", got);
  GPU_CHECK(gpuFree(got));
}
