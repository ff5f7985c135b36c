// float4 and its relatives, with CUDA's alignments.
#pragma once

#define WARPLAB_MAKE __host__ WARPLAB_BUILTIN

#define WARPLAB_VECTORS_BUT_3(name, T)                                     \
  struct name##1 {                                                         \
    T x;                                                                   \
  };                                                                       \
  struct alignas(2 * sizeof(T)) name##2 {                                  \
    T x, y;                                                                \
  };                                                                       \
  struct alignas(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 {             \
    T x, y, z, w;                                                          \
  };                                                                       \
  WARPLAB_MAKE name##1 make_##name##1(T x) { return {x}; }                 \
  WARPLAB_MAKE name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  WARPLAB_MAKE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  WARPLAB_MAKE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

#define WARPLAB_VECTORS(name, T) \
  struct name##3 {               \
    T x, y, z;                   \
  };                             \
  WARPLAB_VECTORS_BUT_3(name, T)

WARPLAB_VECTORS(char, signed char)
WARPLAB_VECTORS(uchar, unsigned char)
WARPLAB_VECTORS(short, short)
WARPLAB_VECTORS(ushort, unsigned short)
WARPLAB_VECTORS(int, int)
WARPLAB_VECTORS_BUT_3(uint, unsigned)  // uint3 is in dimensions.h
WARPLAB_VECTORS(long, long)
WARPLAB_VECTORS(ulong, unsigned long)
WARPLAB_VECTORS(longlong, long long)
WARPLAB_VECTORS(ulonglong, unsigned long long)
WARPLAB_VECTORS(float, float)
WARPLAB_VECTORS(double, double)
