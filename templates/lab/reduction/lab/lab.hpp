// Lab @number@: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// Sets *result to the sum of each element times the next, where in[0] follows in[n - 1]; n >= 1.
//
// Each element is zero, or has either sign and a magnitude from 2^-36 to 2^36. You may
// add in any order: a result may be off by as much as rounding in floats can explain.
//
// This is a host function: it launches the kernel, and need not wait for it. Both pointers are to
// device memory. *result holds rubbish at first; `in` must not be changed.
void correlate(const float* in, float* result, int n);
