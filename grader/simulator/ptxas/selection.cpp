#include "simulator/ptxas/selection.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "simulator/ptxas/alignment.hpp"
#include "simulator/ptxas/strides.hpp"
#include "simulator/ptxas/values.hpp"

namespace warplab::sim {
namespace {

using enum InstructionClass;

// ptxas does not branch around this many instructions or fewer.
constexpr float kLongestPredicated = 8;

bool is_one_of(const Instruction& instruction, std::initializer_list<Opcode> opcodes) {
  return instruction.op == Op::kCompute && std::ranges::count(opcodes, instruction.opcode) != 0;
}

bool is_sum(const Instruction& any) { return is_one_of(any, {Opcode::kAdd, Opcode::kSubtract}); }
bool is_logic(const Instruction& any) {
  return is_one_of(any, {Opcode::kAnd, Opcode::kOr, Opcode::kXor});
}
bool is_scaling(const Instruction& any) {
  return is_one_of(any, {Opcode::kMultiply, Opcode::kMultiplyWide}) ||
         (is_one_of(any, {Opcode::kShiftLeft}) && !is_register(any.in[1]));
}

Selection select_float(const Instruction& instruction) {
  const bool is_double = instruction.type.bytes == 8;
  switch (instruction.opcode) {
    case Opcode::kFloatDivide:
    case Opcode::kReciprocal:
    case Opcode::kSquareRoot:
      if (instruction.is_approximate) return {kSpecial, 1};
      return {is_double ? kDoubleDivide : kFloatDivide, 1};
    // A function such as expf takes about as long as a division.
    case Opcode::kMathFunction:
      return is_double ? Selection{kDoubleDivide, 2} : Selection{kFloatDivide, 0.7F};
    case Opcode::kInverseSquareRoot:
    case Opcode::kSine:
    case Opcode::kCosine:
    case Opcode::kTanh:
    case Opcode::kLog2:
    case Opcode::kExp2:
      return {kSpecial, 1};
    case Opcode::kFloatNegate:
    case Opcode::kFloatAbsolute:
      return {};
    case Opcode::kFloatMinimum:
    case Opcode::kFloatMaximum:
    case Opcode::kCopySign:
      return {kInteger, 1};
    default:
      return {is_double ? kDouble : kFloat, 1};
  }
}

Selection select_conversion(const Instruction& instruction) {
  const bool is_rounding = instruction.opcode < Opcode::kToFloat;
  const bool is_int_to_float = instruction.opcode == Opcode::kToFloat &&
                               instruction.type.kind != Type::kFloat && instruction.type.bytes == 4;
  if (is_rounding) return {};  // the conversion that follows does that
  return {is_int_to_float ? kInteger : kConversion, 1};
}

Selection select_computation(const Instruction& instruction, const ValueFacts& facts) {
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::kLoadParameter) return {kMove, 0.5F};
  if (instruction.is_free || facts.is_repeat || instruction.type == kPredicate) return {};
  if (opcode >= Opcode::kFloatAdd && opcode <= Opcode::kMathFunction)
    return select_float(instruction);
  if (opcode >= Opcode::kRoundToNearest && opcode <= Opcode::kClampToS64)
    return select_conversion(instruction);
  if (opcode >= Opcode::kFromHalf && is_lanewise(opcode)) return {kFloat, 1};

  const float words = instruction.type.bytes == 8 && !facts.is_narrow ? 2 : 1;
  switch (opcode) {
    case Opcode::kDivide:
    case Opcode::kRemainder:
      if (!is_register(instruction.in[1])) return {kMultiply, 3 * words};
      return {words == 2 ? kWideDivide : kDivide,
              instruction.type.kind == Type::kSigned ? 1.15F : 1};
    case Opcode::kMultiply:
    case Opcode::kMultiplyAdd:
      return {kMultiply, 2 * words - 1};
    case Opcode::kMultiplyWide:
    case Opcode::kMultiplyWideAdd:
    case Opcode::kMultiplyHigh:
    case Opcode::kMultiplyHighAdd:
      return {kMultiply, words};
    case Opcode::kPopCount:
    case Opcode::kLeadingZeros:
    case Opcode::kHighestBit:
    case Opcode::kHighestBitAsShift:
    case Opcode::kReverseBits:
      return {kSpecial, words};
    case Opcode::kExtend:
      return {kInteger, facts.is_narrow ? 0.0F : 1.0F};
    case Opcode::kAdd:
    case Opcode::kSubtract:
    case Opcode::kNegate:
    case Opcode::kShiftLeft:
      return {kMove, words};
    case Opcode::kReadSpecial:
      return {kMove, 1};
    default:
      return {instruction.type.kind == Type::kFloat && words == 2 ? kDouble : kInteger, words};
  }
}

Selection select_warp_operation(const Instruction& instruction) {
  if (instruction.warp_operation() == WarpOperation::kSync) return {kMove, 1};
  if (instruction.warp_operation() == WarpOperation::kShuffle)
    return {kShuffle, instruction.type.bytes == 8 ? 2.0F : 1.0F};
  if (instruction.opcode >= Opcode::kMatchAny) return {kMatch, 1};
  return {is_lanewise(instruction.opcode) ? kReduce : kVote, 1};
}

// A product takes as long as its factors have bits. The card does the rest within its accesses.
Selection select_matrix_part(const Instruction& instruction) {
  if (instruction.matrix_part != MatrixPart::kProduct) return {};
  const MatrixProduct& product = instruction.product;
  return {kMatrix,
          static_cast<float>(product.m * product.n * product.k * bits_in(product.a_element)) /
              (16 * 8 * 16 * 16)};
}

Selection select_alone(const Instruction& instruction, const ValueFacts& facts) {
  if (instruction.matrix_part != MatrixPart::kNone && !instruction.accesses_memory())
    return select_matrix_part(instruction);
  switch (instruction.op) {
    case Op::kCompute:
      return select_computation(instruction, facts);
    // ptxas gives a copy the register of its original, and a constant goes into its readers. But
    // one that is only the first of a register's values has to be put there.
    case Op::kMove:
      return {kMove, is_register(instruction.in[0]) || !facts.is_merged ? 0.0F : 0.75F};
    case Op::kLoad:
      return {kLoad, 1};
    case Op::kStore:
      return {.kind = kStore,
              .count = instruction.is_async_copy ? 0.0F : 1.0F,
              .has_uniform_address = facts.has_uniform_address};
    case Op::kAtomic:
      return {.kind = kAtomic,
              .count = 1,
              .combines_lanes = facts.has_uniform_address && instruction.in.size() == 2 &&
                                instruction.type.kind != Type::kFloat &&
                                instruction.opcode != Opcode::kSwap};
    case Op::kEffect:
      if (instruction.opcode == Opcode::kCommitCopies) return {kCommitCopies, 1};
      if (instruction.opcode == Opcode::kWaitForCopies) return {kWaitForCopies, 1};
      if (instruction.opcode == Opcode::kFence && instruction.ordering.scope != Scope::kBlock)
        return {kFence, 1};
      return {kMove, 1};
    case Op::kWarpOperation:
      return select_warp_operation(instruction);
    case Op::kBarrier:
      return {.kind = kBarrier, .count = 1, .ends_stretch = true};
    // Where lanes may part, two more instructions mark the place at which they meet again.
    case Op::kBranch:
      return {.kind = kBranch, .count = facts.is_uniform ? 1.0F : 3.0F, .ends_stretch = true};
    case Op::kCall:
    case Op::kReturn:
      return {.kind = kBranch, .count = 1, .ends_stretch = true};
    case Op::kExit:
      return {.kind = kMove, .count = 4, .ends_stretch = true};  // with the kernel's prologue
    default:
      return {};
  }
}

// One machine instruction can scale and add, add three numbers, or combine three sets of bits.
void fold_into_readers(const Function& function, const std::vector<ValueFacts>& facts,
                       std::vector<Selection>& code) {
  std::vector<bool> is_full(code.size());
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    const Instruction& own = function.code[pc];
    const std::vector<uint32_t>& readers = facts[pc].readers;
    const auto all_are = [&](auto kind) {
      return std::ranges::all_of(readers, [&](uint32_t reader) {
        return kind(function.code[reader]) && !is_full[reader];
      });
    };
    if (code[pc].count == 0 || is_full[pc]) continue;
    // The front end passes a predicate to a vote as a number, and takes 32 bits of its result.
    if (is_one_of(own, {Opcode::kSelect}) && !is_register(own.in[0]) && !is_register(own.in[1]) &&
        all_are([](const Instruction& any) { return any.opcode == Opcode::kNotEqual; })) {
      for (const uint32_t reader : readers) code[reader].count = 0;
      code[pc].count = 0;
    }
    // clang makes `a && b ? x : 0` two selects, where one comparison can take another's result.
    if (is_one_of(own, {Opcode::kSelect}) && !is_register(own.in[1]) && readers.size() == 1 &&
        all_are([&](const Instruction& any) {
          return is_one_of(any, {Opcode::kSelect}) && any.in[1] == own.in[1];
        }))
      code[pc].count = 0;
    if (is_one_of(own, {Opcode::kAnd}) && !is_register(own.in[1]) &&
        function.constants[~own.in[1]] == UINT32_MAX)
      code[pc].count = 0;
    if (is_one_of(own, {Opcode::kExtend}) && all_are(is_scaling)) code[pc].count = 0;
    const bool scales = is_scaling(own) && all_are(is_sum);
    const bool has_one_reader = facts[pc].is_local && readers.size() == 1;
    const bool joins = has_one_reader && ((is_sum(own) && all_are(is_sum) && code[pc].count == 1) ||
                                          (is_logic(own) && all_are(is_logic)));
    if (!scales && !joins) continue;
    for (const uint32_t reader : readers) {
      is_full[reader] = true;
      if (scales && own.opcode != Opcode::kShiftLeft) code[reader] = {kMultiply, code[pc].count};
    }
    code[pc].count = 0;
  }
}

// Where clang scales i + 1 anew for each neighbour in shared memory, nvcc uses an offset.
void fold_into_offsets(const Function& function, const std::vector<ValueFacts>& facts,
                       std::vector<Selection>& code) {
  const auto only_reader = [&](uint32_t pc) {
    return facts[pc].readers.size() == 1 && facts[pc].is_narrow ? facts[pc].readers[0] : kNowhere;
  };
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    const Instruction& sum = function.code[pc];
    if (!is_sum(sum) || is_register(sum.in[1]) || facts[pc].is_merged) continue;
    for (const uint32_t product : facts[pc].readers) {
      if (function.code[product].opcode != Opcode::kMultiplyWide) continue;
      const uint32_t address = only_reader(product);
      if (address == kNowhere) continue;
      code[address].count = 0;
      if (facts[pc].readers.size() == 1) code[pc].count = 0;
    }
  }
}

// A thread has seven predicates. If a loop selects by more than that, which it has kept from
// before, ptxas has to make each again.
void remake_predicates(const Function& function, const std::vector<ValueFacts>& facts,
                       std::vector<Selection>& code) {
  constexpr size_t kPredicates = 7;
  std::set<Operand> kept;
  std::set<uint32_t> selects;
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    if (function.code[pc].in_loop) continue;
    for (const uint32_t reader : facts[pc].readers) {
      const Instruction& select = function.code[reader];
      if (!select.in_loop || !is_one_of(select, {Opcode::kSelect}) ||
          std::ranges::count(function.code[pc].out, select.in[2]) == 0)
        continue;
      kept.insert(select.in[2]);
      selects.insert(reader);
    }
  }
  if (kept.size() <= kPredicates) return;
  for (const uint32_t select : selects) code[select].count *= 2;
}

// ptxas works out the reciprocal of each divisor once.
void share_reciprocals(const Function& function, std::vector<Selection>& code) {
  std::set<Operand> divisors;
  for (uint32_t pc = 0; pc < code.size(); ++pc) {
    if (code[pc].kind == kDivide && !divisors.insert(function.code[pc].in[1]).second)
      code[pc].count = 0.25F;
  }
}

// Adds the instructions from `pc` up to `end`. Returns false unless they run straight there.
bool add_arm(const Function& function, const std::vector<Selection>& code, uint32_t pc,
             uint32_t end, std::vector<uint32_t>& arms) {
  constexpr size_t kMostSteps = 64;
  for (size_t step = 0; pc != end; ++step) {
    if (pc == kNowhere || step == kMostSteps) return false;
    const Instruction& instruction = function.code[pc];
    // ptxas always branches around an atomic.
    if (instruction.op == Op::kAtomic || (instruction.op > Op::kJump && !code[pc].is_predicated))
      return false;
    std::vector<uint32_t> more = {pc};
    more.insert(more.end(), code[pc].arms.begin(), code[pc].arms.end());
    for (const uint32_t next : more) {
      std::erase(arms, next);
      arms.push_back(next);
    }
    pc = code[pc].is_predicated        ? instruction.reconvergence
         : instruction.op == Op::kJump ? instruction.target
                                       : pc + 1;
  }
  return true;
}

// Front ends differ in how much of an address they work out before a branch, so that counts less.
float length_in_arm(const Selection& selection) {
  constexpr float kOfADivision = 20;
  const InstructionClass kind = selection.kind;
  if (kind >= kDivide && kind <= kDoubleDivide) return kOfADivision * selection.count;
  return selection.count * (kind == kMove || kind == kMultiply || kind == kInteger ? 0.7F : 1);
}

void predicate(const Function& function, uint32_t pc, std::vector<Selection>& code) {
  const Instruction& branch = function.code[pc];
  std::vector<uint32_t> arms;
  for (const uint32_t start : {branch.target, branch.otherwise}) {
    const size_t earlier = arms.size();
    if (!add_arm(function, code, start, branch.reconvergence, arms)) return;
    float length = 0;
    for (size_t i = earlier; i < arms.size(); ++i) length += length_in_arm(code[arms[i]]);
    if (length > kLongestPredicated) return;
  }
  code[pc] = {.is_predicated = true, .arms = std::move(arms)};
}

// ptxas unrolls a loop by four if it is straight code that steps through memory by a constant. The
// front end has mostly done so too, unless it could not tell the number of trips.
void unroll(const Function& function, uint32_t head, std::vector<Selection>& code) {
  std::vector<uint32_t> body;
  bool stays_rolled = false;
  uint32_t pc = head + 1;
  while (body.size() < code.size() && !code[pc].ends_stretch) {
    const Instruction& instruction = function.code[pc];
    if (instruction.op == Op::kLoopHead || instruction.op == Op::kStop || instruction.is_strong())
      return;
    body.push_back(pc);
    stays_rolled |= instruction.stays_rolled;
    pc = code[pc].is_predicated ? instruction.reconvergence : successors_of(function, pc)[0];
  }
  const auto leads_back = [&](uint32_t next) {
    while (function.code[next].op == Op::kMove) ++next;
    return (function.code[next].op == Op::kJump ? function.code[next].target : next) == head;
  };
  const Instruction& end = function.code[pc];
  if (end.op != Op::kBranch || !(leads_back(end.target) || leads_back(end.otherwise))) return;
  code[pc].count = 1;
  for (uint32_t next = leads_back(end.target) ? end.target : end.otherwise;
       function.code[next].op == Op::kMove; ++next)
    body.push_back(next);
  if (stays_rolled || !has_constant_stride(function, body)) return;
  code[pc].count = 4;  // with the branches that choose among the copies for the last few trips
  code[pc].unrolled_trips = 4;
  code[head].starts_stretch = false;
}

// A loop that only waits has no barrier, and publishes nothing.
void find_polling_loop(const Function& function, uint32_t poll, std::vector<Selection>& code) {
  std::map<uint32_t, std::vector<uint32_t>> reached_from = {{poll, {}}};
  for (std::vector<uint32_t> pending = {poll}; !pending.empty();) {
    const uint32_t pc = pending.back();
    pending.pop_back();
    if (function.code[pc].op == Op::kBarrier || function.code[pc].op == Op::kStore) continue;
    for (const uint32_t next : successors_of(function, pc)) {
      if (!reached_from.contains(next)) pending.push_back(next);
      reached_from[next].push_back(pc);
    }
  }
  for (std::vector<uint32_t> pending = reached_from[poll]; !pending.empty();) {
    const uint32_t pc = pending.back();
    pending.pop_back();
    code[pc].repeats_with_poll = true;
    std::ranges::copy(std::exchange(reached_from[pc], {}), std::back_inserter(pending));
  }
}

}  // namespace

std::vector<Selection> select_instructions(const Function& function) {
  const std::vector<ValueFacts> facts = analyse_values(function);
  const auto size = static_cast<uint32_t>(function.code.size());
  std::vector<Selection> code;
  code.reserve(function.code.size());
  for (uint32_t pc = 0; pc < size; ++pc) code.push_back(select_alone(function.code[pc], facts[pc]));
  fold_into_readers(function, facts, code);
  fold_into_offsets(function, facts, code);
  share_reciprocals(function, code);

  // clang leaves each && of a condition as a branch of its own, and the inner one must go first.
  constexpr int kDeepestCondition = 4;
  for (int depth = 0; depth < kDeepestCondition; ++depth) {
    for (uint32_t pc = 0; pc < size; ++pc) {
      if (function.code[pc].op == Op::kBranch && !code[pc].is_predicated)
        predicate(function, pc, code);
    }
  }
  remake_predicates(function, facts, code);
  const std::vector<uint32_t> alignments = known_alignments(function);
  for (uint32_t pc = 0; pc < size; ++pc) {
    const Instruction& instruction = function.code[pc];
    code[pc].alignment = alignments[pc];
    code[pc].is_merged = facts[pc].is_merged;
    code[pc].starts_stretch |= instruction.op == Op::kLoopHead;
    if (instruction.op == Op::kBranch && !code[pc].is_predicated &&
        instruction.reconvergence != kNowhere)
      code[instruction.reconvergence].starts_stretch = true;
  }
  for (uint32_t pc = 0; pc < size; ++pc) {
    const Instruction& instruction = function.code[pc];
    if (instruction.op == Op::kLoopHead) unroll(function, pc, code);
    if (instruction.accesses_memory() && instruction.is_strong() && instruction.uses.decides_loop &&
        !code[pc].repeats_with_poll)
      find_polling_loop(function, pc, code);
  }
  return code;
}

}  // namespace warplab::sim
