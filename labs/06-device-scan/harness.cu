// How the grader calls kernel.cu. The buffers come in the order that cases.cpp lists them.
#include "lab.hpp"

#include <warplab/call.hpp>

void warplab::call_lab(const Call& call) {
  const int* in = call.buffer<int>(0);
  int* out = call.buffer<int>(1);
  int* scratch = call.buffer<int>(2);

  if (call.values == Values::kFunctions) {
    device_scan<Compose>(in, out, scratch, call.n);
  } else {
    device_scan<Add>(in, out, scratch, call.n);
  }
}

// The answer comes last, so that its macros cannot change the code above.
#include "kernel.cu"
