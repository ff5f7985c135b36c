// A thread makes one atomic for each run of equal bytes that it meets, which helps on skewed
// input. It loads a uchar4 at a time, in a grid of at most 256 large blocks.
#include "lab.hpp"

constexpr int THREADS = 1024;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  if (threadIdx.x < BINS) bins[threadIdx.x] = 0;
  __syncthreads();

  unsigned current = 0;
  unsigned length = 0;
  auto add = [&](unsigned byte) {
    if (byte != current) {
      if (length > 0) atomicAdd(&bins[current], length);
      current = byte;
      length = 0;
    }
    ++length;
  };

  const int id = blockIdx.x * THREADS + threadIdx.x;
  for (int i = id; i < n / 4; i += gridDim.x * THREADS) {
    const uchar4 bytes = reinterpret_cast<const uchar4*>(in)[i];
    add(bytes.x);
    add(bytes.y);
    add(bytes.z);
    add(bytes.w);
  }
  if (id < n % 4) add(in[n - 1 - id]);
  if (length > 0) atomicAdd(&bins[current], length);
  __syncthreads();

  if (threadIdx.x < BINS) atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned));
  const int blocks = min(n / (4 * THREADS) + 1, 256);
  count_bytes<<<blocks, THREADS>>>(in, counts, n);
}
