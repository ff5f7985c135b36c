// The baseline to beat: the work-efficient Brent-Kung scan, with one launch for each layer of its
// two trees. It is right, but every layer goes through global memory, in ever wider strides.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

// One layer: pair k combines data[first + 2 * distance * k] into the element `distance` after it.
template <typename Op>
__global__ void combine_pairs(int* data, int first, int distance, int pairs) {
  const int k = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (k < pairs) {
    const int i = first + 2 * distance * k;
    data[i + distance] = Op::combine(data[i], data[i + distance]);
  }
}

// Launches a thread for each pair that lies wholly within the n elements.
template <typename Op>
void launch_layer(int* data, int first, int distance, int n) {
  const int pairs = (n - first + distance - 1) / (2 * distance);
  if (pairs > 0) {
    const int blocks = (pairs + BLOCK_SIZE - 1) / BLOCK_SIZE;
    combine_pairs<Op><<<blocks, BLOCK_SIZE>>>(data, first, distance, pairs);
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* /*scratch*/, int n) {
  GPU_CHECK(gpuMemcpyAsync(out, in, n * sizeof(int), gpuMemcpyDeviceToDevice));

  // Up: the last element of each group of 2, 4, 8, ... becomes the total of its group.
  int distance = 1;
  for (; 2 * distance <= n; distance *= 2) {
    launch_layer<Op>(out, distance - 1, distance, n);
  }

  // Down: the end of each group is finished, and finishes the middle of the next group.
  for (distance /= 2; distance > 0; distance /= 2) {
    launch_layer<Op>(out, 2 * distance - 1, distance, n);
  }
}
