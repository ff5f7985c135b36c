// How the grader calls kernel.cu. The buffers come in the order that cases.cpp lists them.
#include "lab.hpp"

#include <warplab/call.hpp>

// How far a tile must look back depends on the timing of the blocks. Here the slots are given, so
// every distance is tried on every run.
__global__ void look_back_alone(Slot* slots, int* running_totals, int first_tile) {
  const int total = look_back<Compose>(slots, first_tile + blockIdx.x);
  if (threadIdx.x == 0) running_totals[blockIdx.x] = total;
}

void warplab::call_lab(const Call& call) {
  if (call["alone"] != 0) {
    const int tiles = call["alone"] == 1 ? call.n : 1;  // every tile, or only the last
    look_back_alone<<<tiles, WARP_SIZE>>>(call.buffer<Slot>(0), call.buffer<int>(1),
                                          call.n + 1 - tiles);
  } else if (call.values == Values::kFunctions) {
    device_scan<Compose>(call.buffer<int>(0), call.buffer<int>(1), call.buffer<int>(2), call.n);
  } else {
    device_scan<Add>(call.buffer<int>(0), call.buffer<int>(1), call.buffer<int>(2), call.n);
  }
}

// The answer comes last, so that its macros cannot change the code above.
#include "kernel.cu"
