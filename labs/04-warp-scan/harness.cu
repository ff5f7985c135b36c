// How the grader calls kernel.cu. The buffers come in the order that cases.cpp lists them.
#include "lab.hpp"

#include <warplab/call.hpp>

namespace warplab {

// Lets each warp scan its own WARP_SIZE elements. `inclusive` is null when the call is timed.
template <typename Op>
__global__ void scan_each_warp(const int* in, int* exclusive, int* inclusive, int n) {
  __shared__ int scratch[BLOCK_SIZE];
  const int warp = threadIdx.x / WARP_SIZE;
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;

  const int value = i < n ? in[i] : Op::identity;
  const int before = warp_scan<Op>(value, scratch + warp * WARP_SIZE);

  if (i < n) {
    exclusive[i] = before;
    if (inclusive != nullptr) {
      inclusive[i] = scratch[threadIdx.x];
    }
  }
}

void call_lab(const Call& call) {
  const int* in = call.buffer<int>(0);
  int* exclusive = call.buffer<int>(1);
  int* inclusive = call.buffer<int>(2);

  const int blocks = (call.n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  if (call.values == Values::kFunctions) {
    scan_each_warp<Compose><<<blocks, BLOCK_SIZE>>>(in, exclusive, inclusive, call.n);
  } else {
    scan_each_warp<Add><<<blocks, BLOCK_SIZE>>>(in, exclusive, inclusive, call.n);
  }
}

}  // namespace warplab

// The answer comes last, so that its macros cannot change the code above.
#include "kernel.cu"
