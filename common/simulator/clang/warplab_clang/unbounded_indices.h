// From release 19 on, clang's optimiser knows that threadIdx.x is under 1024. It then finds that a
// block's loop over a tile is short, and does not unroll it as nvcc does, so the model would see
// one load in flight instead of four. The optimiser notes such bounds before it inlines, and not in
// an `optnone` function. So these macros make clang's header read each register through one.
#pragma once

#define WARPLAB_UNBOUNDED(name)                                                          \
  __device__ inline __attribute__((optnone, nodebug)) int warplab_unoptimised_##name() { \
    return __nvvm_read_ptx_sreg_##name();                                                \
  }                                                                                      \
  WARPLAB_BUILTIN int warplab_##name() {                                                 \
    [[clang::always_inline]] return warplab_unoptimised_##name();                        \
  }

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-attributes"
WARPLAB_UNBOUNDED(tid_x)
WARPLAB_UNBOUNDED(tid_y)
WARPLAB_UNBOUNDED(tid_z)
#pragma clang diagnostic pop

#define __nvvm_read_ptx_sreg_tid_x warplab_tid_x
#define __nvvm_read_ptx_sreg_tid_y warplab_tid_y
#define __nvvm_read_ptx_sreg_tid_z warplab_tid_z
