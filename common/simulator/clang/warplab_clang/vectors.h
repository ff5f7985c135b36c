// float4 and its relatives, with CUDA's alignments.
#pragma once

#define WARPLAB_VECTOR_TYPES_EXCEPT_3(name, T)                           \
  struct name##1 {                                                       \
    T x;                                                                 \
  };                                                                     \
  struct alignas(2 * sizeof(T)) name##2 {                                \
    T x, y;                                                              \
  };                                                                     \
  struct alignas(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 {           \
    T x, y, z, w;                                                        \
  };                                                                     \
  WARPLAB_HD name##1 make_##name##1(T x) { return {x}; }                 \
  WARPLAB_HD name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  WARPLAB_HD name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  WARPLAB_HD name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

#define WARPLAB_VECTOR_TYPES(name, T) \
  struct name##3 {                    \
    T x, y, z;                        \
  };                                  \
  WARPLAB_VECTOR_TYPES_EXCEPT_3(name, T)

WARPLAB_VECTOR_TYPES(char, signed char)
WARPLAB_VECTOR_TYPES(uchar, unsigned char)
WARPLAB_VECTOR_TYPES(short, short)
WARPLAB_VECTOR_TYPES(ushort, unsigned short)
WARPLAB_VECTOR_TYPES(int, int)
WARPLAB_VECTOR_TYPES_EXCEPT_3(uint, unsigned)  // uint3 is in dimensions.h
WARPLAB_VECTOR_TYPES(long, long)
WARPLAB_VECTOR_TYPES(ulong, unsigned long)
WARPLAB_VECTOR_TYPES(longlong, long long)
WARPLAB_VECTOR_TYPES(ulonglong, unsigned long long)
WARPLAB_VECTOR_TYPES(float, float)
WARPLAB_VECTOR_TYPES(double, double)
