// The histogram at nearly the speed at which the input can be read.
//
// A block keeps one copy of its bins for each bank of shared memory, and a lane counts in the copy
// that lies in its own bank. So no atomic has a bank conflict, however the bytes are spread.
#include "lab.hpp"

namespace {

constexpr int kThreads = 1024;
constexpr int kBlocksPerMultiprocessor = 2;
constexpr int kCopies = 32;
constexpr int kVectorBytes = sizeof(uint4);

using Bins = unsigned[BINS][kCopies];

__device__ void count_byte(Bins& bins, unsigned byte) {
  atomicAdd(&bins[byte][threadIdx.x % kCopies], 1u);
}

__device__ void count_word(Bins& bins, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8) count_byte(bins, word >> shift & 0xff);
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    count_bytes(const unsigned char* __restrict__ in, unsigned* counts, int n) {
  __shared__ Bins bins;
  for (int bin = threadIdx.x / kCopies; bin < BINS; bin += kThreads / kCopies) {
    bins[bin][threadIdx.x % kCopies] = 0;
  }
  __syncthreads();

  const int thread = blockIdx.x * kThreads + threadIdx.x;
#pragma unroll 2
  for (int i = thread; i < n / kVectorBytes; i += gridDim.x * kThreads) {
    const uint4 vector = reinterpret_cast<const uint4*>(in)[i];
    count_word(bins, vector.x);
    count_word(bins, vector.y);
    count_word(bins, vector.z);
    count_word(bins, vector.w);
  }
  if (thread < n % kVectorBytes) count_byte(bins, in[n - 1 - thread]);
  __syncthreads();

  // Each thread starts at another copy, so that these reads do not conflict either.
  if (threadIdx.x >= BINS) return;
  unsigned count = 0;
  for (int k = 0; k < kCopies; ++k) count += bins[threadIdx.x][(threadIdx.x + k) % kCopies];
  if (count != 0) atomicAdd(&counts[threadIdx.x], count);
}

int most_blocks() {
  int device = 0;
  int multiprocessors = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, device));
  return multiprocessors * kBlocksPerMultiprocessor;
}

}  // namespace

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  const int blocks = min((n - 1) / (kThreads * kVectorBytes) + 1, most_blocks());
  count_bytes<<<blocks, kThreads>>>(in, counts, n);
}
