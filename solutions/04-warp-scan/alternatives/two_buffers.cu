// Hillis-Steele with two buffers. A step never writes the buffer that the step before it read, so
// one __syncwarp a step is enough.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  __shared__ int spares[BLOCK_SIZE];
  const int lane = threadIdx.x % WARP_SIZE;
  int* spare = spares + (threadIdx.x - lane);

  // Count the steps down, so that the last one uses the spare buffer and leaves scratch free.
  constexpr int steps = WARP_SIZE == 64 ? 6 : 5;
#pragma unroll
  for (int left = steps; left > 0; --left) {
    const int distance = WARP_SIZE >> left;
    int* buffer = left % 2 == 1 ? spare : scratch;
    buffer[lane] = value;
    __syncwarp();
    if (lane >= distance) {
      value = Op::combine(buffer[lane - distance], value);
    }
  }

  scratch[lane] = value;
  __syncwarp();
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
