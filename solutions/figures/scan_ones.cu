// One warp scans 32 ones, so that each value in the figure says how many lanes it covers.
// With an argument, the scan lacks the barrier between reading and writing.
#include <warplab/gpu.hpp>

__global__ void scan(bool waits_after_reading) {
  __shared__ int scratch[WARP_SIZE];
  const int lane = threadIdx.x;
  int value = 1;
  scratch[lane] = value;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    __syncwarp();
    if (lane >= distance) {
      value += scratch[lane - distance];
    }
    if (waits_after_reading) {
      __syncwarp();
    }
    scratch[lane] = value;
  }
}

int main(int argc, char** /*argv*/) {
  scan<<<1, WARP_SIZE>>>(argc == 1);
  GPU_CHECK(gpuDeviceSynchronize());
}
