// Patterns of global access, on which the simulator's sector counts are held against Nsight
// Compute's. docs/speed-model.md has the two commands.
#include <cuda_runtime.h>

constexpr int kBlocks = 40;
constexpr int kBlockSize = 200;  // so that each block's last warp is short
constexpr int kElements = 1 << 19;

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void coalesced(const float* in, float* out) { out[global_index()] = in[global_index()]; }

__global__ void shifted(const float* in, float* out) {
  out[global_index() + 3] = in[global_index() + 1];
}

__global__ void strided(const float* in, float* out) {
  out[global_index() * 3] = in[global_index() * 33];
}

__global__ void broadcast(const float* in, float* out) {
  const float value = in[threadIdx.x % 3 * 64];
  if (value < threadIdx.x % 2) out[global_index()] = value;
}

__global__ void vectors(const float4* in, float2* out) {
  const float4 values = in[global_index() + 1];
  out[global_index()] = make_float2(values.x + values.y, values.z + values.w);
}

__global__ void chunks(const float* in, float* out, int chunk) {
  float sum = 0;
  for (int k = 0; k < chunk; ++k) sum += in[global_index() * chunk + k];
  if (threadIdx.x % 32 == 0 || sum > 0) out[global_index()] = sum;
}

int main() {
  float* in;
  float* out;
  cudaMalloc(&in, kElements * sizeof(float));
  cudaMalloc(&out, kElements * sizeof(float));
  cudaMemset(in, 0, kElements * sizeof(float));

  coalesced<<<kBlocks, kBlockSize>>>(in, out);
  shifted<<<kBlocks, kBlockSize>>>(in, out);
  strided<<<kBlocks, kBlockSize>>>(in, out);
  broadcast<<<kBlocks, kBlockSize>>>(in, out);
  vectors<<<kBlocks, kBlockSize>>>(reinterpret_cast<float4*>(in), reinterpret_cast<float2*>(out));
  chunks<<<kBlocks, kBlockSize>>>(in, out, 5);

  cudaFree(in);
  cudaFree(out);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
