// expect: right
// GPU Gems: Blelloch with padding, 2048 a block, host recursion, own cudaMalloc; five launches. At
// least 60; speed is its own affair.
#include "lab.hpp"

#define PAD(i) ((i) + ((i) >> 5))
constexpr int B = 1024, E = 2 * B;
template <typename Op>
__global__ void blelloch(const int* in, int* out, int* sums, int n) {
  extern __shared__ int t[];
  const int a = threadIdx.x, b = a + B, base = blockIdx.x * E;
  const int va = base + a < n ? in[base + a] : Op::identity,
            vb = base + b < n ? in[base + b] : Op::identity;
  t[PAD(a)] = va;
  t[PAD(b)] = vb;
  int off = 1;
  for (int d = B; d > 0; d >>= 1, off <<= 1) {
    __syncthreads();
    if (a < d) {
      int l = off * (2 * a + 1) - 1, r = l + off;
      t[PAD(r)] = Op::combine(t[PAD(l)], t[PAD(r)]);
    }
  }
  if (a == 0) {
    if (sums) sums[blockIdx.x] = t[PAD(E - 1)];
    t[PAD(E - 1)] = Op::identity;
  }
  for (int d = 1; d < E; d <<= 1) {
    off >>= 1;
    __syncthreads();
    if (a < d) {
      int l = off * (2 * a + 1) - 1, r = l + off;
      int x = t[PAD(l)];
      t[PAD(l)] = t[PAD(r)];
      t[PAD(r)] = Op::combine(t[PAD(r)], x);
    }
  }
  __syncthreads();
  if (base + a < n) out[base + a] = Op::combine(t[PAD(a)], va);
  if (base + b < n) out[base + b] = Op::combine(t[PAD(b)], vb);
}
template <typename Op>
__global__ void addBack(int* out, const int* sums, int n) {
  if (blockIdx.x == 0) return;
  for (int i = blockIdx.x * E + threadIdx.x; i < min(n, (int)(blockIdx.x + 1) * E); i += B)
    out[i] = Op::combine(sums[blockIdx.x - 1], out[i]);
}
template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int blocks = (n + E - 1) / E;
  int* sums = nullptr;
  if (blocks > 1) cudaMalloc(&sums, blocks * sizeof(int));
  blelloch<Op><<<blocks, B, PAD(E) * sizeof(int)>>>(in, out, sums, n);
  if (blocks > 1) {
    device_scan<Op>(sums, sums, scratch, blocks);
    addBack<Op><<<blocks, B>>>(out, sums, n);
    cudaFree(sums);
  }
}
