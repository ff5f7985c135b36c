// expect: warning shared-race
// A slot changes once, from empty to a key. The plain read only saves a compare-and-swap.
#include "program.cuh"

__global__ void count_distinct(const int* in, int* distinct) {
  __shared__ int keys[64];
  keys[threadIdx.x] = -1;
  __syncthreads();
  const int key = in[threadIdx.x];
  for (int slot = key * 8 % 64;; slot = (slot + 1) % 64) {
    int seen = keys[slot];  // here
    if (seen == -1) seen = atomicCAS(&keys[slot], -1, key);
    if (seen == -1) atomicAdd(distinct, 1);
    if (seen == -1 || seen == key) break;
  }
}

int main() {
  int* distinct = device_zeros(1);
  count_distinct<<<1, 64>>>(device_input(64), distinct);
  return verdict(fetch(distinct) == 13);
}
