// expect: clean
// Recursion, a switch, a lambda, a 2D block, constant memory and device math.
#include "program.cuh"

#include <cmath>

__constant__ float weights[2];

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

template <typename Function>
__device__ float twice(Function function, float x) {
  return function(function(x));
}

__global__ void kernel(float* out) {
  float value = 0;
  switch (threadIdx.x) {
    case 0:
      value = fibonacci(10);
      break;
    case 1:
      value = std::sqrt(16.0f) + fmaxf(1, 2) + min(3, 4);
      break;
    case 2:
      value = twice([&](float x) { return x * weights[threadIdx.y]; }, 1);
      break;
    case 3:
      value = std::floor(expf(1.0f) * 100);
      break;
    default:
      value = rintf(powf(2, 10));
  }
  atomicAdd(out + threadIdx.y, value);
}

int main() {
  const float host_weights[2] = {2, 3};
  cudaMemcpyToSymbol(weights, host_weights, sizeof(host_weights));
  float* out = device_zeros<float>(2);
  kernel<<<1, dim3(5, 2)>>>(out);
  return verdict(fetch(out + 1) == 55 + 9 + 9 + 271 + 1024);
}
