// The operators that the scan labs are run with. A scan may rely on two things only:
//
//   Op::combine(earlier, later)   is associative, but need not commute
//   Op::identity                  changes nothing when combined on either side
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#define WARPLAB_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define WARPLAB_HOST_DEVICE inline
#endif

// Some uses of a constant need its address, as `lane == 0 ? Op::identity : slots[lane - 1]` does if
// the slots are volatile. nvcc gives a static member no place on the device, so there it refers to
// a variable that has one. nvcc warns about that reference, but compiles it rightly.
#if defined(__NVCC__) && defined(__CUDA_ARCH__)
#pragma nv_diag_suppress 20094
#define WARPLAB_CONSTANT __constant__ constexpr int
#define WARPLAB_MEMBER static constexpr const int&
#else
#define WARPLAB_CONSTANT constexpr int
#define WARPLAB_MEMBER static constexpr int
#endif

namespace warplab {
WARPLAB_CONSTANT kAddIdentity = 0;
WARPLAB_CONSTANT kComposeIdentity = 1 << 16;
}  // namespace warplab

struct Add {
  WARPLAB_MEMBER identity = warplab::kAddIdentity;
  static WARPLAB_HOST_DEVICE int combine(int earlier, int later) { return earlier + later; }
};

// A value stands for the function x -> scale * x + shift (mod 2^16): the scale in its upper half,
// the shift in its lower. Combining means "apply `earlier`, then `later`", so order matters.
struct Compose {
  WARPLAB_MEMBER identity = warplab::kComposeIdentity;
  static WARPLAB_HOST_DEVICE int combine(int earlier, int later) {
    const unsigned first = earlier;
    const unsigned second = later;
    const unsigned scale = (second >> 16) * (first >> 16);
    const unsigned shift = (second >> 16) * first + second;
    return static_cast<int>(scale << 16 | (shift & 0xffff));
  }
};
