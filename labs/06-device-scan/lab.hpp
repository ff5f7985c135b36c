// Lab 6: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>
#include <warplab/operators.hpp>

// Sets each out[i] to the inclusive scan: in[0] to in[i], combined in that order. n is at least 1.
//
// With Compose, an element may be any int. With Add, no sum of consecutive elements overflows.
//
// This is a host function: it launches the kernels, and need not wait for them. All three pointers
// are to device memory, and are aligned to 256 bytes. `scratch` has n / 16 + 65536 ints to use as
// you like. It and `out` hold rubbish at first; `in` must not be changed.
//
// Op::combine(earlier, later) is associative but need not commute: see <warplab/operators.hpp>.
template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n);
