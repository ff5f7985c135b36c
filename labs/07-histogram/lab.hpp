// Lab 7: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

constexpr int BINS = 256;

// Sets each counts[b] to the number of bytes among in[0] to in[n - 1] that equal b. n is at
// least 1, and the bytes may have any values.
//
// This is a host function: it launches the kernels, and need not wait for them. Both pointers are
// to device memory, and are aligned to 256 bytes. `counts` has BINS elements, and holds rubbish at
// first; `in` must not be changed.
void histogram(const unsigned char* in, unsigned* counts, int n);
