// Functions and kernels in the intermediate form, with what the passes have found out about them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "simulator/ir/instruction.hpp"

namespace warplab::sim {

struct Loop {
  std::vector<Operand> state;      // the registers that distinguish one iteration from the next
  std::vector<uint32_t> counters;  // frame offsets of the variables that its exit test depends on
  uint32_t size = 0;               // in basic blocks: an enclosing loop is larger
  bool polls = false;              // its exit depends on memory that another thread could change
};

// The synchronisation that a thread skips by taking one edge of a branch rather than the other.
struct SkippedWaits {
  std::vector<uint32_t> skipped;  // positions of barriers, warp operations and calls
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
  bool orders_by_atomics = false;  // it has a fence, an acquire or a release
  bool syncs_warps = false;
  bool syncs_grid = false;
  // It has a barrier other than __syncthreads(): see Instruction::is_numbered_barrier.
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

  // A struct is passed by its address. If the result is a struct, its address is the last
  // parameter.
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
  // The parameters that are pointers, as far as debug information tells.
  std::vector<ptx::Declaration> pointers;
  uint64_t max_threads = 0;  // this and the next are from __launch_bounds__, or 0
  uint64_t min_blocks = 0;
  uint64_t static_shared_bytes = 0;
  Features features;
  uint32_t first_edge = 0;  // the edges of its branches, and of its callees', lie in this range
  uint32_t end_edge = 0;
  bool waits_on_memory = false;  // some loop polls an atomic or a volatile flag
  // It uses an atomic or volatile read that a loop repeats, so one block might wait for another.
  bool blocks_may_wait = false;
  // Its only atomic or volatile accesses are 32-bit integer sums whose results go unused.
  bool atomics_commute = true;
  // It uses what an atomic returns, so it may do something else when another thread comes first.
  bool depends_on_order = false;
};

}  // namespace warplab::sim
