// Moves between registers, whole or in fields, and conversions of addresses.
#include "simulator/decode/families/families.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

Type part_type(Type whole, size_t parts) {
  if ((parts != 2 && parts != 4) || whole.bytes < parts)
    throw Unsupported("its vector is malformed");
  return {Type::kUnsigned, static_cast<uint8_t>(whole.bytes / parts)};
}

void decode_unpack(Decoder& decoder, Type type) {
  const Type part = part_type(type, decoder.items(0).size());
  const Operand whole = decoder.emit_temporary(copy_of(decoder.read(1, type)));
  uint64_t shift = 0;
  for (const ptx::Operand& item : decoder.items(0)) {
    Instruction extraction = decoder.graph().extract_field(whole, shift, part);
    extraction.out = {decoder.write(item)};
    decoder.emit(std::move(extraction));
    shift += part.bytes * 8;
  }
}

Operand emit_pack(Decoder& decoder, Type type) {
  const Type part = part_type(type, decoder.items(1).size());
  Operand whole = decoder.graph().constant(0);
  uint64_t shift = 0;
  for (const ptx::Operand& item : decoder.items(1)) {
    whole = decoder.emit_temporary(
        decoder.graph().insert_field(whole, decoder.read(item, part), shift, part));
    shift += part.bytes * 8;
  }
  return whole;
}

void decode_move(Decoder& decoder) {
  decoder.expect_operands(2);
  const Type type = decoder.take_type();
  if (decoder.operand(0).form == ptx::Operand::kList) return decode_unpack(decoder, type);
  const bool packs = decoder.operand(1).form == ptx::Operand::kList;
  Instruction move = copy_of(packs ? emit_pack(decoder, type) : decoder.read(1, type));
  move.out = {decoder.write(0)};
  decoder.emit(std::move(move));
}

// An address means the same in every state space: see address_space.hpp.
void decode_convert_address(Decoder& decoder) {
  decoder.take("to");
  decoder.take_any({"global", "shared", "shared::cta", "local", "const", "param"});
  decode_move(decoder);
}

void decode_test_space(Decoder& decoder) {
  const auto in_range = [&](uint64_t start, uint64_t end) {
    const std::vector<Operand> inputs = {decoder.read(1, kU64), decoder.graph().constant(start),
                                         decoder.graph().constant(end)};
    return decoder.emit_temporary({.opcode = Opcode::kInRange, .in = inputs, .type = kU64});
  };
  decoder.expect_operands(2);
  const std::string_view space = decoder.take_any({"global", "shared", "local"});
  if (space.empty()) throw Unsupported("it names no known space");
  const Operand result =
      space == "global" ? in_range(kGlobalWindowStart, kGlobalWindowEnd)
      : space == "shared"
          ? in_range(kSharedWindowStart, kSharedWindowEnd)
          : decoder.emit_temporary({.opcode = Opcode::kOr,
                                    .in = {in_range(kLocalWindowStart, kSharedWindowStart),
                                           in_range(kVariableWindowStart, kVariableWindowEnd)},
                                    .type = kU32});
  decoder.emit_copy(decoder.write(0), result);
}

constexpr auto kMoveMnemonics = std::to_array<Mnemonic>({
    {"mov", decode_move},
    {"cvta", decode_convert_address},
    {"isspacep", decode_test_space},
});

}  // namespace

std::span<const Mnemonic> move_mnemonics() { return kMoveMnemonics; }

}  // namespace warplab::sim
