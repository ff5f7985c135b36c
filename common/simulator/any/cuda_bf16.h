// Includes the front end's own cuda_bf16.h, and adds shuffles of its types that work at either warp
// width.
#pragma once

#include <cuda_fp16.h>

#if defined(__NVCC__) && WARPLAB_WARP_SIZE == 32
#include_next <cuda_bf16.h>
#else

#include <warplab_sim/push_shuffle_macros.h>

#include_next <cuda_bf16.h>

#include <warplab_sim/pop_shuffle_macros.h>

namespace warplab_sim {

WARPLAB_HALF_SHUFFLES(__nv_bfloat16)
WARPLAB_HALF_SHUFFLES(__nv_bfloat162)

}  // namespace warplab_sim

#endif
