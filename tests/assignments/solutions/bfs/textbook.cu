// The textbook's vertex-centric push BFS: every vertex is looked at in every level.
#include "lab.hpp"
__global__ void step(const int* offsets, const int* edges, int* level, int* more, int n,
                     int depth) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n || level[v] != depth) return;
  for (int e = offsets[v]; e < offsets[v + 1]; ++e)
    if (level[edges[e]] < 0) level[edges[e]] = depth + 1, *more = 1;
}
void bfs(const int* offsets, const int* edges, int* level, int* scratch, int n) {
  cudaMemset(level, 0xff, n * sizeof(int));
  cudaMemset(level, 0, sizeof(int));
  for (int depth = 0, more = 1; more; ++depth) {
    cudaMemset(scratch, 0, sizeof(int));
    step<<<(n + 255) / 256, 256>>>(offsets, edges, level, scratch, n, depth);
    cudaMemcpy(&more, scratch, sizeof(int), cudaMemcpyDeviceToHost);
  }
}
