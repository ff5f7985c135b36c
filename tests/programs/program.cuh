// What the test programs share: device arrays, and the verdict that they print.
#pragma once

#include <stdio.h>

// `count` elements, the i-th being i % 13 + 1.
template <typename T = int>
T* device_input(int count) {
  T* host = new T[count];
  for (int i = 0; i < count; ++i) host[i] = static_cast<T>(i % 13 + 1);
  T* device = nullptr;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice);
  delete[] host;
  return device;
}

template <typename T = int>
T* device_zeros(int count) {
  T* device = nullptr;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemset(device, 0, count * sizeof(T));
  return device;
}

template <typename T>
T fetch(const T* device) {
  T value;
  cudaMemcpy(&value, device, sizeof(T), cudaMemcpyDeviceToHost);
  return value;
}

inline int input_sum(int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += i % 13 + 1;
  return sum;
}

// Also frees everything.
inline int verdict(bool right) {
  cudaDeviceReset();
  puts(right ? "OK" : "WRONG");
  return right ? 0 : 1;
}
