#include "simulator/ptxas/schedule.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace warplab::sim {
namespace {

// The registers that ptxas spends on results of loads that nothing has used yet. For shared
// memory it spends up to half of a thread's.
constexpr int kRegistersForGlobalLoads = 24;
constexpr int kLeastForSharedLoads = 16;

struct Node {
  MachineInstruction instruction;
  std::vector<Source> follows = {};  // these must only be issued first
  int registers = 0;                 // for a load's result
  bool is_shared = false;
};

// The latencies by which ptxas plans.
float planned_latency(const Node& node) {
  const MachineInstruction& instruction = node.instruction;
  if (has_fixed_latency(instruction.kind)) return 4 * instruction.count;
  const bool reads =
      instruction.kind == InstructionClass::kLoad || instruction.kind == InstructionClass::kAtomic;
  return reads && !node.is_shared ? 300 : 25;
}

void add_once(std::vector<Source>& sources, const std::vector<Source>& more) {
  for (const Source source : more) {
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
  }
}

// Turns PTX instructions into machine instructions that name what they depend on.
class DependenceGraph {
 public:
  void add(const Selected& next) {
    const Instruction& instruction = *next.instruction;
    std::vector<Source> needs;
    for (const Operand in : instruction.in) {
      if (is_register(in)) add_once(needs, sources_of(next.first_register + in));
    }
    if (next.is_guarded) add_once(needs, guard_);
    if (next.selection->is_predicated && !next.is_guarded) {
      guard_ = needs;
      is_new_guard_ = true;
    }
    const std::vector<Source> result = add_nodes(next, std::move(needs));
    for (const Operand out : instruction.out) {
      std::vector<Source>& sources = sources_[next.first_register + out];
      // Lanes for which the predicate fails keep their value.
      if (!next.is_guarded || !next.selection->is_merged) sources.clear();
      add_once(sources, result);
    }
    if (has_event(instruction)) ++events;
  }

  std::vector<std::pair<uint32_t, Source>> slow_results() const {
    std::vector<std::pair<uint32_t, Source>> results;
    for (const auto& [reg, sources] : sources_) {
      for (const Source source : sources) {
        if (source < 0 ? ~source != static_cast<Source>(reg)
                       : !has_fixed_latency(nodes[source].instruction.kind))
          results.emplace_back(reg, source);
      }
    }
    return results;
  }

  std::vector<Node> nodes;
  uint32_t events = 0;

 private:
  // Accesses to one space, since the last that nothing may pass.
  struct Accesses {
    std::vector<Source> last_store;
    std::vector<Source> loads;
  };

  struct OpenVector {
    uint64_t address;
    uint64_t shape;
    uint32_t bytes;  // a bit for each that has been accessed
    Source node;
  };

  std::vector<Source> sources_of(uint32_t reg) const {
    const auto found = sources_.find(reg);
    return found != sources_.end() ? found->second : std::vector{~static_cast<Source>(reg)};
  }

  Source emit(const Selected& from, InstructionClass kind, float count, std::vector<Source> needs) {
    nodes.push_back({{kind, count, from.line, std::move(needs)}});
    return static_cast<Source>(nodes.size() - 1);
  }

  // Returns what the instruction's result comes from.
  std::vector<Source> add_nodes(const Selected& next, std::vector<Source> needs) {
    using enum InstructionClass;
    const Instruction& instruction = *next.instruction;
    const Selection& selection = *next.selection;
    if (next.is_dropped || (selection.count == 0 && selection.kind != kStore)) return needs;
    if (const Source* vector = merge_into_vector(next)) {
      if (instruction.op == Op::kStore) store_later(*vector, needs);
      return {*vector};
    }
    if (selection.kind == kStore && instruction.is_async_copy) needs.clear();
    if (instruction.accesses_memory() && instruction.ordering.release &&
        instruction.ordering.scope != Scope::kBlock)
      order_all(emit(next, kFence, 1, {}));
    // A vote finds the leader and the sum, and a shuffle hands the result out.
    if (selection.combines_lanes) {
      needs.push_back(emit(next, kSpecial, 2, {emit(next, kVote, 1, {})}));
      needs = {emit(next, kMove, 3, needs)};
    }

    // To spare registers, ptxas works out the start of an array again under each condition.
    if (instruction.accesses_memory() && next.is_guarded && std::exchange(is_new_guard_, false) &&
        instruction.space != ptx::Space::kShared)
      needs.push_back(emit(next, kMove, 1, {}));

    const Source node = emit(next, selection.kind, selection.count, std::move(needs));
    MachineInstruction& emitted = nodes[node].instruction;
    if (has_event(instruction)) emitted.event = static_cast<int32_t>(events);
    if (selection.kind == kWaitForCopies && instruction.offset != kNowhere)
      emitted.pending_copies = static_cast<uint32_t>(instruction.offset);
    if (instruction.accesses_memory())
      order_access(next, node);
    else if (instruction.op == Op::kEffect || instruction.opcode == Opcode::kSyncWarp)
      order_all(node);
    if (selection.ends_stretch) {
      for (Source earlier = 0; earlier < node; ++earlier) nodes[node].follows.push_back(earlier);
    }
    if (selection.combines_lanes && instruction.uses.used)
      return {emit(next, kMove, 4, {emit(next, kShuffle, 1, {node})})};
    return {node};
  }

  void order_all(Source node) {
    for (Accesses& accesses : accesses_) order_as_store(accesses, node);
    vectors_.clear();
  }

  void order_as_store(Accesses& accesses, Source node) {
    add_once(nodes[node].follows, std::exchange(accesses.last_store, {node}));
    std::ranges::copy(std::exchange(accesses.loads, {}), std::back_inserter(nodes[node].follows));
  }

  void order_access(const Selected& next, Source node) {
    const Instruction& instruction = *next.instruction;
    const bool is_shared = instruction.space == ptx::Space::kShared || next.reaches_shared;
    nodes[node].is_shared = is_shared;
    Accesses& accesses = accesses_[is_shared ? 1 : 0];
    if (instruction.op == Op::kLoad) {
      nodes[node].instruction.is_async_copy = instruction.is_async_copy;
      if (!instruction.is_async_copy)
        nodes[node].registers = registers_for(instruction.access_bytes());
    }
    if (instruction.op != Op::kLoad || instruction.is_strong() || instruction.is_async_copy) {
      order_as_store(accesses, node);
    } else if (!instruction.is_read_only) {
      nodes[node].follows = accesses.last_store;
      accesses.loads.push_back(node);
    }
    if (can_merge(next)) vectors_.push_back(vector_of(next, node));
  }

  static int registers_for(uint32_t bytes) { return static_cast<int>((bytes + 3) / 4); }

  static uint32_t widest_vector(const Selected& access) {
    return std::min(access.selection->alignment, access.place.stride);
  }

  static bool can_merge(const Selected& access) {
    const Instruction& instruction = *access.instruction;
    return access.place.shape != 0 && !instruction.is_strong() && !instruction.is_async_copy &&
           widest_vector(access) > instruction.access_bytes();
  }

  static OpenVector vector_of(const Selected& access, Source node) {
    const uint64_t within = access.place.address % widest_vector(access);
    return {access.place.address - within, access.place.shape,
            ((1U << access.instruction->access_bytes()) - 1) << within, node};
  }

  // ptxas merges accesses to neighbouring words of shared memory into one of up to 16 bytes,
  // whatever their order, unless an access of another kind lies between them.
  const Source* merge_into_vector(const Selected& next) {
    const Instruction& instruction = *next.instruction;
    if (!instruction.accesses_memory() || instruction.space != ptx::Space::kShared) return nullptr;
    if (std::exchange(last_shared_op_, instruction.op) != instruction.op) vectors_.clear();
    if (!can_merge(next)) return nullptr;
    const OpenVector alone = vector_of(next, 0);
    for (OpenVector& open : vectors_) {
      if (open.address != alone.address || open.shape != alone.shape ||
          (open.bytes & alone.bytes) != 0)
        continue;
      const uint32_t bytes = std::bit_ceil<uint32_t>(std::popcount(open.bytes |= alone.bytes));
      nodes[open.node].instruction.vector_bytes = static_cast<uint8_t>(bytes);
      if (instruction.op == Op::kLoad) nodes[open.node].registers = registers_for(bytes);
      return &open.node;
    }
    return nullptr;
  }

  // A merged store waits for all its values. None of them can depend on it, since no load of shared
  // memory lies in between.
  void store_later(Source store, const std::vector<Source>& needs) {
    add_once(nodes[store].instruction.needs, needs);
  }

  std::map<uint32_t, std::vector<Source>> sources_;  // by register
  std::array<Accesses, 2> accesses_;                 // global, and shared
  std::vector<OpenVector> vectors_;
  std::vector<Source> guard_;  // what the latest predicate comes from
  bool is_new_guard_ = false;
  Op last_shared_op_ = Op::kLoad;
};

// A list scheduler. Of the instructions that could be issued, it takes the one with the longest way
// to the end.
class ListScheduler {
 public:
  ListScheduler(const std::vector<Node>& nodes, int registers)
      : nodes_(nodes),
        states_(nodes.size()),
        registers_for_shared_loads_(std::max(kLeastForSharedLoads, registers / 2)) {
    for (Source node = 0; node < std::ssize(nodes); ++node) {
      for (const Source source : nodes[node].instruction.needs) {
        if (source < 0) continue;
        link(source, node, planned_latency(nodes[source]));
        ++states_[source].unissued_readers;
      }
      for (const Source source : nodes[node].follows) link(source, node, 1);
    }
    // A merged store may need a later node, so one pass from the end can leave a height too small.
    for (auto node = static_cast<Source>(nodes.size()); node-- > 0;) {
      states_[node].height = planned_latency(nodes[node]);
      for (const auto& [next, delay] : states_[node].successors)
        states_[node].height = std::max(states_[node].height, delay + states_[next].height);
      if (states_[node].unissued_predecessors == 0) candidates_.push_back(node);
    }
  }

  std::vector<Source> order() {
    std::vector<Source> order;
    while (!candidates_.empty()) {
      const auto best = std::ranges::min_element(candidates_, {}, [&](Source node) {
        const bool fits = has_room_for(node);
        return std::tuple(!fits, fits ? std::max(now_, states_[node].ready) : 0,
                          fits ? -states_[node].height : 0, node);
      });
      order.push_back(*best);
      candidates_.erase(best);
      issue(order.back());
    }
    return order;
  }

 private:
  struct State {
    std::vector<std::pair<Source, float>> successors;
    int unissued_predecessors = 0;
    int unissued_readers = 0;
    float height = 0;
    float ready = 0;
  };

  void link(Source from, Source to, float delay) {
    states_[from].successors.emplace_back(to, delay);
    ++states_[to].unissued_predecessors;
  }

  // A result that this stretch does not read has a register of its own anyway.
  int& held_by(Source node) { return held_[nodes_[node].is_shared ? 1 : 0]; }
  bool has_room_for(Source node) {
    const int room =
        nodes_[node].is_shared ? registers_for_shared_loads_ : kRegistersForGlobalLoads;
    return states_[node].unissued_readers == 0 || nodes_[node].registers == 0 ||
           held_by(node) + nodes_[node].registers <= room;
  }

  void issue(Source node) {
    const float start = std::max(now_, states_[node].ready);
    now_ = start + nodes_[node].instruction.count;
    if (states_[node].unissued_readers != 0) held_by(node) += nodes_[node].registers;
    for (const Source source : nodes_[node].instruction.needs) {
      if (source >= 0 && --states_[source].unissued_readers == 0)
        held_by(source) -= nodes_[source].registers;
    }
    for (const auto& [next, delay] : states_[node].successors) {
      states_[next].ready = std::max(states_[next].ready, start + delay);
      if (--states_[next].unissued_predecessors == 0) candidates_.push_back(next);
    }
  }

  const std::vector<Node>& nodes_;
  std::vector<State> states_;
  int registers_for_shared_loads_;
  std::vector<Source> candidates_;
  std::array<int, 2> held_ = {};  // registers, for global and for shared loads
  float now_ = 0;
};

}  // namespace

Stretch schedule_stretch(std::span<const Selected> straight_code, uint32_t registers) {
  DependenceGraph graph;
  for (const Selected& next : straight_code) graph.add(next);
  const std::vector<Source> order = ListScheduler(graph.nodes, static_cast<int>(registers)).order();

  std::vector<Source> positions(graph.nodes.size());
  for (Source position = 0; position < std::ssize(order); ++position)
    positions[order[position]] = position;
  const auto renumber = [&](Source& source) { source = source < 0 ? source : positions[source]; };
  Stretch stretch{.code = {},
                  .results = graph.slow_results(),
                  .events = graph.events,
                  .repeats_with_poll = straight_code.back().selection->repeats_with_poll};
  for (auto& [reg, source] : stretch.results) renumber(source);
  for (const Source node : order) {
    stretch.code.push_back(std::move(graph.nodes[node].instruction));
    std::ranges::for_each(stretch.code.back().needs, renumber);
  }
  return stretch;
}

}  // namespace warplab::sim
