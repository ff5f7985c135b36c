// Restores the macros that push_shuffle_macros.h has hidden. Like that header, it has no guard.
#pragma pop_macro("__shfl_sync")
#pragma pop_macro("__shfl_up_sync")
#pragma pop_macro("__shfl_down_sync")
#pragma pop_macro("__shfl_xor_sync")
