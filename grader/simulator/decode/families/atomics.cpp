// Atomic read-modify-writes.
#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

constexpr auto kOperations = std::to_array<std::pair<std::string_view, Opcode>>({
    {"add", Opcode::kAdd},
    {"min", Opcode::kMinimum},
    {"max", Opcode::kMaximum},
    {"and", Opcode::kAnd},
    {"or", Opcode::kOr},
    {"xor", Opcode::kXor},
    {"exch", Opcode::kSwap},
    {"cas", Opcode::kCompareAndSwap},
    {"inc", Opcode::kIncrement},
    {"dec", Opcode::kDecrement},
});

void decode_atomic(Decoder& decoder) {
  const Type type = decoder.take_type();
  const Opcode opcode = take_reduction_opcode(decoder);
  emit_atomic(decoder,
              opcode == Opcode::kAdd && type.kind == Type::kFloat ? Opcode::kFloatAdd : opcode,
              type);
}

constexpr auto kAtomicMnemonics =
    std::to_array<Mnemonic>({{"atom", decode_atomic}, {"red", decode_atomic}});

}  // namespace

Opcode take_reduction_opcode(Decoder& decoder) {
  for (const auto& [name, opcode] : kOperations) {
    if (decoder.take(name)) return opcode;
  }
  throw Unsupported("it names no operation");
}

// "red" is "atom" without a result.
void emit_atomic(Decoder& decoder, Opcode opcode, Type type) {
  const size_t address = decoder.opcode() == "red" ? 0 : 1;
  decoder.expect_operands(address + (opcode == Opcode::kCompareAndSwap ? 3 : 2));

  Instruction atomic{.opcode = opcode, .op = Op::kAtomic, .type = type};
  atomic.out = {address == 0 ? decoder.graph().new_register() : decoder.write(0)};
  decode_addressing(decoder, address, atomic);
  for (size_t i = address + 1; i < decoder.operand_count(); ++i)
    atomic.in.push_back(decoder.read(i, type));
  atomic.ordering.atomic = true;
  atomic.swaps = opcode == Opcode::kCompareAndSwap;

  decoder.emit(std::move(atomic));
}

std::span<const Mnemonic> atomic_mnemonics() { return kAtomicMnemonics; }

}  // namespace warplab::sim
