#include "simulator/cost/issue_costs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "simulator/cost/alignment.hpp"

namespace warplab::sim {
namespace {

// ptxas does not branch around this many instructions or fewer: it puts a predicate on them.
constexpr float kLongestPredicated = 8;

// Fitted: the three operands of a multiply-add often meet in one bank of the register file.
constexpr float kFusedMultiplyAddSlots = 1.2F;

// The length of the sequence that ptxas emits, and of the longest chain within it.
struct Sequence {
  float slots;
  float depth;
};

Sequence sequence_of(const Instruction& instruction) {
  switch (instruction.cost_class) {
    case CostClass::kFree:
      return {0, 0};
    case CostClass::kSimple:
      return {instruction.opcode == Opcode::kFusedMultiplyAdd ? kFusedMultiplyAddSlots : 1, 1};
    // A 64-bit addition nearly always makes an address, in one step with the product before it.
    case CostClass::kWide:
      return instruction.opcode == Opcode::kAdd ? Sequence{1, 1} : Sequence{2, 2};
    case CostClass::kDivide:
      return {instruction.type.kind == Type::kSigned ? 29.0F : 23.0F, 28};
    case CostClass::kWideDivide:
      return {40, 50};
    case CostClass::kSpecial:
      return {4, 4};
  }
  return {1, 1};
}

IssueCost cost_of(const Instruction& instruction, const CardProfile& profile) {
  const auto cost = [](double slots, double latency) {
    return IssueCost{static_cast<float>(slots), static_cast<float>(latency), true};
  };
  switch (instruction.op) {
    case Op::kLoopHead:
    case Op::kJump:
      return {};
    case Op::kBranch:
    case Op::kCall:
    case Op::kReturn:
      return cost(1, profile.branch_cycles);
    case Op::kWarpOperation:
      return cost(1, profile.shuffle_result_cycles);
    default:
      if (instruction.cost_class == CostClass::kFree) return {};
      const Sequence sequence = sequence_of(instruction);
      return cost(sequence.slots, sequence.depth * profile.arithmetic_cycles);
  }
}

// The instructions from `pc` up to `reconvergence`, if they are few and run straight there.
std::optional<std::vector<uint32_t>> short_arm(const Function& function,
                                               const std::vector<IssueCost>& costs, uint32_t pc,
                                               uint32_t reconvergence) {
  std::vector<uint32_t> arm;
  float slots = 0;
  while (pc != reconvergence) {
    if (pc == kNowhere) return std::nullopt;
    const Instruction& instruction = function.code[pc];
    slots += costs[pc].slots;
    // ptxas has the lanes combine their integer atomics, which takes a branch.
    if (instruction.op == Op::kAtomic && instruction.type.kind != Type::kFloat) return std::nullopt;
    const bool is_predicated = instruction.op == Op::kBranch && costs[pc].latency == 0;
    if ((instruction.op > Op::kJump && !is_predicated) || slots > kLongestPredicated ||
        arm.size() == function.code.size()) {
      return std::nullopt;
    }
    arm.push_back(pc);
    pc = is_predicated                 ? instruction.reconvergence
         : instruction.op == Op::kJump ? instruction.target
                                       : pc + 1;
  }
  return arm;
}

// Predicated instructions are issued whether or not a lane wants them, so the branch bears them.
void predicate(const Function& function, uint32_t pc, std::vector<IssueCost>& costs) {
  const Instruction& branch = function.code[pc];
  if (costs[pc].latency == 0) return;
  const auto taken = short_arm(function, costs, branch.target, branch.reconvergence);
  const auto otherwise = short_arm(function, costs, branch.otherwise, branch.reconvergence);
  if (!taken || !otherwise) return;
  costs[pc].slots = costs[pc].latency = 0;
  for (const auto& arm : {*taken, *otherwise}) {
    for (const uint32_t inner : arm) {
      costs[pc].slots += std::exchange(costs[inner].slots, 0);
      if (function.code[inner].op == Op::kBranch)
        costs[pc].predicated_accesses += std::exchange(costs[inner].predicated_accesses, 0);
      if (function.code[inner].op != Op::kLoad && function.code[inner].op != Op::kStore) continue;
      if (costs[inner].predicated_accesses < 0) continue;  // in the arms of two branches
      costs[pc].predicated_accesses += 1;
      costs[inner].predicated_accesses = -1;
    }
  }
}

// ptxas works out the reciprocal of each divisor once.
void share_reciprocals(const Function& function, std::vector<IssueCost>& costs) {
  constexpr float kSlotsWithReciprocal = 5;
  std::set<Operand> divisors;
  for (uint32_t pc = 0; pc < costs.size(); ++pc) {
    const Instruction& instruction = function.code[pc];
    if (instruction.cost_class == CostClass::kDivide && instruction.type.kind != Type::kFloat &&
        !divisors.insert(instruction.in.back()).second) {
      costs[pc].slots = kSlotsWithReciprocal;
    }
  }
}

// ptxas joins a shift or a product to the addition that first reads it.
bool is_fused_into_addition(const Function& function, uint32_t pc) {
  constexpr std::array kScaling = {Opcode::kShiftLeft, Opcode::kShiftRight, Opcode::kMultiply,
                                   Opcode::kMultiplyWide};
  const Instruction& instruction = function.code[pc];
  if (instruction.op != Op::kCompute || std::ranges::count(kScaling, instruction.opcode) == 0)
    return false;
  const auto reader = std::find_if(
      function.code.begin() + pc + 1, function.code.end(),
      [&](const Instruction& other) { return std::ranges::count(other.in, instruction.out[0]); });
  return reader != function.code.end() && reader->op == Op::kCompute &&
         reader->opcode == Opcode::kAdd;
}

// The compiler unrolls a loop by four. If it is straight code that steps through memory by a
// constant, and has no atomic, ptxas unrolls it by four again.
void find_unrolled_loop(const Function& function, uint32_t head, std::vector<IssueCost>& costs) {
  std::map<Operand, int> loads_by_address;
  uint32_t pc = head + 1;
  for (; !function.code[pc].is_control_flow(); ++pc) {
    if (function.code[pc].op == Op::kAtomic) return;
    if (function.code[pc].op == Op::kLoad) ++loads_by_address[function.code[pc].in[0]];
  }
  const auto leads_back = [&](uint32_t next) {
    return (function.code[next].op == Op::kJump ? function.code[next].target : next) == head;
  };
  const Instruction& end = function.code[pc];
  if (end.op != Op::kBranch || !(leads_back(end.target) || leads_back(end.otherwise))) return;
  costs[head].is_straight_loop = costs[pc].is_straight_loop = true;
  costs[head].is_unrolled = costs[pc].is_unrolled =
      std::ranges::any_of(loads_by_address, [](const auto& loads) { return loads.second >= 4; });
}

}  // namespace

std::vector<IssueCost> issue_costs(const Function& function, const CardProfile& profile) {
  std::vector<IssueCost> costs;
  costs.reserve(function.code.size());
  for (const Instruction& instruction : function.code)
    costs.push_back(cost_of(instruction, profile));
  share_reciprocals(function, costs);
  for (uint32_t pc = 0; pc < costs.size(); ++pc) {
    if (is_fused_into_addition(function, pc)) costs[pc].slots = costs[pc].latency = 0;
  }
  // clang leaves each && of a condition as a branch of its own, and the inner one must go first.
  constexpr int kDeepestCondition = 4;
  for (int depth = 0; depth < kDeepestCondition; ++depth) {
    for (uint32_t pc = 0; pc < costs.size(); ++pc) {
      if (function.code[pc].op == Op::kBranch) predicate(function, pc, costs);
    }
  }
  const std::vector<uint32_t> alignments = known_alignments(function);
  for (uint32_t pc = 0; pc < costs.size(); ++pc) {
    costs[pc].alignment = alignments[pc];
    if (function.code[pc].op == Op::kLoopHead) find_unrolled_loop(function, pc, costs);
  }
  return costs;
}

}  // namespace warplab::sim
