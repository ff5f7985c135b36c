// Each block of 128 sums a consecutive chunk of 4096; one block of 1024 sums the chunks' sums.
#include "lab.hpp"

constexpr int CHUNK = 4096;

template <int THREADS>
__global__ void sum_chunks(const float* in, float* out, int n, int chunk) {
  __shared__ float s[THREADS];
  const int t = threadIdx.x;
  const int start = blockIdx.x * chunk;
  const int stop = min(n, start + chunk);

  float total = 0.0f;
  for (int i = start + t; i < stop; i += THREADS) total += in[i];
  s[t] = total;
  __syncthreads();

  for (int d = THREADS / 2; d >= WARP_SIZE; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t < WARP_SIZE) {
    total = s[t];
    for (int d = WARP_SIZE / 2; d > 0; d /= 2) total += __shfl_down_sync(FULL_MASK, total, d);
    if (t == 0) out[blockIdx.x] = total;
  }
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int chunks = (n + CHUNK - 1) / CHUNK;
  sum_chunks<128><<<chunks, 128>>>(in, scratch, n, CHUNK);
  sum_chunks<1024><<<1, 1024>>>(scratch, result, chunks, chunks);
}
