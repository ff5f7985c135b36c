// Why can a stencil not be updated in place? In each of three steps, every cell becomes the sum of
// itself and its two neighbours. The row starts as a single 1.
//
//   two-buffers   each step reads one row and writes the other
//   in-place      each step reads and writes the same row
#include "00-lesson.hpp"

enum Variant { TWO_BUFFERS, IN_PLACE };

constexpr int CELLS = 8;
constexpr int STEPS = 3;

__global__ void spread(Variant variant, int* result) {
  __shared__ int rows[2][CELLS];
  const int i = threadIdx.x;
  int now = 0;
  rows[now][i] = i == 3 ? 1 : 0;
  __syncthreads();

  for (int step = 0; step < STEPS; ++step) {
    const int next = variant == IN_PLACE ? now : 1 - now;
    const int* old = rows[now];
    rows[next][i] = (i > 0 ? old[i - 1] : 0) + old[i] + (i + 1 < CELLS ? old[i + 1] : 0);
    now = next;
    __syncthreads();
  }
  result[i] = rows[now][i];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"two-buffers", "in-place"});
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, CELLS * sizeof(int)));
  spread<<<1, CELLS>>>(variant, result);
  show("cells", result);
  GPU_CHECK(gpuFree(result));
}
