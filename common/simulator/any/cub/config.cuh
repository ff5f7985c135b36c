// Rejects CUB at 64 lanes. Every CUB header includes this one, so this wrapper catches them all.
#pragma once

#if WARPLAB_WARP_SIZE != 32
#error "warplab: CUB is written for warps of 32 lanes, so it cannot run with --warp 64"
#endif

#include_next <cub/config.cuh>
