#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

bool decode_with(std::span<const Opcode> family, Decoder& decoder) {
  for (const Opcode& opcode : family) {
    if (opcode.name != decoder.opcode()) continue;
    opcode.decode(decoder);
    return true;
  }
  return false;
}

}  // namespace

void decode_statement(Decoder& decoder) {
  if (decode_half(decoder)) return;
  if (decoder.has_float_type() && decode_with(float_opcodes(), decoder)) return;
  for (const std::span<const Opcode> family :
       {move_opcodes(), memory_opcodes(), integer_opcodes(), bit_opcodes(), comparison_opcodes(),
        conversion_opcodes(), call_opcodes(), atomic_opcodes(), synchronisation_opcodes()}) {
    if (decode_with(family, decoder)) return;
  }
  throw Unsupported("it has no such instruction");
}

}  // namespace warplab::sim
