// What `warplab bench NAME` runs. Each returns the exit status, or throws Fault.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "build/compilers.hpp"

namespace warplab {

struct ClassSize {
  uint64_t students = 300;
  std::string lab;
};

int bench_simulator();
int bench_regrade(const std::vector<std::string>& labs);
int bench_class(const ClassSize& size);
int bench_vendor();
int bench_model(Frontend frontend, const std::vector<std::string>& labs);
int bench_repeat();

template <typename Action>
double seconds_of(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace warplab
