// The tensor cores' instructions: mma, ldmatrix and wmma. What they read and write in memory
// becomes ordinary loads and stores, and what passes between lanes becomes a warp operation.
// Everything that is emitted has a MatrixPart.
#include <fmt/core.h>

#include <map>
#include <utility>

#include "simulator/decode/families/families.hpp"
#include "simulator/decode/program.hpp"

namespace warplab::sim {
namespace {

// The next modifier that names a type.
std::optional<Element> take_element(Decoder& decoder) {
  constexpr std::array<std::string_view, 11> kNames = {"f16", "bf16", "tf32", "f32", "f64", "s32",
                                                       "s8",  "u8",   "s4",   "u4",  "b1"};
  const auto named = std::ranges::find_first_of(decoder.modifiers(), kNames);
  if (named == decoder.modifiers().end()) return std::nullopt;
  const auto element = static_cast<Element>(std::ranges::find(kNames, *named) - kNames.begin());
  decoder.take(*named);
  return element;
}

// Returns a product that has only its sizes.
MatrixProduct take_shape(Decoder& decoder) {
  constexpr auto kSides =
      std::to_array<std::pair<uint8_t, uint8_t>>({{8, 8}, {16, 8}, {16, 16}, {32, 8}, {8, 32}});
  for (const auto& [m, n] : kSides) {
    const uint16_t deepest = n == 8 && m <= 16 ? 256 : 16;
    for (uint16_t k = 4; k <= deepest; k *= 2) {
      if (decoder.take(fmt::format("m{}n{}k{}", m, n, k))) return {.k = k, .m = m, .n = n};
    }
  }
  throw Unsupported("its shape is not one that the simulator has");
}

// Returns the registers that hold the fragment. A wmma's A or B of halves has eight, which repeat
// those that are needed.
std::span<const ptx::Operand> registers_of(const Decoder& decoder, size_t operand,
                                           const Fragment& fragment) {
  const bool repeats = decoder.opcode() == "wmma" && fragment.element == Element::kF16 &&
                       fragment.use != Fragment::kAccumulator;
  if (fragment.length % (4 * fragment.run()) != 0 || fragment.registers() > 8)
    throw Unsupported("the simulator lacks this shape for this type");
  if (std::ssize(decoder.items(operand)) != (repeats ? 8 : fragment.registers()))
    throw Unsupported("its vector is malformed");
  return decoder.items(operand);
}

Type register_type(const Fragment& fragment) { return fragment.bits() == 64 ? kU64 : kU32; }

Instruction whole_warp(Decoder& decoder, MatrixPart part, Type type) {
  if (decoder.symbols().program().warp_size() != kMatrixLanes)
    throw Unsupported("tensor cores need warps of 32 lanes");
  decoder.take("sync");
  decoder.take("aligned");
  return {.in = {decoder.graph().constant(UINT32_MAX)},
          .op = Op::kWarpOperation,
          .type = type,
          .is_free = part != MatrixPart::kProduct,
          .matrix_part = part};
}

Operand emit_addressing(Decoder& decoder, Instruction step) {
  step.is_free = true;
  step.matrix_part = MatrixPart::kAddressing;
  return decoder.emit_temporary(std::move(step));
}

Operand emit_addressing(Decoder& decoder, Opcode opcode, std::vector<Operand> inputs) {
  return emit_addressing(decoder, {.opcode = opcode, .in = std::move(inputs), .type = kU32});
}

Operand emit_lane(Decoder& decoder) {
  return emit_addressing(
      decoder, {.opcode = Opcode::kReadSpecial, .type = kU32, .special = SpecialRegister::kLane});
}

void take_elements(Decoder& decoder, MatrixProduct& product) {
  std::vector<Element> named;
  while (const std::optional<Element> element = take_element(decoder)) named.push_back(*element);
  // A wmma on halves names only the types of its accumulators.
  if (named.size() == 2) named.insert(named.begin() + 1, 2, Element::kF16);
  if (named.size() != 4) throw UnsupportedType();
  product.d_element = named[0];
  product.a_element = named[1];
  product.b_element = named[2];
  product.c_element = named[3];

  const auto adds_to = [](Element factor, Element sum) {
    if (factor == Element::kF64 || factor >= Element::kS8)
      return sum == (factor == Element::kF64 ? factor : Element::kS32);
    return factor < Element::kF32 &&
           (sum == Element::kF32 || (sum == Element::kF16 && factor == sum));
  };
  for (const Element sum : {product.c_element, product.d_element}) {
    if (!adds_to(product.a_element, sum) || !adds_to(product.b_element, sum))
      throw UnsupportedType();
  }
}

// A fragment's registers are the same whichever layout it was loaded from.
void decode_product(Decoder& decoder) {
  decoder.expect_operands(4);
  MatrixProduct product = take_shape(decoder);
  take_elements(decoder, product);
  for (int operand = 0; operand < 2; ++operand) decoder.take_any({"row", "col"});
  if (product.d_element == Element::kS32) product.saturates = decoder.take("satfinite");
  if (product.d_element == Element::kF64) decoder.take("rn");
  if (product.a_element == Element::kB1 && decoder.take("popc"))
    product.counts_differences = decoder.take_any({"xor", "and"}) == "xor";
  const bool is_split = decoder.opcode() == "wmma" && product.a_element == Element::kTf32;
  product.terms_at_once = static_cast<uint8_t>(std::min<int>(product.k, is_split ? 4 : 16));

  const Fragment output = product.d();
  Instruction multiply = whole_warp(decoder, MatrixPart::kProduct, register_type(output));
  multiply.product = product;
  size_t operand = 0;
  for (const ptx::Operand& result : registers_of(decoder, operand++, output))
    multiply.out.push_back(decoder.write(result));
  for (const Fragment& input : {product.a(), product.b(), product.c()}) {
    for (const ptx::Operand& item :
         registers_of(decoder, operand++, input).first(input.registers()))
      multiply.in.push_back(decoder.read(item, multiply.type));
  }
  decoder.emit(std::move(multiply));
}

// Each of the first 8, 16 or 32 lanes loads the row of 16 bytes whose address it gives.
void decode_matrix_rows(Decoder& decoder) {
  decoder.expect_operands(2);
  const std::string_view count = decoder.take_any({"x1", "x2", "x4"});
  if (!decoder.take("m8n8") || !decoder.take("b16")) throw UnsupportedType();
  if (count.empty() || std::ssize(decoder.items(0)) != count[1] - '0')
    throw Unsupported("its vector is malformed");
  Instruction hand_out = whole_warp(
      decoder, decoder.take("trans") ? MatrixPart::kTurnedRows : MatrixPart::kRows, kU32);
  for (const ptx::Operand& result : decoder.items(0)) hand_out.out.push_back(decoder.write(result));

  ControlFlowGraph& graph = decoder.graph();
  Instruction load{.op = Op::kLoad, .type = kU32, .matrix_part = MatrixPart::kAccess};
  decode_addressing(decoder, 1, load);
  while (load.out.size() < 4)
    load.out.push_back(emit_addressing(decoder, copy_of(graph.constant(0))));
  hand_out.in.insert(hand_out.in.end(), load.out.begin(), load.out.end());
  if (hand_out.out.size() == 4) {
    decoder.emit(std::move(load));
  } else {
    const Operand gives_row = emit_addressing(
        decoder, Opcode::kLess, {emit_lane(decoder), graph.constant(8 * hand_out.out.size())});
    decoder.emit_if(gives_row, [&] { decoder.emit(load); });
  }
  decoder.emit(std::move(hand_out));
}

// The tile of memory that a wmma.load or a wmma.store names.
class Tile {
 public:
  // Emits the meeting of the lanes, and the address of each lane's first element.
  Tile(Decoder& decoder, const Fragment& fragment, size_t address_operand)
      : decoder_(decoder),
        fragment_(fragment),
        keeps_lines_((decoder.take_any({"row", "col"}) == "row") != fragment.lines_are_columns) {
    if (!keeps_lines_ && fragment.bits() < 8)
      throw Unsupported("elements of under a byte have only one layout");
    Instruction meeting = whole_warp(decoder, MatrixPart::kTile, kU64);
    decode_addressing(decoder, address_operand, access_);
    Operand start = access_.in[0];
    if (std::exchange(access_.first_input_is_32_bit, false))
      start = emit_addressing(decoder, Opcode::kExtend, {start});
    start = offset_by(start, constant(1), constant(std::exchange(access_.offset, 0)));

    const int extent = keeps_lines_ ? fragment.length : fragment.lines;
    const Operand elements = decoder.operand_count() > 2 ? decoder.read(2, kU32) : constant(extent);
    stride_ = emit_addressing(
        decoder, Opcode::kShiftRight,
        {emit_addressing(decoder, Opcode::kMultiply, {elements, constant(fragment.bits())}),
         constant(3)});
    meeting.in.insert(meeting.in.end(), {start, stride_});
    meeting.offset = std::min(16, bytes_of(extent));
    decoder.emit(std::move(meeting));

    const Operand lane = emit_lane(decoder);
    const Operand line = emit_addressing(decoder, Opcode::kShiftRight, {lane, constant(2)});
    const Operand position =
        emit_addressing(decoder, Opcode::kMultiply,
                        {emit_addressing(decoder, Opcode::kAnd, {lane, constant(3)}),
                         constant(keeps_lines_ ? bytes_of(fragment.run()) : fragment.run())});
    first_ = keeps_lines_
                 ? offset_by(offset_by(start, line, stride_), position, constant(1))
                 : offset_by(offset_by(start, position, stride_), line, constant(bytes_of(1)));
  }

  void load(std::span<const Operand> registers) {
    for (int index = 0; index < fragment_.elements(); index += elements_at_once()) {
      Instruction load = access_to(index, Op::kLoad);
      const std::span<const Operand> targets = registers_at(registers, index);
      if (!packs()) {
        load.out.assign(targets.begin(), targets.end());
        decoder_.emit(std::move(load));
        continue;
      }
      const Operand rest = shift_of(index) == 0 ? constant(0) : targets[0];
      const Type field = load.type;
      const Operand value = decoder_.emit_temporary(std::move(load));
      decoder_.emit_copy(targets[0],
                         emit_addressing(decoder_, decoder_.graph().insert_field(
                                                       rest, value, shift_of(index), field)));
    }
  }

  void store(std::span<const Operand> registers) {
    for (int index = 0; index < fragment_.elements(); index += elements_at_once()) {
      Instruction store = access_to(index, Op::kStore);
      for (const Operand whole : registers_at(registers, index)) {
        store.in.push_back(packs()
                               ? emit_addressing(decoder_, decoder_.graph().extract_field(
                                                               whole, shift_of(index), store.type))
                               : whole);
      }
      decoder_.emit(std::move(store));
    }
  }

 private:
  Operand constant(uint64_t value) const { return decoder_.graph().constant(value); }
  int bytes_of(int elements) const { return elements * fragment_.bits() / 8; }
  int elements_at_once() const { return keeps_lines_ ? fragment_.run() : 1; }
  // Whether an access moves only a part of a register.
  bool packs() const { return elements_at_once() < fragment_.in_register(); }
  int shift_of(int index) const { return index % fragment_.in_register() * fragment_.bits(); }

  std::span<const Operand> registers_at(std::span<const Operand> registers, int index) const {
    return registers.subspan(index / fragment_.in_register(),
                             std::max(1, elements_at_once() / fragment_.in_register()));
  }

  Operand offset_by(Operand address, Operand count, Operand bytes) {
    return emit_addressing(decoder_, {.opcode = Opcode::kMultiplyWideAdd,
                                      .in = {count, bytes, address},
                                      .type = {Type::kSigned, 4}});
  }

  Instruction access_to(int index, Op op) {
    auto [strides, elements] = fragment_.place_of(0, index);
    if (!keeps_lines_) std::swap(strides, elements);
    if (!addresses_.contains(strides))
      addresses_[strides] = offset_by(first_, constant(strides), stride_);
    Instruction access = access_;
    access.op = op;
    access.type = packs() ? Type{Type::kUnsigned, static_cast<uint8_t>(bytes_of(1))}
                          : register_type(fragment_);
    access.in = {addresses_[strides]};
    access.offset = bytes_of(elements);
    return access;
  }

  Decoder& decoder_;
  Fragment fragment_;
  bool keeps_lines_;  // the elements of a line are neighbours in memory
  Instruction access_{.matrix_part = MatrixPart::kAccess};
  Operand stride_ = 0;
  Operand first_ = 0;
  std::map<int, Operand> addresses_;  // by their number of strides from the first
};

void decode_wmma(Decoder& decoder) {
  const std::string_view action = decoder.take_any({"load", "store", "mma"});
  if (action == "mma") return decode_product(decoder);
  const std::string_view name =
      action == "load" ? decoder.take_any({"a", "b", "c"}) : decoder.take_any({"d"});
  MatrixProduct shape = take_shape(decoder);
  const std::optional<Element> element = take_element(decoder);
  if (!element || name.empty() || (name >= "c" && bits_in(*element) < 16)) throw UnsupportedType();
  shape.a_element = shape.b_element = shape.c_element = *element;
  const Fragment fragment = name == "a" ? shape.a() : name == "b" ? shape.b() : shape.c();

  const bool loads = action == "load";
  const size_t needed = fragment.registers();
  std::vector<Operand> registers;
  for (const ptx::Operand& item : registers_of(decoder, loads ? 0 : 1, fragment))
    registers.push_back(loads ? decoder.write(item) : decoder.read(item, register_type(fragment)));
  Tile tile(decoder, fragment, loads ? 1 : 0);
  if (!loads) return tile.store(registers);
  tile.load(registers);
  for (size_t i = needed; i < registers.size(); ++i)
    decoder.emit_copy(registers[i], registers[i - needed]);
}

constexpr auto kMatrixMnemonics = std::to_array<Mnemonic>({
    {"mma", decode_product},
    {"ldmatrix", decode_matrix_rows},
    {"wmma", decode_wmma},
});

}  // namespace

std::span<const Mnemonic> matrix_mnemonics() { return kMatrixMnemonics; }

}  // namespace warplab::sim
