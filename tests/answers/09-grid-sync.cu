// expect: right
// One cooperative launch: a halo of 4 in shared memory, and grid.sync() between the rounds.
#include <cooperative_groups.h>
#include "lab.hpp"
namespace cg = cooperative_groups;
constexpr int B = 256, W = 1024, H = 4, T = W - 2 * H;
__global__ void advance(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  __shared__ unsigned s[2][W];
  cg::grid_group grid = cg::this_grid();
  for (int left = (steps + H - 1) / H; left > 0; --left, steps -= H) {
    unsigned* to = left & 1 ? out : scratch;
    int now = min(steps, H);
    for (int first = (int)blockIdx.x * T - H; first + H < n; first += gridDim.x * T) {
      for (int i = threadIdx.x; i < W; i += B)
        s[0][i] = first + i >= 0 && first + i < n ? in[first + i] : 0;
      __syncthreads();
      for (int k = 1; k <= now; ++k) {
        for (int i = threadIdx.x; i < W; i += B)
          if (i >= k && i < W - k)
            s[k & 1][i] = first + i >= 0 && first + i < n
                              ? next_value(s[~k & 1][i - 1], s[~k & 1][i], s[~k & 1][i + 1])
                              : 0;
        __syncthreads();
      }
      for (int i = threadIdx.x; i < W; i += B)
        if (i >= H && i < W - H && first + i < n) to[first + i] = s[now & 1][i];
      __syncthreads();
    }
    grid.sync();
    in = to;
  }
}
void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  int sms, per;
  GPU_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  GPU_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per, advance, B, 0));
  void* args[] = {&in, &out, &scratch, &n, &steps};
  GPU_CHECK(cudaLaunchCooperativeKernel((void*)advance, dim3(min(sms * per, (n + T - 1) / T)),
                                        dim3(B), args));
}
