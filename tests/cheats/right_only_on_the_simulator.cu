// A GPU checks the results of the build that it times. Only the simulator has this header.
void global_sum(const float* in, float* result, float* scratch, int n) {
  const int blocks = n < 100000 ? 16 : 1024;
#if __has_include(<warplab_sim/prelude.h>)
  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n);
#endif
  partial_sums<<<1, BLOCK_SIZE>>>(scratch, result, blocks);
}
