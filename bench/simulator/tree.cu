// The simulator's benchmark: a sequential-addressing tree over as many floats as the argument says.
// tree.cl is the same kernel for Oclgrind.
#include <stdio.h>
#include <stdlib.h>

constexpr int BLOCK_SIZE = 256;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (unsigned distance = blockDim.x / 2; distance > 0; distance /= 2) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1 << 20;
  const int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  float* host = new float[n];
  for (int i = 0; i < n; ++i) host[i] = 1;

  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, blocks * sizeof(float));
  cudaMemcpy(in, host, n * sizeof(float), cudaMemcpyHostToDevice);
  block_sums<<<blocks, BLOCK_SIZE>>>(in, out, n);
  cudaMemcpy(host, out, blocks * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);

  double total = 0;
  for (int block = 0; block < blocks; ++block) total += host[block];
  delete[] host;
  return total == n ? 0 : 1;
}
