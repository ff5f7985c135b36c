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

struct Add {
  static constexpr int identity = 0;
  static WARPLAB_HOST_DEVICE int combine(int earlier, int later) { return earlier + later; }
};

// A value stands for the function x -> scale * x + shift (mod 2^16): the scale in its upper half,
// the shift in its lower. Combining means "apply `earlier`, then `later`", so order matters.
struct Compose {
  static constexpr int identity = 1 << 16;
  static WARPLAB_HOST_DEVICE int combine(int earlier, int later) {
    const unsigned first = earlier;
    const unsigned second = later;
    const unsigned scale = (second >> 16) * (first >> 16);
    const unsigned shift = (second >> 16) * first + second;
    return static_cast<int>(scale << 16 | (shift & 0xffff));
  }
};
