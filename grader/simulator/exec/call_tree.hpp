// The calling-context tree, which has a node (a CallFrame) for every chain of calls that has been
// taken. An instruction in one such context is a Site. Sites tell apart two calls of a function
// that contains a barrier, and trace a line in a library back to the student's call.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "simulator/decode/program.hpp"
#include "simulator/exec/code.hpp"

namespace warplab::sim {

using Site = uint32_t;

struct CallFrame {
  const Program* program = nullptr;
  const Function* function = nullptr;
  const CompiledFunction* code = nullptr;
  const CallFrame* caller = nullptr;
  uint32_t call_pc = 0;
  uint32_t depth = 0;
  Site first_site = 0;
  uint32_t first_row = 0;  // of its registers
  uint32_t first_loop = 0;
  uint64_t frame_start = 0;  // in each thread's local memory
  // How the callers use this call's result.
  UseFlags result = {};
  bool ends_kernel = true;  // once it returns, so do all its callers
  mutable std::vector<std::atomic<const CallFrame*>> callees = {};  // by instruction

  uint32_t pc_of(const Instruction& instruction) const {
    return static_cast<uint32_t>(&instruction - function->code.data());
  }
  Site site_of(const Instruction& instruction) const { return first_site + pc_of(instruction); }
  uint32_t end_row() const { return first_row + function->register_count; }
  uint32_t end_loop() const { return first_loop + static_cast<uint32_t>(function->loops.size()); }
  uint64_t frame_end() const { return frame_start + function->frame_bytes; }

  // Returns how the instruction's result is used, including by the callers to which it is returned.
  UseFlags uses_of(const Instruction& instruction) const {
    const UseFlags& own = instruction.uses;
    return {.used = own.used || (own.returned && result.used),
            .decides_loop = own.decides_loop || (own.returned && result.decides_loop),
            .decides_compare_and_swap =
                own.decides_compare_and_swap || (own.returned && result.decides_compare_and_swap),
            .decides_barrier = own.decides_barrier || (own.returned && result.decides_barrier)};
  }
};

// Safe to use from several threads.
class CallTree {
 public:
  explicit CallTree(const VectorUnit& unit) : unit_(unit) {}

  const VectorUnit& unit() const { return unit_; }

  const CallFrame& enter_kernel(const Program& program, const Function& kernel);

  // Returns the callee's frame, or null if the calls nest too deeply or the tree grows too large.
  const CallFrame* enter(const CallFrame& caller, const Instruction& call) {
    const CallFrame* known = caller.callees[caller.pc_of(call)].load(std::memory_order_acquire);
    return known != nullptr ? known : enter_first(caller, call);
  }

  const CallFrame& frame_of_site(Site site) const;
  const Instruction& instruction_at(Site site) const;

  // Returns the innermost line in the site's chain of calls that is in one of the student's files.
  SourceLine line_of(Site site) const;

 private:
  const CallFrame* enter_first(const CallFrame& caller, const Instruction& call);
  const CallFrame& add(CallFrame frame);

  const VectorUnit& unit_;
  mutable std::mutex mutex_;
  std::map<const Function*, CompiledFunction> code_;

  std::deque<CallFrame> frames_;
  std::map<const Function*, const CallFrame*> kernels_;
  size_t sites_ = 0;
};

}  // namespace warplab::sim
