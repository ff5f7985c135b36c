// Lab 8: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>

// `in` is a matrix of `rows` by `columns`, stored row after row. Sets `out` to its transpose, of
// `columns` by `rows`: out[c * rows + r] = in[r * columns + c]. Each side is from 1 to 65536, and
// there are at most 2^26 elements. They may be any finite floats.
//
// This is a host function: it launches the kernels, and need not wait for them. Both pointers are
// to device memory, and are aligned to 256 bytes. `out` holds rubbish at first; `in` must not be
// changed.
void transpose(const float* in, float* out, int rows, int columns);
