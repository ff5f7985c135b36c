// A function of the intermediate form, and a kernel with all that it calls.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "finding/finding.hpp"
#include "simulator/ir/instruction.hpp"

namespace warplab::sim {

struct Loop {
  std::vector<Operand> state;      // the registers that make one round differ from the next
  std::vector<uint32_t> counters;  // where in the frame it stores what its exit depends on
  uint32_t size = 0;               // in basic blocks: an enclosing loop is larger
  bool polls = false;              // its exit depends on memory that another thread could change
};

// What a thread misses by leaving a branch along one edge rather than the other.
struct SkippedWaits {
  std::vector<uint32_t> skipped;  // barriers, warp operations and calls
  bool only_returns = false;      // nothing but the function's return lies along this edge
};

// Why an instruction ends the launch.
struct Stop {
  Kind kind;
  Cause cause;
  Facts facts = {};
};

// What a function, or a kernel with all that it calls, makes use of.
struct Features {
  bool orders_by_atomics = false;  // fences, acquires or releases
  bool syncs_warps = false;
  bool syncs_grid = false;
  bool numbers_barriers = false;
  bool uses_mbarriers = false;
  bool reads_active_mask = false;
  bool reads_clock = false;
  bool prints = false;
  std::vector<uint32_t> shared_variables;

  bool syncs_parts_of_blocks() const { return numbers_barriers || uses_mbarriers; }
};

struct Function {
  std::string name;  // as in the source, without parameters
  uint32_t module = 0;
  std::vector<Instruction> code;
  uint32_t register_count = 0;
  uint32_t first_temporary = 0;  // registers from here on never outlive a basic block
  std::vector<uint64_t> constants;
  uint64_t frame_bytes = 0;
  std::vector<ptx::Declaration> locals;  // in the frame, as far as debug information tells

  // Aggregates travel by address, the result's as a last parameter.
  std::vector<Operand> parameters;

  std::vector<Loop> loops;
  std::vector<std::array<SkippedWaits, 2>> skipped_waits;  // along `target`, along `otherwise`
  std::vector<Stop> stops;
  Features features;
};

struct KernelParameter {
  uint32_t offset = 0;
  uint32_t bytes = 0;
};

struct Kernel {
  const Function* function = nullptr;
  std::vector<KernelParameter> parameters;
  uint32_t parameter_bytes = 0;
  std::vector<ptx::Declaration>
      pointers;  // among the parameters, as far as debug information tells
  uint64_t max_threads = 0;
  uint64_t static_shared_bytes = 0;
  Features features;
  bool waits_on_memory = false;  // some loop polls an atomic or a volatile flag
  // It uses an atomic or volatile read that a loop repeats, so one block might wait for another.
  bool blocks_may_wait = false;
  // Its only atomic or volatile accesses are integer sums whose results go unused.
  bool atomics_commute = true;
  // It uses what an atomic returns, so it may do something else when another thread comes first.
  bool depends_on_order = false;
};

}  // namespace warplab::sim
