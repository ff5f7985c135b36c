// Shuffles, votes and __syncwarp at either warp width. They emit the usual PTX, but with a 64-bit
// mask, which only the simulator accepts. Macros give them their CUDA names, since nvcc's own
// declarations would make overloads ambiguous.
#pragma once

#ifdef __NVCC__
#define WARPLAB_WARP_FUNCTION __device__ __forceinline__
#else
#define WARPLAB_WARP_FUNCTION WARPLAB_BUILTIN
#endif

// With nvcc at 32 lanes, the toolkit's own functions are used instead.
#if !defined(__NVCC__) || WARPLAB_WARP_SIZE != 32

namespace warplab_sim {

using WideMask = unsigned long long;
#if WARPLAB_WARP_SIZE == 64
using Ballot = unsigned long long;
#else
using Ballot = unsigned;
#endif

WARPLAB_WARP_FUNCTION void syncwarp(WideMask mask = ~0ull) {
  asm volatile("bar.warp.sync %0;" ::"l"(mask) : "memory");
}

WARPLAB_WARP_FUNCTION Ballot activemask() {
  WideMask mask;
  asm volatile("activemask.b64 %0;" : "=l"(mask));
  return static_cast<Ballot>(mask);
}

WARPLAB_WARP_FUNCTION Ballot ballot(WideMask mask, int vote) {
  WideMask votes;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b64 %0, p, %2; }"
               : "=l"(votes)
               : "r"(vote), "l"(mask));
  return static_cast<Ballot>(votes);
}

#define WARPLAB_VOTE(mode)                                                \
  WARPLAB_WARP_FUNCTION int vote_##mode(WideMask mask, int vote) {        \
    int result;                                                           \
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync." #mode \
                 ".pred p, p, %2; selp.s32 %0, 1, 0, p; }"                \
                 : "=r"(result)                                           \
                 : "r"(vote), "l"(mask));                                 \
    return result;                                                        \
  }
WARPLAB_VOTE(any)
WARPLAB_VOTE(all)
WARPLAB_VOTE(uni)

// A segment is `width` lanes, and `clamp` is the furthest of them that may be read: the first for
// shuffle_up, and otherwise the last. A lane whose source lies beyond it keeps its own value.
#define WARPLAB_SHUFFLE(mode, clamp, Type, bits, reg)                                      \
  WARPLAB_WARP_FUNCTION Type shuffle_##mode(WideMask mask, Type value, int lane,           \
                                            int width = WARPLAB_WARP_SIZE) {               \
    asm volatile("shfl.sync." #mode "." #bits " %0, %0, %1, %2, %3;"                       \
                 : "+" reg(value)                                                          \
                 : "r"(lane), "r"((WARPLAB_WARP_SIZE - width) << 8 | (clamp)), "l"(mask)); \
    return value;                                                                          \
  }

#define WARPLAB_MATCH(Type, bits, reg)                                                          \
  WARPLAB_WARP_FUNCTION Ballot match_any(WideMask mask, Type value) {                           \
    WideMask lanes;                                                                             \
    asm volatile("match.any.sync." #bits " %0, %1, %2;" : "=l"(lanes) : reg(value), "l"(mask)); \
    return static_cast<Ballot>(lanes);                                                          \
  }                                                                                             \
  WARPLAB_WARP_FUNCTION Ballot match_all(WideMask mask, Type value, int* all_equal) {           \
    WideMask lanes;                                                                             \
    asm volatile("match.all.sync." #bits " %0, %1, %2;" : "=l"(lanes) : reg(value), "l"(mask)); \
    *all_equal = lanes != 0;                                                                    \
    return static_cast<Ballot>(lanes);                                                          \
  }

#define WARPLAB_SHUFFLES_AND_MATCHES(...)                   \
  WARPLAB_SHUFFLE(idx, WARPLAB_WARP_SIZE - 1, __VA_ARGS__)  \
  WARPLAB_SHUFFLE(up, 0, __VA_ARGS__)                       \
  WARPLAB_SHUFFLE(down, WARPLAB_WARP_SIZE - 1, __VA_ARGS__) \
  WARPLAB_SHUFFLE(bfly, WARPLAB_WARP_SIZE - 1, __VA_ARGS__) \
  WARPLAB_MATCH(__VA_ARGS__)
WARPLAB_SHUFFLES_AND_MATCHES(int, b32, "r")
WARPLAB_SHUFFLES_AND_MATCHES(unsigned, b32, "r")
WARPLAB_SHUFFLES_AND_MATCHES(float, b32, "f")
WARPLAB_SHUFFLES_AND_MATCHES(long, b64, "l")
WARPLAB_SHUFFLES_AND_MATCHES(unsigned long, b64, "l")
WARPLAB_SHUFFLES_AND_MATCHES(long long, b64, "l")
WARPLAB_SHUFFLES_AND_MATCHES(unsigned long long, b64, "l")
WARPLAB_SHUFFLES_AND_MATCHES(double, b64, "d")

#define WARPLAB_REDUCE(op, Type, type)                                                  \
  WARPLAB_WARP_FUNCTION Type reduce_##op(WideMask mask, Type value) {                   \
    asm volatile("redux.sync." #op "." #type " %0, %0, %1;" : "+r"(value) : "l"(mask)); \
    return value;                                                                       \
  }
WARPLAB_REDUCE(add, int, s32)
WARPLAB_REDUCE(min, int, s32)
WARPLAB_REDUCE(max, int, s32)
WARPLAB_REDUCE(add, unsigned, u32)
WARPLAB_REDUCE(min, unsigned, u32)
WARPLAB_REDUCE(max, unsigned, u32)
WARPLAB_REDUCE(and, unsigned, b32)
WARPLAB_REDUCE(or, unsigned, b32)
WARPLAB_REDUCE(xor, unsigned, b32)

}  // namespace warplab_sim

#define __syncwarp ::warplab_sim::syncwarp
#define __activemask ::warplab_sim::activemask
#define __ballot_sync ::warplab_sim::ballot
#define __any_sync ::warplab_sim::vote_any
#define __all_sync ::warplab_sim::vote_all
#define __uni_sync ::warplab_sim::vote_uni
#define __shfl_sync ::warplab_sim::shuffle_idx
#define __shfl_up_sync ::warplab_sim::shuffle_up
#define __shfl_down_sync ::warplab_sim::shuffle_down
#define __shfl_xor_sync ::warplab_sim::shuffle_bfly
#define __match_any_sync ::warplab_sim::match_any
#define __match_all_sync ::warplab_sim::match_all
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __reduce_add_sync ::warplab_sim::reduce_add
#define __reduce_min_sync ::warplab_sim::reduce_min
#define __reduce_max_sync ::warplab_sim::reduce_max
#define __reduce_and_sync ::warplab_sim::reduce_and
#define __reduce_or_sync ::warplab_sim::reduce_or
#define __reduce_xor_sync ::warplab_sim::reduce_xor
#endif

#endif
