// Lab 11: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// Copies those of in[0] to in[n - 1] that are less than `limit` to the start of `out`, in any order
// and with no gaps, and sets *count to their number. What follows them in `out` does not matter.
// n is at least 1. The elements and `limit` may be any ints.
//
// This is a host function: it launches the kernels, and need not wait for them. All three pointers
// are to device memory, and are aligned to 256 bytes. `out` has n elements. It and *count hold
// rubbish at first; `in` must not be changed.
void compact(const int* in, int* out, int* count, int n, int limit);
