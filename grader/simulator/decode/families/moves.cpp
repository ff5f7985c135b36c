// Moves between registers, whole or in fields, and conversions of addresses.
#include "simulator/decode/families/lanewise.hpp"
#include "simulator/exec/machine.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

uint64_t identity(uint64_t value) { return value; }

void fill(const Step& step, Operand reg, uint64_t value) {
  uint64_t* out = step.out(reg);
  for_each_lane(step.mask, step.width, [=](int lane) { out[lane] = value; });
}

void run_frame_address(const Instruction& instruction, const Step& step) {
  fill(step, instruction.out[0], kLocalBase + step.frame->frame_start + instruction.offset);
}

void run_undefine(const Instruction& instruction, const Step& step) {
  for (const Operand reg : instruction.out) fill(step, reg, kPoison);
  step.machine.notify(&Observer::on_undefine, step, instruction);
}

// The shift is a constant.
template <class Field>
void run_extract(const Instruction& instruction, const Step& step) {
  const uint64_t* whole = step.in(instruction.in[0]);
  const uint64_t shift = step.in(instruction.in[1])[first_lane(step.mask)];
  uint64_t* out = step.out(instruction.out[0]);
  for_each_lane(step.mask, step.width,
                [=](int lane) { out[lane] = to_bits(from_bits<Field>(whole[lane] >> shift)); });
}

template <class Field>
uint64_t insert(uint64_t whole, Field value, uint64_t shift) {
  return (whole & ~(low_bits(kBitsIn<Field>) << shift)) | uint64_t{value} << shift;
}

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
    Instruction extraction = extract_field(whole, decoder.graph().constant(shift), part);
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
        insert_field(whole, decoder.read(item, part), decoder.graph().constant(shift), part));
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

template <uint64_t kStart, uint64_t kEnd>
bool lies_between(uint64_t address) {
  return address >= kStart && address < kEnd;
}

void decode_test_space(Decoder& decoder) {
  const Handler handler =
      decoder.take("global")   ? lanewise<lies_between<kGlobalWindowStart, kGlobalWindowEnd>>
      : decoder.take("shared") ? lanewise<lies_between<kSharedWindowStart, kSharedWindowEnd>>
      : decoder.take("local")  ? lanewise<lies_between<kLocalWindowStart, kSharedWindowStart>>
                               : throw Unsupported("it names no known space");
  decoder.emit(decoder.simple(handler, kU64, 1));
}

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"mov", decode_move},
    {"cvta", decode_convert_address},
    {"isspacep", decode_test_space},
});

}  // namespace

Instruction copy_of(Operand value) {
  return {.run = lanewise<identity>,
          .in = {value},
          .op = Op::kMove,
          .type = kU64,
          .taint_rule = TaintRule::kMoved,
          .cost_class = CostClass::kFree};
}

Instruction frame_address(uint64_t offset) {
  return {.run = run_frame_address,
          .offset = offset,
          .op = Op::kFrameAddress,
          .cost_class = CostClass::kFree};
}

Instruction undefine(std::vector<Operand> registers) {
  return {.run = run_undefine,
          .out = std::move(registers),
          .op = Op::kUndefine,
          .cost_class = CostClass::kFree};
}

Instruction extract_field(Operand whole, Operand shift, Type field) {
  return {.run = with_any_integer(as_stored(field),
                                  []<class T>(T) -> Handler { return run_extract<T>; }),
          .in = {whole, shift},
          .type = kU64,
          .taint_rule = TaintRule::kMoved,
          .cost_class = field.kind == Type::kSigned ? CostClass::kSimple : CostClass::kFree};
}

Instruction insert_field(Operand whole, Operand value, Operand shift, Type field) {
  return {.run = with_type<uint32_t, uint16_t, uint8_t, uint64_t>(
              as_unsigned(field), []<class T>(T) -> Handler { return lanewise<insert<T>>; }),
          .in = {whole, value, shift},
          .type = kU64,
          .taint_rule = TaintRule::kMoved,
          .data_inputs = 2,
          .cost_class = CostClass::kFree};
}

std::span<const Opcode> move_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
