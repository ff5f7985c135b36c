// Lab 2: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

#include "shape.hpp"

// Block b sets out[b] to the sum of its BLOCK_SIZE elements, which start at in[b * BLOCK_SIZE].
//
// Each element is zero, or has either sign and a magnitude from 2^-80 to 2^80. You may add in any
// order: the result may be off by as much as rounding in floats can explain.
//
// The harness launches ceil(n / BLOCK_SIZE) blocks of BLOCK_SIZE threads, for any n >= 1. The last
// block may reach past in[n - 1]: it sums only the elements that exist. `in` is aligned to 256
// bytes, and must not be changed.
__global__ void block_sums(const float* in, float* out, int n);
