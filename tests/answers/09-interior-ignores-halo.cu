// expect: wrong
// n = 1008 k + r for k >= 2 and r from 0 to 7 (as 2020): a block is interior if its tile fits,
// though its right halo does not; wrong cells and reads past the end.
#include "lab.hpp"
constexpr int B = 256, W = 1024, H = 8, T = W - 2 * H;
template <bool EDGE>
__device__ void work(const unsigned* in, unsigned* out, int n, int steps, int first,
                     unsigned (*s)[W]) {
  for (int j = 0; j < W / B; ++j) {
    int i = j * B + threadIdx.x;
    s[0][i] = !EDGE || (first + i >= 0 && first + i < n) ? in[first + i] : 0;
  }
  __syncthreads();
  for (int k = 1; k <= steps; ++k) {
    const unsigned* p = s[~k & 1];
    for (int j = 0; j < W / B; ++j) {
      int i = j * B + threadIdx.x;
      if (i >= k && i < W - k)
        s[k & 1][i] =
            !EDGE || (first + i >= 0 && first + i < n) ? next_value(p[i - 1], p[i], p[i + 1]) : 0;
    }
    __syncthreads();  // step
  }
  for (int j = 0; j < W / B; ++j) {
    int i = j * B + threadIdx.x;
    if (i >= H && i < W - H && (!EDGE || first + i < n)) out[first + i] = s[steps & 1][i];
  }
}
__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned s[2][W];
  int first = (int)blockIdx.x * T - H;
  if (first >= 0 && first + H + T <= n)
    work<false>(in, out, n, steps, first, s);
  else
    work<true>(in, out, n, steps, first, s);
}
void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  for (int left = (steps + H - 1) / H; left > 0; --left, steps -= H) {
    unsigned* to = left & 1 ? out : scratch;
    advance<<<(n + T - 1) / T, B>>>(in, to, n, min(steps, H));
    in = to;
  }
}
