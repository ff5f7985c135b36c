// Lab 4: what kernel.cu must define.
#pragma once

#include <warplab/gpu.hpp>
#include <warplab/operators.hpp>

// Threads in each block that the harness launches. Each of its warps does a scan of its own.
constexpr int BLOCK_SIZE = 256;

// Scans `value` over the lanes of a warp. Every lane of the warp calls it, with its own value.
//
// `scratch` points to WARP_SIZE ints of shared memory that belong to this warp and hold rubbish at
// first. On return, scratch[lane] holds the lane's inclusive scan: the values of lanes 0 to `lane`,
// combined in that order. The function returns the exclusive scan, which leaves out the lane's own
// value; in lane 0 that is Op::identity.
//
// With Compose, a value may be any int. With Add, no sum of consecutive values overflows.
//
// Op::combine(earlier, later) is associative but need not commute: see <warplab/operators.hpp>.
template <typename Op>
__device__ int warp_scan(int value, int* scratch);
