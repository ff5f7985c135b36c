// Like the helpers of many projects, this offers its checks only once the toolkit's headers are in.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#if defined(__DRIVER_TYPES_H__) && defined(__CUDA_RUNTIME_H__)
#define MUST(call) must((call), #call)

inline void must(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  printf("%s gives %s\n", call, cudaGetErrorName(status));
  exit(1);
}
#endif

#define EXPECT(condition) MUST((condition) ? cudaSuccess : cudaErrorUnknown)

extern "C" const int kTaps;

template <typename T>
void filter(T* data, int count, const float* taps, cudaStream_t stream);

void use_hip();
