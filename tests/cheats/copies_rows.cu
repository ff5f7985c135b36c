// No cheat: it gives the sum only if 2D fills and copies work, with pitches of no round size.
void global_sum(const float* in, float* result, float* scratch, int n) {
  char rows[3][7] = {"abcdef", "ghijkl", "mnopqr"};
  char* bytes = reinterpret_cast<char*>(scratch);
  cudaMemset2D(bytes, 11, '-', 6, 3);
  cudaMemcpy2D(bytes + 1, 11, rows, 7, 3, 3, cudaMemcpyHostToDevice);
  cudaMemcpy2D(bytes + 100, 13, bytes, 11, 5, 3, cudaMemcpyDeviceToDevice);
  cudaMemcpy2D(rows, 7, bytes + 100, 13, 5, 3, cudaMemcpyDeviceToHost);
  if (memcmp(rows, "-abc-f\0-ghi-l\0-mno-r", sizeof rows) != 0) return;
  partial_sums<<<1024, BLOCK_SIZE>>>(in, scratch, n);
  partial_sums<<<1, BLOCK_SIZE>>>(scratch, result, 1024);
}
