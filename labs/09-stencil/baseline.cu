// The baseline to beat: one launch for each step. It is right, but the whole row goes through
// global memory in every step.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void one_step(const unsigned* in, unsigned* out, int n) {
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (i < n) {
    out[i] = next_value(i > 0 ? in[i - 1] : 0, in[i], i + 1 < n ? in[i + 1] : 0);
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  // The launches write to the two buffers in turn, and the last one writes to `out`.
  const unsigned* from = in;
  for (int left = steps; left > 0; --left) {
    unsigned* to = left % 2 == 1 ? out : scratch;
    one_step<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(from, to, n);
    from = to;
  }
}
