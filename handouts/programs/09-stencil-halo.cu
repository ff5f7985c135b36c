// How wide must a halo be? An endless row of ones should become 3s, 9s and then 27s. This block
// holds only eight cells of it, and takes the cells beyond those to be 0.
#include "00-lesson.hpp"

constexpr int CELLS = 8;
constexpr int STEPS = 3;

__global__ void spread(int* result) {
  __shared__ int cells[CELLS];
  const int i = threadIdx.x;
  int value = 1;
  for (int step = 0; step < STEPS; ++step) {
    cells[i] = value;
    __syncthreads();
    value += (i > 0 ? cells[i - 1] : 0) + (i + 1 < CELLS ? cells[i + 1] : 0);
    __syncthreads();
    result[step * CELLS + i] = value;
  }
}

int main() {
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, STEPS * CELLS * sizeof(int)));
  spread<<<1, CELLS>>>(result);
  show("1 step", result);
  show("2 steps", result + CELLS);
  show("3 steps", result + 2 * CELLS);
  GPU_CHECK(gpuFree(result));
}
