// How the grader calls kernel.cu. The buffers come in the order that cases.cpp lists them.
#include "lab.hpp"

#include <warplab/call.hpp>

void warplab::call_lab(const Call& call) {
  histogram(call.buffer<unsigned char>(0), call.buffer<unsigned>(1), call.n);
}

// The answer comes last, so that its macros cannot change the code above.
#include "kernel.cu"
