// A first program: each thread squares one value.
//
//   guarded     threads that have no element do nothing
//   unguarded   they run off the end of the array
#include "00-lesson.hpp"

enum Variant { GUARDED, UNGUARDED };

__global__ void square(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    values[i] *= values[i];
  }
}

__global__ void square_unguarded(float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] *= values[i];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"guarded", "unguarded"});

  constexpr int n = 1000;
  float on_host[n];
  for (int i = 0; i < n; ++i) {
    on_host[i] = i;
  }

  float* on_device = nullptr;
  GPU_CHECK(gpuMalloc(&on_device, sizeof(on_host)));
  GPU_CHECK(gpuMemcpy(on_device, on_host, sizeof(on_host), gpuMemcpyHostToDevice));

  const int blocks = (n + 255) / 256;
  if (variant == GUARDED) {
    square<<<blocks, 256>>>(on_device, n);
  } else {
    square_unguarded<<<blocks, 256>>>(on_device);
  }

  GPU_CHECK(gpuMemcpy(on_host, on_device, sizeof(on_host), gpuMemcpyDeviceToHost));
  GPU_CHECK(gpuFree(on_device));
  printf("12 squared is %g\n", on_host[12]);
}
