// Half precision: __half and __half2.
#pragma once

#define WARPLAB_T __half
#define WARPLAB_T2 __half2
#define WARPLAB_NAMED(before, after) before##half##after
#define WARPLAB_RAW(after) __half##after
#define WARPLAB_PTX_TYPE "f16"
#define WARPLAB_FRACTION_BITS 10
#include <warplab_clang/small_float.h>

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

WARPLAB_HD half2 __half2half2(half a) { return {a, a}; }
