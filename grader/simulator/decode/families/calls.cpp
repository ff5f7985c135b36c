// Calls, and the instructions that end a thread or a launch.
#include <fmt/core.h>

#include <algorithm>

#include "simulator/decode/families/families.hpp"
#include "simulator/decode/program.hpp"

namespace warplab::sim {
namespace {

Operand read_argument(Decoder& decoder, const ptx::Operand& argument) {
  if (argument.form == ptx::Operand::kName) {
    const Symbol symbol = decoder.symbol(argument);
    if (symbol.kind == Symbol::kScalarParameter) return symbol.reg;
  }
  return decoder.read(argument, kU64);
}

bool fits(const Instruction& call, const ptx::Function& callee) {
  const bool returns_aggregate = !callee.results.empty() && callee.results[0].is_array;
  const bool returns_scalar = !callee.results.empty() && !returns_aggregate;
  return call.in.size() == callee.parameters.size() + (returns_aggregate ? 1 : 0) &&
         (call.out.empty() || returns_scalar);
}

Instruction call_to(Instruction call, uint32_t index, const ptx::Function& callee) {
  call.callee = index;
  for (size_t i = 0; i < std::min<size_t>(callee.parameters.size(), 64); ++i) {
    const ptx::Variable& parameter = callee.parameters[i];
    if (!parameter.is_array && parameter.type.bytes < 8) call.narrow_arguments |= uint64_t{1} << i;
  }
  return call;
}

// Emits a call of printf or of assert's failure handler. Returns false for any other name.
bool emit_output_function(Decoder& decoder, const std::string& name, Instruction call) {
  call.op = Op::kEffect;
  if (name == "vprintf" && call.in.size() == 2) call.opcode = Opcode::kPrint;
  if (name == "__assertfail" && !call.in.empty()) call.opcode = Opcode::kFailAssertion;
  if (call.opcode == Opcode::kNone) return false;
  decoder.graph().function.features.prints |= call.opcode == Opcode::kPrint;
  decoder.emit(call);
  if (call.opcode == Opcode::kFailAssertion) decoder.emit({.op = Op::kExit});  // it never returns
  return true;
}

void emit_call(Decoder& decoder, Instruction call, uint32_t index) {
  const ptx::Function& callee = decoder.symbols().program().function_syntax(index);
  if (callee.is_kernel) throw Unsupported("a kernel launches another");
  if (!fits(call, callee)) throw Unsupported("its arguments do not match the function");
  call.swaps = decoder.symbols().program().may_compare_and_swap(index);
  decoder.emit(call_to(std::move(call), index, callee));
}

// The operands of a call are "(result), function, (arguments), prototype". All but the function are
// optional.
size_t position_of_function(const Decoder& decoder) {
  return decoder.operand(0).form == ptx::Operand::kList ? 1 : 0;
}

Instruction read_call(Decoder& decoder) {
  decoder.take("uni");
  const size_t position = position_of_function(decoder);
  Instruction call{.op = Op::kCall, .type = kU64};
  if (decoder.operand_count() > position + 1 &&
      decoder.operand(position + 1).form == ptx::Operand::kList) {
    for (const ptx::Operand& argument : decoder.items(position + 1)) {
      call.in.push_back(read_argument(decoder, argument));
    }
  }
  if (position == 1 && !decoder.items(0).empty()) {
    const Symbol result = decoder.symbol(decoder.items(0)[0]);
    if (result.kind <= Symbol::kScalarParameter)
      call.out = {result.reg};
    else
      call.in.push_back(decoder.address_of(result));
  }
  return call;
}

void decode_call(Decoder& decoder) {
  Instruction call = read_call(decoder);
  const std::string& name = decoder.operand(position_of_function(decoder)).name;
  const Symbols& symbols = decoder.symbols();
  if (const std::optional<uint32_t> index =
          symbols.program().function_index(symbols.module(), name)) {
    return emit_call(decoder, std::move(call), *index);
  }
  if (emit_output_function(decoder, name, call) || emit_math_function(decoder, name, call)) return;
  Instruction stop = stop_instruction(
      decoder.graph(),
      {Kind::kUnsupported, Cause::kUnknownFunction, {{"function", source_name(name)}}});
  stop.type = kU64;
  stop.in = call.in;
  decoder.emit(std::move(stop));
}

void decode_exit(Decoder& decoder) { decoder.emit({.op = Op::kExit}); }

void decode_trap(Decoder& decoder) { decoder.emit_stop({Kind::kCrash, Cause::kTrap}); }

constexpr auto kCallMnemonics = std::to_array<Mnemonic>({
    {"call", decode_call},
    {"exit", decode_exit},
    {"trap", decode_trap},
    {"brkpt", decode_trap},
});

}  // namespace

bool calls_through_pointer(const Decoder& decoder) {
  return decoder.operand(position_of_function(decoder)).name.starts_with('%');
}

IndirectCall decode_indirect_call(Decoder& decoder) {
  Instruction call = read_call(decoder);
  IndirectCall indirect{decoder.read(position_of_function(decoder), kU64), {}};
  Program& program = decoder.symbols().program();
  const uint32_t module = decoder.symbols().module();
  for (const uint32_t index : program.address_taken_functions(module)) {
    const ptx::Function& callee = program.function_syntax(index);
    if (callee.is_kernel || !fits(call, callee)) continue;
    indirect.choices.emplace_back(program.function_address(module, callee.name).value_or(0),
                                  call_to(call, index, callee));
  }
  return indirect;
}

std::span<const Mnemonic> call_mnemonics() { return kCallMnemonics; }

}  // namespace warplab::sim
