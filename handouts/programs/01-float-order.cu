// Why does a float sum depend on its order? One block adds 100000000 to a sum, and a thousand
// blocks add 1 each. Atomics lose no update, but they do not say whose turn comes first.
#include <warplab/gpu.hpp>

__device__ float sum = 0.0f;

__global__ void add_one_value() { atomicAdd(&sum, blockIdx.x == 0 ? 1e8f : 1.0f); }

__global__ void report() { printf("the sum is %.0f\n", sum); }

int main() {
  add_one_value<<<1001, 1>>>();
  report<<<1, 1>>>();
  GPU_CHECK(gpuDeviceSynchronize());
}
