// bfloat16: __nv_bfloat16 and __nv_bfloat162.
#pragma once

#include <cuda_fp16.h>

#define WARPLAB_T __nv_bfloat16
#define WARPLAB_T2 __nv_bfloat162
#define WARPLAB_NAMED(before, after) before##bfloat16##after
#define WARPLAB_RAW(after) __nv_bfloat16##after
#define WARPLAB_PTX_TYPE "bf16"
#define WARPLAB_FRACTION_BITS 7
#include <warplab_clang/small_float.h>

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

WARPLAB_HD nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 a) { return {a, a}; }
