// Why does a private histogram need two barriers? One block of 64 threads counts the last digits of
// their squares. Only eight of the ten bins are shown.
//
//   both           a barrier after the clearing, and one after the counting
//   only-first     none after the counting
//   only-second    none after the clearing
#include "00-lesson.hpp"

enum Variant { BOTH, ONLY_FIRST, ONLY_SECOND };

constexpr int DIGITS = 10;

__global__ void count_digits(Variant variant, int* result) {
  __shared__ int bins[DIGITS];
  const int t = threadIdx.x;
  if (t < DIGITS) {
    bins[t] = 0;
  }
  if (variant != ONLY_SECOND) {
    __syncthreads();
  }
  atomicAdd(&bins[t * t % DIGITS], 1);
  if (variant != ONLY_FIRST) {
    __syncthreads();
  }
  if (t < DIGITS) {
    result[t] = bins[t];
  }
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"both", "only-first", "only-second"});
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, DIGITS * sizeof(int)));
  count_digits<<<1, 64>>>(variant, result);
  show("bins", result);
  GPU_CHECK(gpuFree(result));
}
