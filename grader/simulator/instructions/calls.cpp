// Calls, and the instructions that end a thread or a launch.
#include <fmt/core.h>

#include "simulator/instructions/lanewise.hpp"
#include "simulator/program/program.hpp"

namespace warplab::sim {
namespace {

Operand read_argument(Decoder& decoder, const ptx::Operand& argument) {
  if (argument.form == ptx::Operand::kName) {
    const Symbol symbol = decoder.symbol(argument);
    if (symbol.kind == Symbol::kScalarParameter) return symbol.reg;
  }
  return decoder.read(argument, kU64);
}

void emit_call(Decoder& decoder, Instruction call, uint32_t index) {
  const ptx::Function& callee = decoder.symbols().program().function_syntax(index);
  const bool returns_aggregate = !callee.results.empty() && callee.results[0].is_array;
  const bool returns_scalar = !callee.results.empty() && !returns_aggregate;
  if (callee.is_kernel) throw Unsupported("a kernel launches another");
  if (call.in.size() != callee.parameters.size() + (returns_aggregate ? 1 : 0) ||
      (!call.out.empty() && !returns_scalar)) {
    throw Unsupported("its arguments do not match the function");
  }
  call.index = index;
  decoder.emit(std::move(call));
}

// call (result), function, (arguments);   either list may be missing
void decode_call(Decoder& decoder) {
  decoder.take("uni");
  const size_t position = decoder.operand(0).form == ptx::Operand::kList ? 1 : 0;
  if (decoder.operand_count() > position + 2) {
    throw Unsupported("it calls a virtual function or through a function pointer");
  }
  Instruction call{.op = Op::kCall, .type = kU64};
  if (decoder.operand_count() > position + 1) {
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

  const std::string& name = decoder.operand(position).name;
  const Symbols& symbols = decoder.symbols();
  if (const std::optional<uint32_t> index =
          symbols.program().function_index(symbols.module(), name)) {
    return emit_call(decoder, std::move(call), *index);
  }
  if (emit_output_function(decoder, name, call) || emit_math_function(decoder, name, call)) return;
  decoder.emit_stop(
      Kind::kUnsupported,
      fmt::format("a kernel calls {}(), which is not defined in device code and which "
                  "the simulator does not supply",
                  source_name(name)));
}

void decode_exit(Decoder& decoder) { decoder.emit({.op = Op::kExit}); }

void decode_trap(Decoder& decoder) { decoder.emit_stop(Kind::kCrash, "the kernel hits a trap"); }

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"call", decode_call},
    {"exit", decode_exit},
    {"trap", decode_trap},
    {"brkpt", decode_trap},
});

}  // namespace

std::span<const Opcode> call_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
