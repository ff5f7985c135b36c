// The operators that the scan labs are run with. A scan may rely on two things only:
//
//   Op::combine(earlier, later)   is associative, but need not commute
//   Op::identity                  changes nothing when combined on either side
#pragma once

// Marks a function that both kernels and plain C++, such as a lab's cases.cpp, can call.
#if defined(__CUDACC__) || defined(__HIP__)
#define WARPLAB_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define WARPLAB_HOST_DEVICE inline
#endif

// The next two macros work around a limit of nvcc. Read both as `constexpr int`.
//
// Some expressions need the address of a constant, as this one does if `slots` is volatile:
//
//   lane == 0 ? Op::identity : slots[lane - 1]
//
// nvcc gives a static member no address on the device, so in its device code `identity` is a
// reference to a __constant__ variable. nvcc compiles that reference correctly but warns about it,
// and the pragma turns the warning off.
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

// A value stands for the function x -> scale * x + shift (mod 2^16). Its upper 16 bits hold the
// scale, and its lower 16 bits hold the shift. Combining two values means "apply `earlier`, then
// `later`", so their order matters.
struct Compose {
  WARPLAB_MEMBER identity = warplab::kComposeIdentity;
  static WARPLAB_HOST_DEVICE int combine(int earlier, int later) {
    const unsigned first = earlier;
    const unsigned second = later;
    const unsigned scale = (second >> 16) * (first >> 16);
    // Only the lower 16 bits of `shift` are kept, so its operands need no masks.
    const unsigned shift = (second >> 16) * first + second;
    return static_cast<int>(scale << 16 | (shift & 0xffff));
  }
};
