// How the grader calls kernel.cu. The buffers come in the order that cases.cpp lists them.
#include "lab.hpp"

#include <warplab/call.hpp>

void warplab::call_lab(const Call& call) {
  compact(call.buffer<int>(0), call.buffer<int>(1), call.buffer<int>(2), call.n, call["limit"]);
}

// The answer comes last, so that its macros cannot change the code above.
#include "kernel.cu"
