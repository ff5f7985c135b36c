// The same runtime under HIP's names.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include <checks.h>

__device__ int offset;

template <int kFactor, typename T, typename Extra>
__global__ void scale(T* data, Extra extra) {
  const auto block = cooperative_groups::this_thread_block();
  data[block.thread_rank()] = __shfl(data[block.thread_rank()], 1) * kFactor + extra();
}

void use_hip() {
  hipDeviceProp_t card;
  MUST(hipGetDeviceProperties(&card, 0));
  hipStream_t stream;
  MUST(hipStreamCreateWithPriority(&stream, hipStreamDefault, 0));
  int* data = nullptr;
  MUST(hipMallocManaged(&data, card.warpSize * sizeof(int)));
  for (int i = 0; i < card.warpSize; ++i) data[i] = i + 1;
  MUST(hipMemAdvise(data, sizeof(int), hipMemAdviseSetPreferredLocation, 0));
  MUST(hipMemPrefetchAsync(data, sizeof(int), 0, stream));
  const int hundred = 100;
  MUST(hipMemcpyToSymbol(HIP_SYMBOL(offset), &hundred, sizeof(int)));
  const auto extra = [] __device__ { return offset + __lane_id(); };
  hipLaunchKernelGGL(HIP_KERNEL_NAME(scale<10, int>), 1, card.warpSize, 0, stream, data, extra);
  MUST(hipStreamSynchronize(stream));
  EXPECT(data[card.warpSize - 1] == 119 + card.warpSize);
  MUST(hipFree(data));
}
