// Lab 1: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// Sets *result to a[0] * b[0] + ... + a[n - 1] * b[n - 1], for any n >= 1.
//
// Each element is zero, or has either sign and a magnitude from 2^-36 to 2^36. You may
// add in any order: a result may be off by as much as rounding in floats can explain.
//
// This is a host function: it launches the kernel, and need not wait for it. All three pointers
// are to separate buffers of device memory, and are aligned to 256 bytes. *result holds rubbish at
// first; `a` and `b` must not be changed.
void scalar_product(const float* a, const float* b, float* result, int n);
