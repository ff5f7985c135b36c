// Many programs want only OpenMP's clock. One that names any other of its functions is told that
// OpenMP is not supported.
#pragma once

#include <time.h>

inline double omp_get_wtime() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}
