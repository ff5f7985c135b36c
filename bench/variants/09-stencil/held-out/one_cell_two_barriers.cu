// One cell a thread in a single shared buffer, with two barriers a step and a halo of 4.
#include "lab.hpp"

#define BLOCK 256
#define HALO 4
#define USEFUL (BLOCK - 2 * HALO)

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned row[BLOCK];
  int t = threadIdx.x;
  int pos = (int)blockIdx.x * USEFUL + t - HALO;
  bool inside = pos >= 0 && pos < n;

  row[t] = inside ? in[pos] : 0;
  __syncthreads();

  for (int s = 0; s < steps; s++) {
    unsigned l = t > 0 ? row[t - 1] : 0;
    unsigned c = row[t];
    unsigned r = t < BLOCK - 1 ? row[t + 1] : 0;
    __syncthreads();
    if (inside) row[t] = next_value(l, c, r);
    __syncthreads();
  }

  if (inside && t >= HALO && t < BLOCK - HALO) out[pos] = row[t];
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  int launches = (steps + HALO - 1) / HALO;
  unsigned* dst = (launches % 2) ? out : scratch;
  const unsigned* src = in;
  for (int done = 0; done < steps; done += HALO) {
    int todo = steps - done > HALO ? HALO : steps - done;
    advance<<<(n + USEFUL - 1) / USEFUL, BLOCK>>>(src, dst, n, todo);
    src = dst;
    dst = (dst == out) ? scratch : out;
  }
}
