// All steps in one launch: tiles of 2048, with a halo as wide as `steps`, and swapped pointers.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 512;
constexpr int TILE = 2048;
constexpr int MAX_STEPS = 40;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned bufA[TILE + 2 * MAX_STEPS];
  __shared__ unsigned bufB[TILE + 2 * MAX_STEPS];
  unsigned* cur = bufA;
  unsigned* nxt = bufB;
  const int width = TILE + 2 * steps;
  const int origin = static_cast<int>(blockIdx.x) * TILE - steps;

  for (int j = threadIdx.x; j < width; j += blockDim.x) {
    const int g = origin + j;
    cur[j] = 0 <= g && g < n ? in[g] : 0u;
  }
  __syncthreads();

  for (int s = 1; s <= steps; ++s) {
    for (int j = s + threadIdx.x; j < width - s; j += blockDim.x) {
      const int g = origin + j;
      nxt[j] = 0 <= g && g < n ? next_value(cur[j - 1], cur[j], cur[j + 1]) : 0u;
    }
    __syncthreads();
    unsigned* old = cur;
    cur = nxt;
    nxt = old;
  }

  for (int j = threadIdx.x; j < TILE; j += blockDim.x) {
    const int g = blockIdx.x * TILE + j;
    if (g < n) out[g] = cur[j + steps];
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  advance<<<(n + TILE - 1) / TILE, BLOCK_SIZE>>>(in, out, n, steps);
}
