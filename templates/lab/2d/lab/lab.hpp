// Lab @number@: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// Sets out[column * rows + row] to in[row * columns + column], for any rows and columns from 1 up.
// The elements may be any ints.
//
// This is a host function: it launches the kernel, and need not wait for it. Both pointers are to
// device memory. `out` holds rubbish at first; `in` must not be changed.
void transpose(const int* in, int* out, int rows, int columns);
