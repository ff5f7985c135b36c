#include "simulator/ptxas/values.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace warplab::sim {
namespace {

// For each instruction, those that may have written its inputs, in the order of the inputs.
using Writers = std::vector<std::vector<std::vector<uint32_t>>>;

Writers find_writers(const Function& function) {
  const auto is_temporary = [&](Operand reg) {
    return static_cast<uint32_t>(reg) >= function.first_temporary;
  };
  std::vector<std::vector<uint32_t>> by_register(function.register_count);
  for (uint32_t pc = 0; pc < function.code.size(); ++pc) {
    for (const Operand out : function.code[pc].out) by_register[out].push_back(pc);
  }
  Writers writers(function.code.size());
  for (uint32_t pc = 0; pc < function.code.size(); ++pc) {
    for (const Operand in : function.code[pc].in)
      writers[pc].push_back(is_register(in) ? by_register[in] : std::vector<uint32_t>{});
    for (const Operand out : function.code[pc].out) {
      if (is_temporary(out)) by_register[out] = {pc};
    }
  }
  return writers;
}

bool differs_by_lane(const Instruction& instruction) {
  if (instruction.opcode == Opcode::kReadSpecial)
    return instruction.special < SpecialRegister::kBlockSizeX;
  return instruction.op == Op::kAtomic || instruction.op == Op::kWarpOperation ||
         instruction.op == Op::kCall;
}

bool is_low_word_mask(const Function& function, Operand operand) {
  return !is_register(operand) && function.constants[~operand] >> 32 == 0;
}

// Whether the high half of the result is zero, given which earlier results are narrow.
bool has_narrow_result(const Function& function, uint32_t pc, const Writers& writers,
                       const std::vector<bool>& is_narrow) {
  const Instruction& instruction = function.code[pc];
  const auto is_narrow_input = [&](size_t i) {
    return is_register(instruction.in[i])
               ? std::ranges::all_of(writers[pc][i],
                                     [&](uint32_t other) { return is_narrow[other]; })
               : is_low_word_mask(function, instruction.in[i]);
  };
  if (instruction.op == Op::kWarpOperation) return instruction.opcode >= Opcode::kVoteBallot;
  if (instruction.op != Op::kCompute) return false;
  if (instruction.opcode == Opcode::kExtend)
    return instruction.type.kind != Type::kSigned && instruction.type.bytes <= 4;
  if (instruction.opcode == Opcode::kAnd) return is_narrow_input(0) || is_narrow_input(1);
  return instruction.opcode == Opcode::kPopCount && is_narrow_input(0);
}

// Finds the arithmetic whose result an earlier instruction has worked out from the same values.
void find_repeats(const Function& function, const Writers& writers,
                  std::vector<ValueFacts>& facts) {
  std::vector<int64_t> numbers(function.code.size());  // the first instruction with that value
  std::iota(numbers.begin(), numbers.end(), 0);
  std::map<std::vector<int64_t>, int64_t> known;
  for (uint32_t pc = 0; pc < numbers.size(); ++pc) {
    const Instruction& instruction = function.code[pc];
    // There are too few predicates to keep a comparison for later.
    if (instruction.op != Op::kCompute || !is_lanewise(instruction.opcode) ||
        is_comparison(instruction.opcode) || facts[pc].is_merged ||
        std::ranges::any_of(writers[pc], [](const auto& any) { return any.size() > 1; }))
      continue;
    std::vector<int64_t> key = {static_cast<int64_t>(instruction.opcode), instruction.type.kind,
                                instruction.type.bytes};
    for (size_t i = 0; i < instruction.in.size(); ++i)
      key.push_back(writers[pc][i].size() == 1 ? numbers[writers[pc][i][0]] : instruction.in[i]);
    numbers[pc] = known.try_emplace(key, pc).first->second;
    facts[pc].is_repeat = numbers[pc] != pc;
  }
}

// Marks all that follows from the marked instructions along `next`.
template <typename Next>
void spread(std::vector<bool>& marked, Next next) {
  std::vector<uint32_t> pending;
  for (uint32_t pc = 0; pc < marked.size(); ++pc) {
    if (marked[pc]) pending.push_back(pc);
  }
  while (!pending.empty()) {
    const uint32_t pc = pending.back();
    pending.pop_back();
    for (const uint32_t other : next(pc)) {
      if (marked[other]) continue;
      marked[other] = true;
      pending.push_back(other);
    }
  }
}

}  // namespace

std::vector<ValueFacts> analyse_values(const Function& function) {
  const std::vector<Instruction>& code = function.code;
  const Writers writers = find_writers(function);
  std::vector<ValueFacts> facts(code.size());
  std::vector<bool> varies(code.size());
  std::vector<bool> is_data(code.size());
  std::vector<bool> addresses_shared(code.size());
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    const Instruction& instruction = code[pc];
    for (const std::vector<uint32_t>& of_input : writers[pc]) {
      for (const uint32_t writer : of_input) facts[writer].readers.push_back(pc);
    }
    facts[pc].is_local = std::ranges::all_of(instruction.out, [&](Operand out) {
      return static_cast<uint32_t>(out) >= function.first_temporary;
    });
    varies[pc] = differs_by_lane(instruction);
    is_data[pc] = !instruction.is_pure() && instruction.op != Op::kUndefine;
    for (const std::vector<uint32_t>& of_input : writers[pc]) {
      for (const uint32_t writer : of_input) facts[writer].is_merged |= of_input.size() > 1;
    }
    if (!instruction.accesses_memory() || instruction.space != ptx::Space::kShared) continue;
    for (const uint32_t writer : writers[pc][0]) addresses_shared[writer] = code[writer].is_pure();
  }

  const auto readers = [&](uint32_t pc) { return facts[pc].readers; };
  spread(varies, readers);
  spread(is_data, readers);
  spread(addresses_shared, [&](uint32_t pc) {
    std::vector<uint32_t> inputs;
    for (const std::vector<uint32_t>& of_input : writers[pc])
      std::ranges::copy_if(of_input, std::back_inserter(inputs),
                           [&](uint32_t writer) { return code[writer].is_pure(); });
    return inputs;
  });
  std::vector<bool> is_narrow(code.size());
  for (int round = 0; round < 2; ++round) {  // the blocks are not in the order in which they run
    for (uint32_t pc = 0; pc < code.size(); ++pc)
      is_narrow[pc] = has_narrow_result(function, pc, writers, is_narrow);
  }
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    facts[pc].is_uniform = !varies[pc];
    facts[pc].is_index = !is_data[pc];
    facts[pc].is_narrow = addresses_shared[pc] || is_narrow[pc];
    facts[pc].has_uniform_address =
        code[pc].accesses_memory() &&
        std::ranges::none_of(writers[pc][0], [&](uint32_t writer) { return varies[writer]; });
  }
  find_repeats(function, writers, facts);
  return facts;
}

std::vector<uint32_t> successors_of(const Function& function, uint32_t pc) {
  const Instruction& instruction = function.code[pc];
  switch (instruction.op) {
    case Op::kJump:
      return {instruction.target};
    case Op::kBranch:
      return {instruction.target, instruction.otherwise};
    case Op::kReturn:
    case Op::kExit:
    case Op::kStop:
      return {};
    default:
      return pc + 1 < function.code.size() ? std::vector{pc + 1} : std::vector<uint32_t>{};
  }
}

}  // namespace warplab::sim
