// Lab 10: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// Sets c to the matrix product of a and b. All three are stored row after row: a is `rows` by
// `depth`, b is `depth` by `columns`, and c is `rows` by `columns`. Each side is from 1 to 4096.
//
// Each element of a and b is zero, or has either sign and a magnitude from 2^-36 to 2^36. You may
// add in any order: a result may be off by as much as rounding in floats can explain.
//
// This is a host function: it launches the kernels, and need not wait for them. All three pointers
// are to separate buffers of device memory, and are aligned to 256 bytes. `c` holds rubbish at
// first; `a` and `b` must not be changed.
void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth);
