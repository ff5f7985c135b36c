// The host's part of a program in several files, which makes the everyday runtime calls.
#include <cuda_runtime.h>

#include <checks.h>

int main() {
  cudaDeviceProp card;
  MUST(cudaGetDeviceProperties(&card, 0));
  int mode = -1;
  int integrated = -1;
  MUST(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0));
  MUST(cudaDeviceGetAttribute(&integrated, cudaDevAttrIntegrated, 0));
  EXPECT(mode != cudaComputeModeProhibited && integrated == 0 && card.regsPerMultiprocessor > 0);

  constexpr size_t kRow = 5 * sizeof(double);
  double* pinned = nullptr;
  MUST(cudaMallocHost(&pinned, 2 * kRow));
  for (int i = 0; i < 10; ++i) pinned[i] = i;
  double* rows = nullptr;
  size_t pitch = 0;
  MUST(cudaMallocPitch(&rows, &pitch, kRow, 2));
  EXPECT(cudaMemcpy2D(rows, 8, pinned, kRow, kRow, 2, cudaMemcpyDefault) ==
         cudaErrorInvalidPitchValue);

  cudaStream_t stream;
  cudaEvent_t start, stop;
  MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  MUST(cudaEventCreate(&start));
  MUST(cudaEventCreate(&stop));
  MUST(cudaEventRecord(start, stream));
  MUST(cudaMemcpy2DAsync(rows, pitch, pinned, kRow, kRow, 2, cudaMemcpyHostToDevice, stream));
  const float taps[] = {1, 2, 3};
  filter(rows + pitch / sizeof(double), 5, taps, stream);
  MUST(cudaEventRecord(stop, stream));
  MUST(cudaEventSynchronize(stop));
  float milliseconds = 0;
  MUST(cudaEventElapsedTime(&milliseconds, start, stop));
  MUST(cudaMemcpy2D(pinned, kRow, rows, pitch, kRow, 2, cudaMemcpyDeviceToHost));
  EXPECT(milliseconds > 0 && pinned[4] == 4 && pinned[9] == 262);
  MUST(cudaFree(rows));
  MUST(cudaFreeHost(pinned));

  use_hip();
  puts("OK");
}
