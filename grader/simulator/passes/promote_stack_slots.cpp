// Unoptimised code keeps every variable in its stack frame. Like LLVM's mem2reg, this pass moves
// those whose address never escapes into registers. That wins back the speed without changing any
// other access.
//
// Debug information does not name everything in a frame. So a pointer that escapes is assumed to
// reach anything above it, and only the slots below all such pointers are promoted. A pointer to a
// variable that debug information does name is tagged with that variable, so that the executor can
// check its bounds.
#include <algorithm>
#include <map>

#include "simulator/passes/passes.hpp"
#include "simulator/passes/registers.hpp"

namespace warplab::sim {
namespace {

struct FramePointer {
  uint64_t offset;
  uint64_t object;  // the lowest offset that pointers derived from it may reach
  bool is_base;     // the start of the frame: each object's pointer is one addition away
  uint32_t variable = kNowhere;
};

using FramePointers = std::vector<std::optional<FramePointer>>;

struct StackSlot {
  uint64_t end = 0;
  Operand reg = 0;
};

using StackSlots = std::map<uint64_t, StackSlot>;

// Returns the local variable at `offset`. Variables of different scopes may share an offset, and
// then this returns the largest.
uint32_t variable_at(const Function& function, uint64_t offset) {
  uint32_t found = kNowhere;
  for (uint32_t i = 0; i < function.locals.size(); ++i) {
    const ptx::Declaration& local = function.locals[i];
    if (local.offset == offset &&
        (found == kNowhere || local.type->bytes > function.locals[found].type->bytes))
      found = i;
  }
  return found;
}

bool stays_within(const Function& function, const FramePointer& pointer, uint64_t offset,
                  uint64_t bytes) {
  uint64_t start = 0;
  uint64_t end = function.frame_bytes;
  if (pointer.variable != kNowhere) {
    start = function.locals[pointer.variable].offset;
    end = start + function.locals[pointer.variable].type->bytes;
  }
  return offset >= start && offset < end && offset + bytes <= end;
}

std::optional<FramePointer> derive(const ControlFlowGraph& graph, const Instruction& instruction,
                                   const FramePointers& pointers) {
  if (instruction.op == Op::kFrameAddress) {
    return FramePointer{instruction.offset, instruction.offset, true};
  }
  if (!instruction.is_pure() || instruction.in.empty() || !is_register(instruction.in[0]))
    return {};
  const std::optional<FramePointer> from = pointers[instruction.in[0]];
  if (!from || instruction.op == Op::kMove) return from;

  const std::optional<uint64_t> step =
      instruction.in.size() == 2 ? graph.value_of(instruction.in[1]) : std::nullopt;
  if (!step || instruction.type.bytes != 8) return {};
  // Compilers write an addition to an aligned pointer as an `or`.
  const bool ors_low_bits =
      instruction.opcode == Opcode::kOr && *step < 16 && (from->offset & *step) == 0;
  const bool adds = instruction.opcode == Opcode::kAdd;
  if (!adds && !ors_low_bits) return {};
  const uint64_t offset = from->offset + *step;
  if (offset > graph.function.frame_bytes) return {};
  if (from->is_base && adds)
    return FramePointer{offset, offset, false, variable_at(graph.function, offset)};
  return FramePointer{offset, std::min(offset, from->object), false, from->variable};
}

FramePointers fold_frame_pointers(ControlFlowGraph& graph) {
  const RegisterUsage usage = count_usage(graph);
  FramePointers pointers(graph.function.register_count);
  graph.for_each_instruction([&](Instruction& instruction) {
    if (instruction.out.size() != 1 || usage.writes[instruction.out[0]] != 1) return;
    const Operand result = instruction.out[0];
    const std::optional<FramePointer> pointer = derive(graph, instruction, pointers);
    if (!pointer) return;
    pointers[result] = pointer;
    instruction =
        with_result(instruction, frame_address(pointer->offset, pointer->variable), result);
  });
  return pointers;
}

// Marks the accesses at known offsets, and returns the lowest offset that others could reach.
uint64_t find_escapes(ControlFlowGraph& graph, const FramePointers& pointers) {
  uint64_t lowest = graph.function.frame_bytes;
  graph.for_each_instruction([&](Instruction& instruction) {
    if (instruction.op == Op::kFrameAddress && !pointers[instruction.out[0]]) {
      lowest = std::min(lowest, instruction.offset);
    }
    for (size_t i = 0; i < instruction.in.size(); ++i) {
      if (!is_register(instruction.in[i])) continue;
      const std::optional<FramePointer>& pointer = pointers[instruction.in[i]];
      if (!pointer) continue;
      const uint64_t offset = pointer->offset + instruction.offset;
      if (i == 0 && (instruction.op == Op::kLoad || instruction.op == Op::kStore) &&
          stays_within(graph.function, *pointer, offset, instruction.access_bytes()) &&
          offset % instruction.access_bytes() == 0) {
        instruction.in_frame = true;
        instruction.frame_offset = static_cast<uint32_t>(offset);
      } else {
        lowest = std::min(lowest, pointer->object);
      }
    }
  });
  return lowest;
}

// An access is promoted whole or not at all, so the limit is lowered until no access straddles it.
uint64_t lower_limit_to_whole_accesses(ControlFlowGraph& graph, uint64_t limit) {
  for (uint64_t before = UINT64_MAX; before != limit;) {
    before = limit;
    graph.for_each_instruction([&](const Instruction& access) {
      if (access.in_frame && access.frame_offset + access.access_bytes() > limit) {
        limit = std::min<uint64_t>(limit, access.frame_offset);
      }
    });
  }
  return limit;
}

// Elements are aligned, so two that overlap are nested, and the outer one fits a register.
StackSlots find_slots(ControlFlowGraph& graph, uint64_t limit) {
  StackSlots slots;
  graph.for_each_instruction([&](const Instruction& access) {
    if (!access.in_frame || access.frame_offset >= limit) return;
    for (size_t i = 0; i < access.elements(); ++i) {
      const uint64_t start = access.frame_offset + i * access.type.bytes;
      slots[start].end = std::max(slots[start].end, start + access.type.bytes);
    }
  });
  uint64_t covered = 0;
  for (auto slot = slots.begin(); slot != slots.end();) {
    if (slot->first < covered) {
      slot = slots.erase(slot);
    } else {
      covered = slot->second.end;
      (slot++)->second.reg = graph.new_register();
    }
  }
  return slots;
}

Instruction use_slot(ControlFlowGraph& graph, const Instruction& access, size_t element,
                     const StackSlots& slots) {
  const uint64_t start = access.frame_offset + element * access.type.bytes;
  const auto& [slot_start, slot] = *std::prev(slots.upper_bound(start));
  const bool whole = slot.end - slot_start == access.type.bytes;
  const uint64_t shift = (start - slot_start) * 8;
  if (access.op == Op::kLoad) {
    const bool plain = whole && !access.widens;
    return with_result(
        access, plain ? copy_of(slot.reg) : graph.extract_field(slot.reg, shift, access.type),
        access.out[element]);
  }
  const Operand value = access.in[element + 1];
  return with_result(
      access, whole ? copy_of(value) : graph.insert_field(slot.reg, value, shift, access.type),
      slot.reg);
}

}  // namespace

void promote_stack_slots(ControlFlowGraph& graph) {
  const uint64_t escapes_from = find_escapes(graph, fold_frame_pointers(graph));
  const uint64_t limit = lower_limit_to_whole_accesses(graph, escapes_from);
  const StackSlots slots = find_slots(graph, limit);
  for (BasicBlock& block : graph.blocks) {
    std::vector<Instruction> code;
    for (Instruction& instruction : block.code) {
      if (!instruction.in_frame || instruction.frame_offset >= limit) {
        code.push_back(std::move(instruction));
        continue;
      }
      for (size_t i = 0; i < instruction.elements(); ++i) {
        code.push_back(use_slot(graph, instruction, i, slots));
      }
    }
    block.code = std::move(code);
  }
  if (limit == graph.function.frame_bytes) graph.function.frame_bytes = 0;
}

}  // namespace warplab::sim
