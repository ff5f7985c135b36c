#include "lab.hpp"

// Lab 6: device scan. Read handouts/06-device-scan.md, then check your work with
//
//   ./warplab grade 6

// TODO: Write a scan over a warp, and from it a scan over a block. Each is a template, as in lab 4:
// `template <typename Op>` goes before `__device__`, and before a kernel's `__global__`.

// TODO: Write a kernel in which each block finds the total of its own run of the input.

// TODO: Write a kernel in which each block scans its run, starting from the total of all the
// runs before it.

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  // TODO: Launch the three phases: total the runs into `scratch`, scan those totals, and scan
  // the runs into `out`. A template kernel is launched as kernel<Op><<<blocks, threads>>>().
}
