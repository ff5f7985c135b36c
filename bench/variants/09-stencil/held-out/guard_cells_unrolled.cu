// A halo of 16; buffers have a zero at each end, and a thread keeps its four centres in registers.
#include "lab.hpp"

constexpr int kThreads = 256;
constexpr int kPer = 4;
constexpr int kHeld = kThreads * kPer;
constexpr int kHalo = 16;
constexpr int kTile = kHeld - 2 * kHalo;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned buf[2][kHeld + 2];
  const int t = threadIdx.x;
  const int base = int(blockIdx.x) * kTile - kHalo;
  if (t < 2) {
    buf[t][0] = 0;
    buf[t][kHeld + 1] = 0;
  }

  unsigned centre[kPer];
  bool live[kPer];
#pragma unroll
  for (int k = 0; k < kPer; ++k) {
    const int i = base + t + k * kThreads;
    live[k] = i >= 0 && i < n;
    centre[k] = live[k] ? in[i] : 0;
  }

  for (int step = 0; step < steps; ++step) {
    unsigned* row = buf[step & 1] + 1;
#pragma unroll
    for (int k = 0; k < kPer; ++k) row[t + k * kThreads] = centre[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kPer; ++k) {
      const int j = t + k * kThreads;
      const unsigned value = next_value(row[j - 1], centre[k], row[j + 1]);
      centre[k] = live[k] ? value : 0;
    }
  }

#pragma unroll
  for (int k = 0; k < kPer; ++k) {
    const int j = t + k * kThreads;
    if (live[k] && j >= kHalo && j < kHeld - kHalo) out[base + j] = centre[k];
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  const int rounds = (steps + kHalo - 1) / kHalo;
  unsigned* const targets[2] = {out, scratch};
  const unsigned* from = in;
  for (int r = 0; r < rounds; ++r) {
    unsigned* to = targets[(rounds - 1 - r) % 2];
    const int count = r == rounds - 1 ? steps - r * kHalo : kHalo;
    advance<<<(n + kTile - 1) / kTile, kThreads>>>(from, to, n, count);
    from = to;
  }
}
