// A kernel behind a template that another file calls, with its taps in constant memory.
#include <checks.h>

extern "C" const int kTaps = 3;

__constant__ float weights[3];

template <typename T>
__global__ void __launch_bounds__(512) kernel(T* data, int count) {
  __shared__ T staged[512];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  staged[threadIdx.x] = data[i];
  data[i] = weights[0] + staged[threadIdx.x] * (weights[1] + staged[threadIdx.x] * weights[2]);
}

template <typename T>
void filter(T* data, int count, const float* taps, cudaStream_t stream) {
  size_t bytes = 0;
  MUST(cudaGetSymbolSize(&bytes, weights));
  EXPECT(bytes == kTaps * sizeof(float));
  MUST(cudaMemcpyToSymbolAsync(weights, taps, bytes, 0, cudaMemcpyHostToDevice, stream));

  cudaFuncAttributes attributes;
  MUST(cudaFuncGetAttributes(&attributes, kernel<T>));
  EXPECT(attributes.sharedSizeBytes == 512 * sizeof(T) && attributes.maxThreadsPerBlock == 512);
  int grid = 0;
  int block = 0;
  MUST(cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel<T>));
  EXPECT(block == 512 && grid % 4 == 0);
  MUST(cudaFuncSetCacheConfig(kernel<T>, cudaFuncCachePreferShared));
  kernel<<<(count + block - 1) / block, block, 0, stream>>>(data, count);
}

template void filter(double*, int, const float*, cudaStream_t);
