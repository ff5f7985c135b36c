// Lab 9: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>
#include "rule.hpp"

// `in` is a row of n cells. In one step, all cells take their next_value at the same time. Beyond
// both ends of the row, the value is 0 in every step. Sets `out` to the row after `steps` steps.
// n is at least 1, and `steps` is from 1 to 40. The cells may have any values.
//
// This is a host function: it launches the kernels, and need not wait for them. All three pointers
// are to n cells of device memory, and are aligned to 256 bytes. `scratch` is yours to use. It and
// `out` hold rubbish at first; `in` must not be changed.
void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps);
