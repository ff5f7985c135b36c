// Hides the shuffle macros of warp_functions.h until pop_shuffle_macros.h is included. The
// toolkit's cuda_fp16.h and cuda_bf16.h declare functions of the same names, which the macros would
// rewrite. This header is included more than once, so it has no guard.
#pragma push_macro("__shfl_sync")
#undef __shfl_sync
#pragma push_macro("__shfl_up_sync")
#undef __shfl_up_sync
#pragma push_macro("__shfl_down_sync")
#undef __shfl_down_sync
#pragma push_macro("__shfl_xor_sync")
#undef __shfl_xor_sync
