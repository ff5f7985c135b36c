#include "simulator/decode/decode.hpp"

#include "simulator/decode/bypasses.hpp"
#include "simulator/decode/dependences.hpp"
#include "simulator/program/program.hpp"

namespace warplab::sim {
namespace {

// A struct is copied by several stores from one expression, or byte by byte in a loop.
void mark_aggregate_copies(Draft& draft) {
  for (uint32_t index = 0; index < draft.blocks.size(); ++index) {
    BasicBlock& block = draft.blocks[index];
    Instruction* previous = nullptr;
    for (Instruction& store : block.code) {
      if (store.op != Op::kStore || store.in_frame) continue;
      store.copies_aggregate =
          store.type.bytes == 1 && (block.taken == index || block.next == index);
      if (previous != nullptr && previous->location == store.location) {
        previous->copies_aggregate = store.copies_aggregate = true;
      }
      previous = &store;
    }
  }
}

bool needs_jump(const BasicBlock& block, uint32_t index) {
  return !block.branches() && block.next != kNowhere && block.next != index + 1;
}

std::vector<uint32_t> place_blocks(const Draft& draft) {
  std::vector<uint32_t> starts;
  size_t end = 0;
  for (uint32_t index = 0; index < draft.blocks.size(); ++index) {
    starts.push_back(static_cast<uint32_t>(end));
    end += draft.blocks[index].code.size() + (needs_jump(draft.blocks[index], index) ? 1 : 0);
  }
  return starts;
}

void emit_code(Draft& draft, const Flow& flow, const std::vector<uint32_t>& starts) {
  std::vector<Instruction>& code = draft.function.code;
  for (uint32_t index = 0; index < draft.blocks.size(); ++index) {
    BasicBlock& block = draft.blocks[index];
    std::move(block.code.begin(), block.code.end(), std::back_inserter(code));
    if (needs_jump(block, index)) {
      code.push_back({.op = Op::kJump,
                      .target = starts[block.next],
                      .work = Work::kFree,
                      .location = code.empty() ? ptx::Location{} : code.back().location});
    } else if (block.branches()) {
      code.back().target = starts[block.taken];
      code.back().otherwise = starts[block.next];
      const uint32_t join = flow.post_dominator[index];
      if (join != kNowhere) code.back().join = starts[join];
    }
  }
}

}  // namespace

Function decode(Program& program, uint32_t module, const ptx::Function& syntax) {
  Draft draft = lower(program, module, syntax);
  simplify_graph(draft);
  // An optimiser has left only escaping variables in the frame, and may reach them from above.
  if (!program.options().optimised) promote_stack_slots(draft);
  remove_copies(draft);
  mark_aggregate_copies(draft);

  const Flow flow = analyse_flow(draft);
  const Liveness liveness = find_liveness(draft, flow);
  trace_dependences(draft, flow, liveness);
  undefine_at_entry(draft, liveness);
  compact_registers(draft, liveness);

  const std::vector<uint32_t> starts = place_blocks(draft);
  find_bypasses(draft, flow, starts);
  emit_code(draft, flow, starts);

  Function function = std::move(draft.function);
  function.name = source_name(syntax.name);
  function.module = module;
  for (const uint64_t value : draft.constants) {
    function.constants.insert(function.constants.end(), program.warp_size(), value);
  }
  return function;
}

}  // namespace warplab::sim
