// Includes the front end's own cuda_fp16.h, and adds shuffles of its types that work at either warp
// width.
#pragma once

#include <warplab_sim/prelude.h>

#if defined(__NVCC__) && WARPLAB_WARP_SIZE == 32
#include_next <cuda_fp16.h>
#else

#include <warplab_sim/push_shuffle_macros.h>

#include_next <cuda_fp16.h>

#include <warplab_sim/pop_shuffle_macros.h>

namespace warplab_sim {

#define WARPLAB_HALF_SHUFFLE(name, Type)                               \
  WARPLAB_WARP_FUNCTION Type name(WideMask mask, Type value, int lane, \
                                  int width = WARPLAB_WARP_SIZE) {     \
    unsigned bits = 0;                                                 \
    memcpy(&bits, &value, sizeof(value));                              \
    bits = name(mask, bits, lane, width);                              \
    memcpy(&value, &bits, sizeof(value));                              \
    return value;                                                      \
  }
#define WARPLAB_HALF_SHUFFLES(Type)        \
  WARPLAB_HALF_SHUFFLE(shuffle_idx, Type)  \
  WARPLAB_HALF_SHUFFLE(shuffle_up, Type)   \
  WARPLAB_HALF_SHUFFLE(shuffle_down, Type) \
  WARPLAB_HALF_SHUFFLE(shuffle_bfly, Type)
WARPLAB_HALF_SHUFFLES(__half)
WARPLAB_HALF_SHUFFLES(__half2)

}  // namespace warplab_sim

#endif
