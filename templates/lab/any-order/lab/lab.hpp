// Lab @number@: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// Copies the positive elements of in[0] to in[n - 1] to the start of `out`, in any order, and adds
// their number to *count. n is at least 1, and the elements may be any ints.
//
// This is a host function: it launches the kernel, and need not wait for it. All three pointers are
// to device memory. *count is 0 at first. `out` has room for n elements, and what is left in the
// rest of it does not matter. `in` must not be changed.
void keep_positive(const int* in, int* out, int* count, int n);
