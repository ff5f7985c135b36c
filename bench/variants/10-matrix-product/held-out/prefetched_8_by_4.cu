// Tiles of 128 by 64, 8 by 4 sums a thread, float4 shared reads, and two pairs of slices in turn.
#include "lab.hpp"

constexpr int BM = 128, BN = 64, BK = 8;
constexpr int TM = 8, TN = 4;
constexpr int THREADS = (BM / TM) * (BN / TN);
constexpr int A_LOADS = BM * BK / THREADS;
constexpr int B_LOADS = BK * BN / THREADS;

__global__ void __launch_bounds__(THREADS)
    multiply_tiles(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                   int rows, int columns, int depth) {
  __shared__ __align__(16) float sa[2][BK][BM + 4];  // transposed
  __shared__ __align__(16) float sb[2][BK][BN];
  const int t = threadIdx.x;
  const int tx = t % (BN / TN), ty = t / (BN / TN);
  const int row0 = blockIdx.y * BM, col0 = blockIdx.x * BN;

  float acc[TM][TN] = {};
  float next_a[A_LOADS], next_b[B_LOADS];
  auto fetch = [&](int k0) {
#pragma unroll
    for (int l = 0; l < A_LOADS; ++l) {
      const int e = t + l * THREADS, r = row0 + e / BK, k = k0 + e % BK;
      next_a[l] = r < rows && k < depth ? a[r * depth + k] : 0.f;
    }
#pragma unroll
    for (int l = 0; l < B_LOADS; ++l) {
      const int e = t + l * THREADS, k = k0 + e / BN, col = col0 + e % BN;
      next_b[l] = k < depth && col < columns ? b[k * columns + col] : 0.f;
    }
  };

  fetch(0);
  for (int k0 = 0, p = 0; k0 < depth; k0 += BK, p ^= 1) {
#pragma unroll
    for (int l = 0; l < A_LOADS; ++l) {
      const int e = t + l * THREADS;
      sa[p][e % BK][e / BK] = next_a[l];
    }
#pragma unroll
    for (int l = 0; l < B_LOADS; ++l) {
      const int e = t + l * THREADS;
      sb[p][e / BN][e % BN] = next_b[l];
    }
    __syncthreads();
    if (k0 + BK < depth) fetch(k0 + BK);

#pragma unroll
    for (int k = 0; k < BK; ++k) {
      const float4 a0 = *reinterpret_cast<const float4*>(&sa[p][k][ty * TM]);
      const float4 a1 = *reinterpret_cast<const float4*>(&sa[p][k][ty * TM + 4]);
      const float4 b0 = *reinterpret_cast<const float4*>(&sb[p][k][tx * TN]);
      const float ra[TM] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
      const float rb[TN] = {b0.x, b0.y, b0.z, b0.w};
#pragma unroll
      for (int i = 0; i < TM; ++i) {
#pragma unroll
        for (int j = 0; j < TN; ++j) acc[i][j] += ra[i] * rb[j];
      }
    }
  }

#pragma unroll
  for (int i = 0; i < TM; ++i) {
#pragma unroll
    for (int j = 0; j < TN; ++j) {
      const int r = row0 + ty * TM + i, col = col0 + tx * TN + j;
      if (r < rows && col < columns) c[r * columns + col] = acc[i][j];
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns + BN - 1) / BN, (rows + BM - 1) / BM);
  multiply_tiles<<<grid, THREADS>>>(a, b, c, rows, columns, depth);
}
