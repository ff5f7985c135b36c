#include "simulator/decode/decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "simulator/decode/families/families.hpp"
#include "simulator/ir/address_space.hpp"
#include "simulator/ir/definition.hpp"

namespace warplab::sim {

uint64_t literal_bits(const ptx::Operand& literal, Type type) {
  if (type.kind == Type::kPredicate) return literal.value != 0 ? 1 : 0;
  if (type.kind != Type::kFloat) return literal.value;
  if (literal.form == ptx::Operand::kFloat32 && type.bytes == 4) return literal.value;
  if (literal.form == ptx::Operand::kFloat64 && type.bytes == 8) return literal.value;

  auto value = static_cast<double>(static_cast<int64_t>(literal.value));
  if (literal.form == ptx::Operand::kFloat64) value = std::bit_cast<double>(literal.value);
  if (literal.form == ptx::Operand::kFloat32) {
    value = std::bit_cast<float>(static_cast<uint32_t>(literal.value));
  }
  return type.bytes == 8 ? std::bit_cast<uint64_t>(value)
                         : std::bit_cast<uint32_t>(static_cast<float>(value));
}

Decoder::Decoder(const ptx::Statement& statement, Symbols& symbols, ControlFlowGraph& graph)
    : statement_(statement),
      symbols_(symbols),
      graph_(graph),
      modifiers_(statement.modifiers.begin(), statement.modifiers.end()) {}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::string_view Decoder::take_any(std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (take(choice)) return choice;
  }
  return {};
}

void Decoder::drop_starting_with(std::string_view prefix) {
  std::erase_if(modifiers_,
                [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Type> type = ptx::type_named(modifier)) {
      take(modifier);
      return *type;
    }
  }
  throw Unsupported("its type is not one that the simulator has");
}

bool Decoder::has_float_type() const {
  return std::any_of(modifiers_.begin(), modifiers_.end(), [](std::string_view modifier) {
    return modifier == "f32" || modifier == "f64";
  });
}

void Decoder::expect_operands(size_t count) const {
  if (operand_count() != count) throw Unsupported(fmt::format("expected {} operands", count));
}

const ptx::Operand& Decoder::operand(size_t index) const {
  if (index >= operand_count()) throw Unsupported("an operand is missing");
  return statement_.operands[index];
}

std::span<const ptx::Operand> Decoder::items(size_t index) const {
  const ptx::Operand& whole = operand(index);
  if (whole.form == ptx::Operand::kList) return whole.items;
  return {&whole, 1};
}

Symbol Decoder::symbol(const ptx::Operand& operand) const {
  return symbols_.find(operand.name, statement_.scope);
}

Operand Decoder::address_of(const Symbol& symbol) {
  switch (symbol.kind) {
    case Symbol::kFrame:
      return emit_temporary(frame_address(symbol.value));
    case Symbol::kKernelParameter:
      return graph_.constant(kParameterBase + symbol.value);
    case Symbol::kFixed:
      return graph_.constant(symbol.value);
    case Symbol::kScalarParameter:
      return emit_copy_in_frame(*this, symbol);
    default:
      return symbol.reg;
  }
}

Operand Decoder::read(const ptx::Operand& operand, Type type) {
  if (operand.form == ptx::Operand::kAddress || operand.form == ptx::Operand::kList) {
    throw Unsupported("expected a register or a number");
  }
  if (operand.form != ptx::Operand::kName) return graph_.constant(literal_bits(operand, type));
  if (const std::optional<Operand> special = read_special_register(*this, operand.name)) {
    return *special;
  }

  Symbol named = symbol(operand);
  named.value += operand.value;
  if (operand.value != 0 && named.kind <= Symbol::kPointer) {
    throw Unsupported("it adds an offset to a register");
  }
  const Operand value = address_of(named);
  return operand.negated ? emit_temporary(negate_predicate(value)) : value;
}

Operand Decoder::write(const ptx::Operand& operand) {
  if (operand.form == ptx::Operand::kName) {
    if (operand.name == "_") return graph_.new_register();
    if (const Symbol named = symbol(operand); named.kind == Symbol::kRegister) return named.reg;
  }
  throw Unsupported("its result is not a register");
}

Instruction Decoder::simple(Opcode opcode, Type type, size_t inputs) {
  expect_operands(inputs + 1);
  Instruction instruction{.opcode = opcode, .out = {write(0)}, .type = type};
  for (size_t i = 1; i <= inputs; ++i) instruction.in.push_back(read(i, type));
  return instruction;
}

void Decoder::emit(Instruction instruction) {
  if (is_lanewise(instruction.opcode) &&
      definition_of(instruction.opcode, instruction.type).evaluate == nullptr) {
    throw UnsupportedType();
  }
  emitted_.push_back(std::move(instruction));
}

Operand Decoder::emit_temporary(Instruction instruction) {
  const Operand result = graph_.new_register();
  instruction.out = {result};
  emit(std::move(instruction));
  return result;
}

void Decoder::emit_copy(Operand result, Operand value) {
  emit(with_result({}, copy_of(value), result));
}

void Decoder::emit_stop(Stop stop) { emit(stop_instruction(graph_, std::move(stop))); }

std::vector<Instruction> Decoder::finish() {
  if (!modifiers_.empty()) throw Unsupported(fmt::format("it has '.{}'", modifiers_.front()));
  return std::move(emitted_);
}

Instruction stop_instruction(ControlFlowGraph& graph, Stop stop) {
  graph.function.stops.push_back(std::move(stop));
  return {.op = Op::kStop, .stop = static_cast<uint32_t>(graph.function.stops.size() - 1)};
}

}  // namespace warplab::sim
