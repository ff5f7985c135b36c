#include "lab.hpp"

#include <warplab/call.hpp>

void warplab::call_lab(const Call& call) {
  histogram(call.buffer<unsigned char>(0), call.buffer<unsigned>(1), call["n"]);
}

#include "kernel.cu"
