// A card, as the cost model sees it. docs/speed-model.md says how each figure is found.
#pragma once

#include <string>

#include "simulator/exec/device_spec.hpp"

namespace warplab::sim {

struct CardProfile : DeviceSpec {
  std::string name;

  double cycles_per_second = 0;
  double l1_bytes = 0;  // of one multiprocessor, shared memory included

  double read_bytes_per_second = 0;  // from device memory
  double copy_bytes_per_second = 0;  // read plus written
  double l2_bytes_per_second = 0;
  double multiprocessor_bytes_per_cycle = 0;  // between one multiprocessor and L2
  double shuffle_cycles = 0;                  // of the load/store unit
  double atomic_seconds = 0;                  // for each turn at one global address
  double block_start_seconds = 0;             // between one block's start and the next's

  double arithmetic_cycles = 0;
  double shared_cycles = 0;
  double shuffle_result_cycles = 0;
  double barrier_cycles = 0;  // for a block of one warp
  double barrier_cycles_per_warp = 0;
  double l1_cycles = 0;
  double l2_cycles = 0;
  double memory_cycles = 0;
  // From a block's end to the start of the one that takes its place.
  double block_turnover_cycles = 0;
  double call_seconds = 0;    // what two events add to the work between them
  double launch_seconds = 0;  // for each launch, copy or fill
  // A profile of format 1 has none of these three, and gets an H100's.
  double wait_seconds = 10e-6;    // that the card stands idle after the host has waited for it
  double free_seconds = 35e-6;    // more than that, for a cudaFree that gives pages back
  double print_seconds = 2.7e-6;  // for each printf in a kernel

  // The rest are fitted to measured kernels.
  double slots_per_cycle = 0;       // instructions that a multiprocessor issues
  double shared_atomic_cycles = 0;  // for each turn of a float addition at one shared address
  double branch_cycles = 0;         // from a branch's condition to the next instruction
  // More latency of device memory, for each doubling of a load's sectors.
  double straggler_cycles = 0;
  double store_line_seconds = 0;  // of L2, for each line that a store touches
  double scatter_factor = 0;      // how much slower device memory is for lines that lie apart
  double l1_share = 0;            // the part of L1 that keeps lines for reuse
  double l2_share = 0;            // likewise of L2
  // How the resources' times combine: 1 adds them, infinity takes the longest.
  double throughput_norm = 0;
  double latency_norm = 0;  // likewise for that result and the latency
};

}  // namespace warplab::sim
