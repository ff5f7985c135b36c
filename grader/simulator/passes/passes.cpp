// The order of the passes, and the layout of the blocks as one run of code.
#include "simulator/passes/passes.hpp"

#include <utility>

#include "simulator/passes/dependences.hpp"
#include "simulator/passes/skipped_waits.hpp"

namespace warplab::sim {
namespace {

// Marks the stores that look like the copy of a struct: several stores from one expression, or
// single bytes stored in a loop.
void mark_aggregate_copies(ControlFlowGraph& graph) {
  for (uint32_t index = 0; index < graph.blocks.size(); ++index) {
    BasicBlock& block = graph.blocks[index];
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

// Rewrites two idioms of unoptimised code into forms that have vector handlers. A sign-extending
// load of an int becomes a load and an extension, and the extraction of a word's top field becomes
// a shift.
void prefer_whole_words(ControlFlowGraph& graph) {
  for (BasicBlock& block : graph.blocks) {
    for (auto at = block.code.begin(); at != block.code.end(); ++at) {
      if (at->opcode == Opcode::kExtractField && at->type.kind == Type::kUnsigned &&
          graph.value_of(at->in[1]) == 32 - 8 * at->type.bytes) {
        at->opcode = Opcode::kShiftRight;
        at->type = kU32;
      }
      if (at->op != Op::kLoad || !at->widens || at->type != Type{Type::kSigned, 4} ||
          at->out.size() != 1)
        continue;
      const Operand word = graph.new_register();
      Instruction extension = graph.extract_field(word, 0, at->type);
      extension.out = std::exchange(at->out, {word});
      at->widens = false;
      extension.location = at->location;
      at = block.code.insert(at + 1, std::move(extension));
    }
  }
}

bool needs_jump(const BasicBlock& block, uint32_t index) {
  return !block.branches() && block.next != kNowhere && block.next != index + 1;
}

std::vector<uint32_t> place_blocks(const ControlFlowGraph& graph) {
  std::vector<uint32_t> starts;
  size_t end = 0;
  for (uint32_t index = 0; index < graph.blocks.size(); ++index) {
    starts.push_back(static_cast<uint32_t>(end));
    end += graph.blocks[index].code.size() + (needs_jump(graph.blocks[index], index) ? 1 : 0);
  }
  return starts;
}

void emit_code(ControlFlowGraph& graph, const FlowAnalysis& flow,
               const std::vector<uint32_t>& starts) {
  std::vector<Instruction>& code = graph.function.code;
  for (uint32_t index = 0; index < graph.blocks.size(); ++index) {
    BasicBlock& block = graph.blocks[index];
    std::move(block.code.begin(), block.code.end(), std::back_inserter(code));
    if (needs_jump(block, index)) {
      code.push_back({.op = Op::kJump,
                      .target = starts[block.next],
                      .is_free = true,
                      .location = code.empty() ? ptx::Location{} : code.back().location});
    } else if (block.branches()) {
      code.back().target = starts[block.taken];
      code.back().otherwise = starts[block.next];
      const uint32_t reconvergence = flow.post_dominator[index];
      if (reconvergence != kNowhere) code.back().reconvergence = starts[reconvergence];
    }
  }
}

}  // namespace

Function run_passes(ControlFlowGraph graph, bool optimised) {
  simplify_graph(graph);
  // Optimised code has only escaping variables left in its frame, and may address them with
  // negative offsets, which promote_stack_slots assumes never happens.
  if (!optimised) {
    promote_stack_slots(graph);
    prefer_whole_words(graph);
  }
  remove_copies(graph);
  find_wide_results(graph);
  mark_aggregate_copies(graph);

  const FlowAnalysis flow = analyse_flow(graph);
  const Liveness liveness = find_liveness(graph, flow);
  analyse_dependences(graph, flow, liveness);
  undefine_at_entry(graph, liveness);
  compact_registers(graph, liveness);

  const std::vector<uint32_t> starts = place_blocks(graph);
  find_skipped_waits(graph, flow, starts);
  emit_code(graph, flow, starts);

  graph.function.constants = std::move(graph.constants);
  return std::move(graph.function);
}

}  // namespace warplab::sim
