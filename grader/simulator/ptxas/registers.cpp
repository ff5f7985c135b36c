#include "simulator/ptxas/registers.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "simulator/ir/address_space.hpp"
#include "simulator/ptxas/values.hpp"

namespace warplab::sim {
namespace {

// Predicates, votes, constants and what is the same in all lanes are kept elsewhere.
uint32_t registers_for_result(const Instruction& instruction, const ValueFacts& facts) {
  if (is_comparison(instruction.opcode) || instruction.type == kPredicate) return 0;
  if (facts.is_uniform && instruction.op != Op::kLoad) return 0;
  const bool is_wide = instruction.type.bytes == 8 || instruction.opcode == Opcode::kMultiplyWide ||
                       instruction.opcode == Opcode::kMultiplyWideAdd ||
                       instruction.opcode == Opcode::kToDouble;
  return is_wide && instruction.op != Op::kMove && !facts.is_narrow ? 2 : 1;
}

std::vector<bool> reached_from(const Function& function, std::vector<uint32_t> pending) {
  std::vector<bool> is_reached(function.code.size());
  while (!pending.empty()) {
    const std::vector<uint32_t> successors = successors_of(function, pending.back());
    pending.pop_back();
    for (const uint32_t next : successors) {
      if (!is_reached[next]) pending.push_back(next);
      is_reached[next] = true;
    }
  }
  return is_reached;
}

// Finds the results that follow from one value which is kept anyway, as a count does from a mask.
std::vector<bool> find_derived_values(const Function& function,
                                      const std::vector<ValueFacts>& facts) {
  std::vector<int> inputs(function.code.size());  // any that is not kept counts as two
  for (const ValueFacts& value : facts) {
    for (const uint32_t reader : value.readers)
      inputs[reader] += value.is_index ? 0 : value.readers.size() > 1 ? 1 : 2;
  }
  std::vector<bool> is_derived(inputs.size());
  for (uint32_t pc = 0; pc < inputs.size(); ++pc)
    is_derived[pc] =
        inputs[pc] == 1 && function.code[pc].op == Op::kCompute && !facts[pc].is_merged;
  return is_derived;
}

// The most registers that hold a value at once, if the code runs in the order of the PTX.
uint32_t most_live(const Function& function) {
  const std::vector<Instruction>& code = function.code;
  const std::vector<ValueFacts> facts = analyse_values(function);
  std::vector<std::vector<uint32_t>> predecessors(code.size());
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    for (const uint32_t next : successors_of(function, pc)) predecessors[next].push_back(pc);
  }

  const std::vector<bool> is_derived = find_derived_values(function, facts);

  // Each value is live on every way back from a reader to a writer. A register with several writers
  // holds one value, and a temporary one holds many.
  struct Value {
    uint32_t size = 0;
    bool is_index = true;
    std::vector<uint32_t> writers;
    std::vector<uint32_t> readers;
  };
  std::map<std::pair<Operand, uint32_t>, Value> values;
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    for (const Operand out : code[pc].out) {
      const bool is_temporary = static_cast<uint32_t>(out) >= function.first_temporary;
      auto& [size, is_index, writers, readers] = values[{out, is_temporary ? pc : 0}];
      if (code[pc].op == Op::kUndefine) continue;
      writers.push_back(pc);
      is_index &= facts[pc].is_index || is_derived[pc];
      size = std::max(size, registers_for_result(code[pc], facts[pc]));
      std::ranges::copy_if(facts[pc].readers, std::back_inserter(readers), [&](uint32_t reader) {
        return std::ranges::count(code[reader].in, out);
      });
    }
  }
  std::vector<uint32_t> live(code.size());
  std::vector<uint32_t> indices(code.size());
  std::vector<const void*> last_counted(code.size());
  for (auto& [name, value] : values) {
    auto& [size, is_index, writers, pending] = value;
    // Where only some ways write it, it takes no register before the first of those.
    const std::vector<bool> is_written =
        code[0].op == Op::kUndefine && std::ranges::count(code[0].out, name.first) != 0
            ? reached_from(function, writers)
            : std::vector<bool>();
    while (size != 0 && !pending.empty()) {
      const uint32_t pc = pending.back();
      pending.pop_back();
      if (std::exchange(last_counted[pc], &value) == &value ||
          (!is_written.empty() && !is_written[pc]))
        continue;
      (is_index ? indices : live)[pc] += size;
      for (const uint32_t earlier : predecessors[pc]) {
        if (std::ranges::count(code[earlier].out, name.first) == 0) pending.push_back(earlier);
      }
    }
  }
  // ptxas would rather work an index out again than keep many.
  constexpr uint32_t kIndicesKept = 6;
  for (uint32_t pc = 0; pc < code.size(); ++pc) live[pc] += std::min(indices[pc], kIndicesKept);
  return live.empty() ? 0 : std::ranges::max(live);
}

// Where a loop multiplies floats from shared memory, ptxas spends registers on loading ahead.
bool multiplies_tiles(const Function& function) {
  uint32_t bytes = 0;
  bool multiplies = false;
  for (const Instruction& instruction : function.code) {
    if (instruction.op == Op::kLoad && instruction.space == ptx::Space::kShared &&
        instruction.in_loop)
      bytes += instruction.access_bytes();
    multiplies |= instruction.opcode == Opcode::kFusedMultiplyAdd;
  }
  return multiplies && bytes >= 48;
}

// ptxas keeps to 32 where it can, since that limits nothing. Beyond that it is lavish, up to 128,
// unless it is told the size of a block. If it is told how many must fit, it spends what they
// leave.
uint32_t registers_wanted(const Kernel& kernel) {
  const uint32_t live = most_live(*kernel.function);
  const bool loads_ahead = live >= 15 && multiplies_tiles(*kernel.function);
  uint32_t wanted = 0;
  if (kernel.min_blocks != 0)
    wanted = live * 8 / 5;
  else if (kernel.max_threads != 0)
    wanted = loads_ahead ? live * 7 / 5 : live;
  else if (loads_ahead)
    wanted = std::min(2 * live + 10, std::max(128U, live + 32));
  else if (live >= 32)
    wanted = live * 3 / 2;
  return std::clamp(wanted, std::clamp(live + 12, 16U, 32U), 255U);
}

}  // namespace

// Within launch bounds, ptxas gives up a few registers to let one more block fit.
uint32_t estimate_registers(const Kernel& kernel, uint32_t available) {
  const uint32_t wanted = registers_wanted(kernel);
  if (kernel.max_threads == 0) return wanted;

  const uint64_t threads = round_up(kernel.max_threads, 32);
  const auto allowed_by = [&](uint64_t blocks) {
    return static_cast<uint32_t>(
        std::clamp<uint64_t>(available / (threads * blocks) / 8 * 8, 16, wanted));
  };
  if (kernel.min_blocks != 0) return allowed_by(kernel.min_blocks);
  const uint32_t for_one_more = allowed_by(available / (threads * round_up(wanted, 8)) + 1);
  return wanted > 32 && for_one_more * 6 >= wanted * 5 ? for_one_more : allowed_by(1);
}

}  // namespace warplab::sim
