// What does an atomic wait for? Both kernels make one atomic for each of 4096 threads. In the
// first, the lanes of a warp all name different bins. In the second, they name only four.
#include "00-lesson.hpp"

constexpr int BINS = 256;

__global__ void spread(int* counts) { atomicAdd(&counts[threadIdx.x], 1); }

__global__ void skewed(int* counts) { atomicAdd(&counts[threadIdx.x % 4], 1); }

int main() {
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, BINS * sizeof(int)));
  GPU_CHECK(gpuMemset(result, 0, BINS * sizeof(int)));
  spread<<<16, BINS>>>(result);
  skewed<<<16, BINS>>>(result);
  GPU_CHECK(gpuFree(result));
}
