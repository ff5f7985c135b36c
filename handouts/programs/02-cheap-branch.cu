// When is divergence worth accepting? Both kernels add 1 to the odd values of an array. One lets
// its lanes disagree over a short branch; the other avoids that by sorting the work first. Run it
// with --counters.
#include "00-lesson.hpp"

constexpr int THREADS = 256;

__global__ void diverge(int* values) {
  if (values[threadIdx.x] % 2 == 1) {
    values[threadIdx.x] += 1;
  }
}

__global__ void pack_first(int* values) {
  __shared__ int jobs[THREADS];
  __shared__ int job_count;
  const int t = threadIdx.x;
  if (t == 0) {
    job_count = 0;
  }
  __syncthreads();

  if (values[t] % 2 == 1) {
    jobs[atomicAdd(&job_count, 1)] = t;
  }
  __syncthreads();

  // The first threads take all the jobs, so at most one warp diverges here.
  if (t < job_count) {
    values[jobs[t]] += 1;
  }
}

int main() {
  int start[THREADS];
  for (int i = 0; i < THREADS; ++i) {
    start[i] = i;
  }
  int* values = nullptr;
  GPU_CHECK(gpuMalloc(&values, sizeof(start)));

  GPU_CHECK(gpuMemcpy(values, start, sizeof(start), gpuMemcpyHostToDevice));
  diverge<<<1, THREADS>>>(values);
  show("diverge", values);

  GPU_CHECK(gpuMemcpy(values, start, sizeof(start), gpuMemcpyHostToDevice));
  pack_first<<<1, THREADS>>>(values);
  show("pack_first", values);

  GPU_CHECK(gpuFree(values));
}
