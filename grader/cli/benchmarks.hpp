// What `warplab bench NAME` runs. Each returns the exit status, or throws Fault.
#pragma once

namespace warplab {

int bench_simulator();
int bench_regrade();
int bench_vendor();
int bench_model();
int bench_repeat();

}  // namespace warplab
