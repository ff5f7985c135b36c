#include "simulator/passes/dependences.hpp"

#include <algorithm>
#include <unordered_set>

namespace warplab::sim {
namespace {

// Each loop costs a few passes over the whole function, so the product is limited.
constexpr size_t kMaxLoopsTimesInstructions = 10'000'000;

struct Located {
  Instruction* instruction;
  uint32_t block;
};

// A backward slice: the instructions within `region` on which some seed instructions depend.
class Slice {
 public:
  enum Dependences : uint8_t { kDataOnly, kDataAndControl };

  Slice(ControlFlowGraph& graph, const FlowAnalysis& flow, const BlockSet& region,
        Dependences dependences)
      : graph_(graph), flow_(flow), region_(region), dependences_(dependences) {
    for (uint32_t block = 0; block < region.size(); ++block) {
      if (!region[block]) continue;
      for (Instruction& instruction : graph.blocks[block].code) {
        all_.push_back({&instruction, block});
        for (const Operand result : instruction.out) writers_[result].push_back(all_.back());
        if (instruction.op == Op::kStore) stores_[slot_of(instruction)].push_back(all_.back());
        has_barrier_ |= instruction.op == Op::kBarrier;
      }
    }
  }

  // Stops the slice from following values that pass between threads through memory.
  void stay_within_thread() { has_barrier_ = false; }

  template <typename Predicate>
  void grow_from(Predicate is_seed) {
    for (const Located& candidate : all_) {
      if (is_seed(*candidate.instruction, candidate.block)) add(candidate);
    }
    while (!pending_.empty()) {
      const Located next = pending_.back();
      pending_.pop_back();
      follow(next);
    }
  }

  const std::unordered_set<Instruction*>& instructions() const { return instructions_; }
  bool reads(Operand reg) const { return registers_.contains(reg); }
  bool region_writes(Operand reg) const { return writers_.contains(reg); }

 private:
  static uint32_t slot_of(const Instruction& access) {
    return access.in_frame ? access.frame_offset : kNowhere;
  }

  void add(const Located& located) {
    if (instructions_.insert(located.instruction).second) pending_.push_back(located);
  }

  template <typename Map, typename Key>
  void add_all(const Map& map, Key key) {
    if (const auto found = map.find(key); found != map.end()) {
      for (const Located& located : found->second) add(located);
    }
  }

  void follow(const Located& located) {
    const Instruction& instruction = *located.instruction;
    for (const Operand operand : instruction.in) {
      if (is_register(operand) && registers_.insert(operand).second) add_all(writers_, operand);
    }
    // Outside the frame, a store is taken to feed a load only if the region has a barrier, as when
    // one thread broadcasts a value to its block.
    if (instruction.op == Op::kLoad && (instruction.in_frame || has_barrier_) &&
        slots_.insert(slot_of(instruction)).second) {
      add_all(stores_, slot_of(instruction));
    }
    if (dependences_ == kDataOnly || !blocks_.insert(located.block).second) return;
    for (const uint32_t controlling_branch : flow_.control_dependences[located.block]) {
      if (region_[controlling_branch])
        add({&graph_.blocks[controlling_branch].code.back(), controlling_branch});
    }
  }

  ControlFlowGraph& graph_;
  const FlowAnalysis& flow_;
  const BlockSet& region_;
  Dependences dependences_;
  bool has_barrier_ = false;
  std::vector<Located> all_;
  std::unordered_map<Operand, std::vector<Located>> writers_;
  std::unordered_map<uint32_t, std::vector<Located>> stores_;
  std::vector<Located> pending_;
  std::unordered_set<Instruction*> instructions_;
  std::unordered_set<Operand> registers_;
  std::unordered_set<uint32_t> slots_;   // whose stores are already in the slice
  std::unordered_set<uint32_t> blocks_;  // whose controlling branches are already in it
};

bool has_effect(const Instruction& instruction) {
  return !instruction.is_pure() && instruction.op != Op::kReturn;
}

bool reads_outside(const Instruction& instruction) {
  return instruction.op == Op::kAtomic || instruction.op == Op::kCall ||
         (instruction.op == Op::kLoad && !instruction.in_frame);
}

void trace_uses(ControlFlowGraph& graph, const FlowAnalysis& flow) {
  const BlockSet everywhere(graph.blocks.size(), true);
  Slice used(graph, flow, everywhere, Slice::kDataOnly);
  used.grow_from([](const Instruction& instruction, uint32_t) { return has_effect(instruction); });
  Slice returned(graph, flow, everywhere, Slice::kDataAndControl);
  returned.grow_from([](const Instruction& instruction, uint32_t) {
    return instruction.op == Op::kReturn && !instruction.in.empty();
  });

  graph.for_each_instruction([&](Instruction& instruction) {
    // A call with no result in a register may have returned a struct.
    instruction.uses.used = (instruction.op == Op::kCall && instruction.out.empty()) ||
                            std::any_of(instruction.out.begin(), instruction.out.end(),
                                        [&](Operand result) { return used.reads(result); });
    instruction.uses.returned = returned.instructions().contains(&instruction);
  });
}

// Sets `flag` on every instruction that decides whether, or with what operands, an instruction that
// satisfies `is_goal` runs.
void mark_deciders(ControlFlowGraph& graph, const FlowAnalysis& flow,
                   bool (*is_goal)(const Instruction&), bool UseFlags::*flag) {
  bool has_goal = false;
  graph.for_each_instruction([&](const Instruction& any) { has_goal |= is_goal(any); });
  if (!has_goal) return;
  const BlockSet everywhere(graph.blocks.size(), true);
  Slice deciders(graph, flow, everywhere, Slice::kDataAndControl);
  deciders.stay_within_thread();
  deciders.grow_from([&](const Instruction& any, uint32_t) { return is_goal(any); });
  for (Instruction* instruction : deciders.instructions()) instruction->uses.*flag = true;
}

Slice exit_test_of(ControlFlowGraph& graph, const FlowAnalysis& flow, const NaturalLoop& loop) {
  const auto leaves = [&](uint32_t block) { return !loop.body[block] && flow.can_return[block]; };
  Slice exit_test(graph, flow, loop.body, Slice::kDataAndControl);
  exit_test.grow_from([&](const Instruction& instruction, uint32_t block) {
    return instruction.op == Op::kBranch &&
           (leaves(graph.blocks[block].taken) || leaves(graph.blocks[block].next));
  });
  return exit_test;
}

std::vector<uint32_t> counters_in(const Slice& exit_test) {
  constexpr size_t kMaxCounters = 8;
  std::set<uint32_t> words;
  for (const Instruction* store : exit_test.instructions()) {
    if (store->op == Op::kStore && store->in_frame) words.insert(store->frame_offset / 4 * 4);
  }
  return {words.begin(), std::next(words.begin(), std::min(words.size(), kMaxCounters))};
}

// Returns whether the loop's exit depends on memory that it reads each time round.
bool mark_deciding_reads(ControlFlowGraph& graph, const FlowAnalysis& flow, const NaturalLoop& loop,
                         const Slice& exit_test) {
  std::unordered_set<Operand> polled;
  for (Instruction* instruction : exit_test.instructions()) {
    if (!reads_outside(*instruction)) continue;
    instruction->uses.decides_loop = true;
    polled.insert(instruction->out.begin(), instruction->out.end());
  }
  if (polled.empty()) return false;

  // In `seen = *flag; while (!seen) seen = *flag;` the first read decides as much as the second.
  const BlockSet everywhere(graph.blocks.size(), true);
  Slice first_value(graph, flow, everywhere, Slice::kDataOnly);
  first_value.grow_from([&](const Instruction& instruction, uint32_t block) {
    return !loop.body[block] && instruction.out.size() == 1 &&
           exit_test.reads(instruction.out[0]) && exit_test.region_writes(instruction.out[0]);
  });
  for (Instruction* instruction : first_value.instructions()) {
    instruction->uses.decides_loop |= reads_outside(*instruction);
    instruction->uses.seeds_loop |= !exit_test.instructions().contains(instruction);
  }
  return true;
}

// Returns the registers that carry the loop's state between iterations. A counter on which no
// effect in the loop depends is left out, so a wait loop that counts its tries is still seen to
// spin.
std::vector<Operand> state_of(ControlFlowGraph& graph, const FlowAnalysis& flow,
                              const NaturalLoop& loop, const std::set<Operand>& live_at_head) {
  Slice effects(graph, flow, loop.body, Slice::kDataOnly);
  effects.grow_from(
      [](const Instruction& instruction, uint32_t) { return has_effect(instruction); });
  std::vector<Operand> state;
  std::copy_if(live_at_head.begin(), live_at_head.end(), std::back_inserter(state),
               [&](Operand reg) { return effects.reads(reg) && effects.region_writes(reg); });
  return state;
}

// A loop is reported at the line of the first access or test in its head.
ptx::Location location_of(const BasicBlock& head) {
  if (head.code.empty()) return {};
  const auto first_effect = std::find_if(head.code.begin(), head.code.end(), has_effect);
  return (first_effect != head.code.end() ? *first_effect : head.code.front()).location;
}

}  // namespace

void analyse_dependences(ControlFlowGraph& graph, const FlowAnalysis& flow,
                         const Liveness& liveness) {
  size_t instructions = 0;
  for (const BasicBlock& block : graph.blocks) instructions += block.code.size();
  if (flow.loops.size() * instructions > kMaxLoopsTimesInstructions) {
    throw ptx::Error("a function has too many loops for its length");
  }

  trace_uses(graph, flow);
  mark_deciders(
      graph, flow, [](const Instruction& any) { return any.swaps; },
      &UseFlags::decides_compare_and_swap);
  mark_deciders(
      graph, flow, [](const Instruction& any) { return any.op == Op::kBarrier; },
      &UseFlags::decides_barrier);
  for (const NaturalLoop& loop : flow.loops) {
    for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
      for (Instruction& instruction : graph.blocks[block].code)
        instruction.in_loop |= loop.body[block];
    }
    const Slice exit_test = exit_test_of(graph, flow, loop);
    graph.function.loops.push_back(
        {.state = state_of(graph, flow, loop, liveness[loop.head]),
         .counters = counters_in(exit_test),
         .size = static_cast<uint32_t>(std::count(loop.body.begin(), loop.body.end(), true)),
         .polls = mark_deciding_reads(graph, flow, loop, exit_test)});
  }
  for (const NaturalLoop& loop : flow.inner_loops)
    mark_deciding_reads(graph, flow, loop, exit_test_of(graph, flow, loop));
  for (uint32_t i = 0; i < flow.loops.size(); ++i) {
    BasicBlock& head = graph.blocks[flow.loops[i].head];
    head.code.insert(
        head.code.begin(),
        Instruction{
            .op = Op::kLoopHead, .loop = i, .is_free = true, .location = location_of(head)});
  }
}

}  // namespace warplab::sim
