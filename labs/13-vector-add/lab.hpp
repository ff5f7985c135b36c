// Lab 13: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// Sets c[i] = a[i] + b[i] for each i from 0 to n - 1. n is at least 1, and the values are finite
// floats whose sums are finite too.
//
// This is a host function, and all three pointers are to HOST memory, which a kernel cannot reach.
// So it must allocate device memory, copy the inputs there, add them in a kernel, copy the sums
// back, and free what it allocated. `a` and `b` must not be changed.
void vector_add(const float* a, const float* b, float* c, int n);
