#pragma once
#include <warplab/gpu.hpp>
// c[i] = a[i] + b[i]. All three pointers are to HOST memory: allocate, copy, launch, copy back,
// free.
void vector_add(const float* a, const float* b, float* c, int n);
