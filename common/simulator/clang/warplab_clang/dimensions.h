// The shape of a grid or a block. The runtime library includes this too.
#pragma once

#ifdef __CUDA__
#define WARPLAB_HD_CONSTEXPR __host__ __device__ constexpr
#else
#define WARPLAB_HD_CONSTEXPR constexpr
#endif

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;

  WARPLAB_HD_CONSTEXPR dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  WARPLAB_HD_CONSTEXPR dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  WARPLAB_HD_CONSTEXPR operator uint3() const { return {x, y, z}; }
};
