// Lab 5: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// Sets *result to in[0] + ... + in[n - 1], for any n >= 1.
//
// Each element is zero, or has either sign and a magnitude from 2^-80 to 2^80. You may add in any
// order: the result may be off by as much as rounding in floats can explain.
//
// This is a host function: it launches the kernels, and need not wait for them. All three pointers
// are to device memory, and are aligned to 256 bytes. `scratch` has n / 16 + 65536 floats to use as
// you like. It and *result hold rubbish at first; `in` must not be changed.
void global_sum(const float* in, float* result, float* scratch, int n);
