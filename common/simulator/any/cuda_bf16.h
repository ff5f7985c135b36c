// The front end's own cuda_bf16.h, and shuffles of its types at either warp width.
#pragma once

#include <cuda_fp16.h>

#if defined(__NVCC__) && WARPLAB_WARP_SIZE == 32
#include_next <cuda_bf16.h>
#else

// The toolkit's declares shuffles under the names that are our macros.
#pragma push_macro("__shfl_sync")
#undef __shfl_sync
#pragma push_macro("__shfl_up_sync")
#undef __shfl_up_sync
#pragma push_macro("__shfl_down_sync")
#undef __shfl_down_sync
#pragma push_macro("__shfl_xor_sync")
#undef __shfl_xor_sync
#include_next <cuda_bf16.h>
#pragma pop_macro("__shfl_sync")
#pragma pop_macro("__shfl_up_sync")
#pragma pop_macro("__shfl_down_sync")
#pragma pop_macro("__shfl_xor_sync")

namespace warplab_sim {

WARPLAB_HALF_SHUFFLES(__nv_bfloat16)
WARPLAB_HALF_SHUFFLES(__nv_bfloat162)

}  // namespace warplab_sim

#endif
