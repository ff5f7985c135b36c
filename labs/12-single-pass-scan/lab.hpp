// Lab 12: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>
#include <warplab/operators.hpp>
#include "slot.hpp"
#include "tile.hpp"

// Returns, in lane 0, the elements of all the tiles before `tile`, combined in their order. It
// takes them from slots[0] to slots[tile - 1], and writes to no slot. It may wait for a slot whose
// state is NOTHING, but never for a TOTAL to become a RUNNING_TOTAL. `tile` is at least 1, and the
// state of slot 0 is never TOTAL. Every lane of the block's first warp calls it.
//
// The grader also calls it by itself, on slots that it has filled in.
template <typename Op>
__device__ int look_back(Slot* slots, int tile);

// Sets each out[i] to the inclusive scan: in[0] to in[i], combined in that order. n is at least 1.
//
// With Compose, an element may be any int. With Add, no sum of consecutive elements overflows.
//
// This is a host function: it launches the kernel, and need not wait for it. All three pointers are
// to device memory, and are aligned to 256 bytes. `scratch` has n / 16 + 65536 ints to use as you
// like. It and `out` hold rubbish at first; `in` must not be changed.
//
// Op::combine(earlier, later) is associative but need not commute: see <warplab/operators.hpp>.
template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n);
