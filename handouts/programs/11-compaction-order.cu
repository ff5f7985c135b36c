// In which order do blocks get their room? Each of four blocks reserves two places, and fills them
// with its own number.
#include "00-lesson.hpp"

__global__ void reserve_two(int* count, int* out) {
  __shared__ int start;
  if (threadIdx.x == 0) {
    start = atomicAdd(count, 2);
  }
  __syncthreads();
  out[start + threadIdx.x] = blockIdx.x;
}

int main() {
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, 9 * sizeof(int)));
  GPU_CHECK(gpuMemset(result, 0, 9 * sizeof(int)));
  reserve_two<<<4, 2>>>(result + 8, result);
  show("blocks", result);
  GPU_CHECK(gpuFree(result));
}
