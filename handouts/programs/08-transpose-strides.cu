// What does a stride cost? In each kernel, 32 threads store one int each to shared memory, and one
// to global memory. Only the distance between the lanes' addresses differs.
#include "00-lesson.hpp"

template <int STRIDE>
__global__ void stride(int* result) {
  __shared__ volatile int slots[32 * STRIDE];
  slots[threadIdx.x * STRIDE] = 1;
  result[threadIdx.x * STRIDE] = 1;
}

int main() {
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, 32 * 33 * sizeof(int)));
  stride<1><<<1, 32>>>(result);
  stride<32><<<1, 32>>>(result);
  stride<33><<<1, 32>>>(result);
  GPU_CHECK(gpuFree(result));
}
