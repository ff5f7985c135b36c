// What `warplab bench NAME` runs. Each returns the exit status, or throws Fault.
#pragma once

#include <cstdint>
#include <string>

namespace warplab {

struct ClassSize {
  uint64_t students = 300;
  std::string lab;
};

int bench_simulator();
int bench_regrade();
int bench_class(const ClassSize& size);
int bench_vendor();
int bench_model();
int bench_repeat();

// Of this process, which holds the simulator, since it started.
double peak_megabytes();

}  // namespace warplab
