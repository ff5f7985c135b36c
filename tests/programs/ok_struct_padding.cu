// expect: clean
// A struct's padding travels through shared and global memory.
#include "program.cuh"

struct Entry {
  char tag;
  double value;
  int count : 5;
};

__device__ Entry make_entry(int value) {
  Entry entry;
  entry.tag = 'x';
  entry.value = value;
  entry.count = 3;
  return entry;
}

__global__ void kernel(const int* in, Entry* out) {
  __shared__ Entry s[64];
  s[threadIdx.x] = make_entry(in[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}

int main() {
  Entry* out = nullptr;
  cudaMalloc(&out, 64 * sizeof(Entry));
  kernel<<<1, 64>>>(device_input(64), out);
  const Entry first = fetch(out);
  return verdict(first.tag == 'x' && first.value == 12 && first.count == 3);
}
