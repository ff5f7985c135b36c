// A card, as the cost model sees it. docs/speed-model.md says how each figure is found.
#pragma once

#include <array>
#include <string>

#include "simulator/exec/device_spec.hpp"
#include "simulator/ptxas/machine_code.hpp"

namespace warplab::sim {

// A time without a unit in its name is in cycles. "For each multiprocessor" means while all of them
// do the same.
struct CardProfile : DeviceSpec {
  struct InstructionTime {
    double cycles = 0;   // of one warp's instruction, for each multiprocessor
    double latency = 0;  // until an instruction that needs its result can start
  };

  std::string name;

  double cycles_per_second = 0;
  double l1_bytes = 0;  // of one multiprocessor, shared memory included

  std::array<InstructionTime, kTimedClasses> instructions = {};
  InstructionTime shared;         // for one pass over the banks
  InstructionTime shared_atomic;  // likewise
  InstructionTime shared_retry;   // one turn of an atomic that is a loop of compare-and-swaps
  InstructionTime local;
  double match_latency_per_value = 0;

  double read_bytes_per_second = 0;  // from device memory
  double copy_bytes_per_second = 0;  // read plus written
  double l2_bytes_per_second = 0;
  double host_bytes_per_second = 0;
  double multiprocessor_bytes_per_cycle = 0;  // from L2 to one multiprocessor, if it is alone
  // On the way to L2, for each multiprocessor.
  double load_request_cycles = 0;   // for each line
  double store_request_cycles = 0;  // likewise, unless its sectors take longer
  double store_sector_cycles = 0;
  double atomic_seconds = 0;  // for each turn of a float at one global address
  double integer_atomic_seconds = 0;
  double line_atomic_seconds = 0;  // for a warp's atomics on all the words of one line
  double block_start_seconds = 0;  // between one block's start and the next's

  double l1_cycles = 0;
  double l2_cycles = 0;
  double memory_cycles = 0;
  double call_seconds = 0;    // what two events add to the work between them
  double launch_seconds = 0;  // for each launch, copy or fill
  double wait_seconds = 0;    // that the card stands idle after the host has waited for it
  double free_seconds = 0;    // more than that, for a cudaFree that gives pages back
  double print_seconds = 0;   // for each printf in a kernel

  // The rest are fitted to measured kernels.
  double issue_cycles = 0;          // of a scheduler, for each instruction
  double float_issue_cycles = 0;    // more, since three operands often meet in a bank of registers
  double division_issue_share = 0;  // the part of a division's time in which it issues
  double divergence_factor = 0;     // of a branch's latency, for each instruction that goes with it
  double age_preference = 0;     // how much less than average the oldest block waits for its turn
  double port_cycles = 0;        // of a scheduler, for each access
  double load_store_factor = 0;  // how much longer mixed accesses take than those of one kind
  double barrier_load_store_cycles = 0;  // that a warp's arrival takes of that unit
  double queue_cycles = 0;               // the work that can wait at a unit before a warp has to
  double store_queue_cycles = 0;         // likewise on the way to L2
  // From a block's end to the first instruction of the one that takes its place.
  double turnover_cycles = 0;
  double turnover_cycles_per_warp = 0;
  double memory_spread_cycles = 0;  // the part of `memory_cycles` that varies from load to load
  double partition_cycles = 0;  // by which near memory is quicker than that, and far memory slower
  // What a load waits in the queues of device memory when that is half used, if all of its work is
  // reads, and how much longer if all is writes.
  double read_queue_cycles = 0;
  double write_queue_cycles = 0;
  double queue_saturation = 0;     // how much like a plain queue it is; busy memory sorts its work
  double queue_spread = 0;         // the part of that wait that varies
  double partition_spread = 0;     // and the part that differs between near and far memory
  double l2_queue_share = 0;       // the part of it that a hit in L2 waits too
  double isolated_bytes = 0;       // that device memory could move in the time of a lone sector
  double merging_lines = 0;        // that wait to leave L1, and that a store can join
  double overlap_exponent = 0;     // of the norm that sums the units' times: 1 means no overlap
  double atomic_interference = 0;  // how much of other work for L2 holds a queue of atomics up
  double evicted_isolation_share = 0;  // of lines that were evicted in use, those fetched alone
  double fill_cycles = 0;        // that L2 loses by filling a sector that it wrote back unfinished
  double write_back_cycles = 0;  // after which it has written back half of those
  double l1_share = 0;           // the part of L1 that keeps lines for reuse
  double l2_share = 0;           // likewise of L2
  double dirty_share = 0;        // the part of L2 that is not yet written back at a launch's end
  double poll_cycles_per_address = 0;  // that other blocks add to the first round of a look-back
  // A later round, compared with the quickest first one.
  double polling_factor = 0;
  double polling_factor_per_address = 0;  // that a warp polls at once
  double polling_factor_per_block = 0;    // on each multiprocessor
  double polling_wait_share = 0;          // of what a first round takes beyond the quickest
  double publication_cycles = 0;          // until another block's poll can see a write

  const InstructionTime& time_of(InstructionClass kind) const {
    return instructions[static_cast<size_t>(kind)];
  }
  // A write costs what a copy takes beyond its read.
  double memory_seconds(double read, double written) const {
    const double per_read = 1 / read_bytes_per_second;
    return read * per_read + written * std::max(per_read, 2 / copy_bytes_per_second - per_read);
  }
};

}  // namespace warplab::sim
