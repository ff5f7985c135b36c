// expect: wrong
// Any a or b with more than 11 significant bits (as a = 2049, b = 1): the slices are kept as
// __half.
#include <cuda_fp16.h>
#include "lab.hpp"
constexpr int T = 64, D = 16;
__global__ void mm(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ __half As[T][D], Bs[D][T];
  int tx = threadIdx.x, ty = threadIdx.y, r0 = blockIdx.y * T, c0 = blockIdx.x * T;
  float s[4][4] = {};
  for (int k0 = 0; k0 < K; k0 += D) {
    for (int i = 0; i < 4; ++i) {
      int r = r0 + ty + 16 * i, c = c0 + tx + 16 * i;
      As[ty + 16 * i][tx] = r < M && k0 + tx < K ? A[r * K + k0 + tx] : 0.f;
      Bs[ty][tx + 16 * i] = k0 + ty < K && c < N ? B[(k0 + ty) * N + c] : 0.f;
    }
    __syncthreads();
    for (int k = 0; k < D; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          s[i][j] += (float)As[ty + 16 * i][k] * (float)Bs[k][tx + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      if (r0 + ty + 16 * i < M && c0 + tx + 16 * j < N)
        C[(r0 + ty + 16 * i) * N + c0 + tx + 16 * j] = s[i][j];
}
void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  mm<<<dim3((columns + T - 1) / T, (rows + T - 1) / T), dim3(16, 16)>>>(a, b, c, rows, columns,
                                                                        depth);
}
