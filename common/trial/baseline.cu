#include <warplab/gpu.hpp>

__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }

void fill(int* out, int n) { number<<<1, n>>>(out); }
