// One block of three warps doubles 70 values, so the guard leaves 26 threads idle.
#include <warplab/gpu.hpp>

__global__ void twice(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    const float value = in[i];
    out[i] = 2 * value;
  }
}

int main() {
  constexpr int N = 70;
  float* in = nullptr;
  float* out = nullptr;
  GPU_CHECK(gpuMalloc(&in, N * sizeof(float)));
  GPU_CHECK(gpuMalloc(&out, N * sizeof(float)));
  GPU_CHECK(gpuMemset(in, 0, N * sizeof(float)));
  twice<<<1, 96>>>(in, out, N);
  GPU_CHECK(gpuFree(in));
  GPU_CHECK(gpuFree(out));
}
