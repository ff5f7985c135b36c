// Loads and stores, including those through which PTX passes parameters.

#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

std::span<const ptx::Operand> take_vector(Decoder& decoder, size_t operand, Type type) {
  decoder.expect_operands(2);
  const std::string_view vector = decoder.take_any({"v2", "v4"});
  const size_t count = vector.empty() ? 1 : vector[1] - '0';
  if (decoder.items(operand).size() != count || count * type.bytes > 16) {
    throw Unsupported("its vector is malformed");
  }
  return decoder.items(operand);
}

std::optional<Symbol> symbol_addressed(const Decoder& decoder, size_t operand) {
  const ptx::Operand& address = decoder.operand(operand);
  if (address.form != ptx::Operand::kAddress) throw Unsupported("expected an address");
  if (address.name.empty()) return std::nullopt;
  return decoder.symbol(address);
}

// Returns false unless the load reads a parameter that needs no access to memory.
bool emit_parameter_load(Decoder& decoder, const Instruction& load) {
  const std::optional<Symbol> source = symbol_addressed(decoder, 1);
  const uint64_t offset = source ? source->value + decoder.operand(1).value : 0;
  const uint64_t end = offset + load.access_bytes();
  const bool scalar = source && source->kind == Symbol::kScalarParameter && offset < 8 && end <= 8;
  const bool of_kernel = source && source->kind == Symbol::kKernelParameter && offset < end &&
                         end <= decoder.symbols().kernel_parameter_bytes();
  if (!scalar && !of_kernel) return false;

  decoder.take_any({"param", "param::entry", "param::func"});
  for (size_t i = 0; i < load.out.size(); ++i) {
    const uint64_t start = offset + i * load.type.bytes;
    Instruction part = copy_of(source->reg);
    if (of_kernel) {
      part = {.opcode = Opcode::kLoadParameter,
              .offset = start,
              .type = as_stored(load.type),
              .is_free = true};
    } else if (start != 0 || load.widens) {
      part = decoder.graph().extract_field(source->reg, start * 8, load.type);
    }
    decoder.emit(with_result(load, std::move(part), load.out[i]));
  }
  return true;
}

void decode_load(Decoder& decoder) {
  const Type type = decoder.take_type();
  Instruction instruction{.op = Op::kLoad, .type = type};
  for (const ptx::Operand& item : take_vector(decoder, 0, type)) {
    instruction.out.push_back(decoder.write(item));
    instruction.widens |= item.name != "_" && decoder.symbol(item).register_bytes > type.bytes;
  }
  if (emit_parameter_load(decoder, instruction)) return;
  decode_addressing(decoder, 1, instruction);
  decoder.emit(std::move(instruction));
}

void decode_store(Decoder& decoder) {
  const Type type = decoder.take_type();
  const std::span<const ptx::Operand> values = take_vector(decoder, 1, type);
  const std::optional<Symbol> destination = symbol_addressed(decoder, 0);
  if (destination && destination->kind == Symbol::kScalarParameter && values.size() == 1 &&
      decoder.operand(0).value == 0) {
    decoder.take_any({"param", "param::func"});
    return decoder.emit_copy(destination->reg, decoder.read(values[0], type));
  }

  Instruction instruction{.op = Op::kStore, .type = type};
  decode_addressing(decoder, 0, instruction);
  for (const ptx::Operand& value : values) instruction.in.push_back(decoder.read(value, type));
  decoder.emit(std::move(instruction));
}

// A hint: it has no effect that a program could see.
void decode_prefetch(Decoder& decoder) {
  decoder.take_any({"global", "local"});
  decoder.drop_starting_with("L");
}

constexpr auto kMemoryMnemonics = std::to_array<Mnemonic>({
    {"ld", decode_load},
    {"ldu", decode_load},
    {"st", decode_store},
    {"prefetch", decode_prefetch},
});

}  // namespace

Ordering decode_ordering(Decoder& decoder) {
  const std::string_view order =
      decoder.take_any({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
  const bool both = order == "acq_rel" || order == "sc";
  const std::string_view scope = decoder.take_any({"cta", "gpu", "gl", "sys"});
  return {.atomic = !order.empty() && order != "weak" && order != "volatile",
          .is_volatile = order == "volatile",
          .acquire = both || order == "acquire",
          .release = both || order == "release",
          .scope = scope == "cta" ? Scope::kBlock : Scope::kDevice,
          .includes_host = scope == "sys"};
}

void decode_addressing(Decoder& decoder, size_t operand, Instruction& access) {
  if (!decoder.take_any({"shared", "shared::cta"}).empty())
    access.space = ptx::Space::kShared;
  else if (decoder.take("const"))
    access.space = ptx::Space::kConstant;
  else
    decoder.take_any({"global", "local", "param", "param::entry", "param::func"});
  decoder.take_any({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  access.is_read_only = decoder.take("nc") || access.space == ptx::Space::kConstant;
  decoder.drop_starting_with("L1::");
  decoder.drop_starting_with("L2::");
  access.ordering = decode_ordering(decoder);

  const std::optional<Symbol> base = symbol_addressed(decoder, operand);
  access.in = {base ? decoder.address_of(*base) : decoder.graph().constant(0)};
  access.offset = decoder.operand(operand).value;
  access.first_input_is_32_bit = base && base->register_bytes < 8;
}

Operand emit_copy_in_frame(Decoder& decoder, const Symbol& parameter) {
  ptx::Variable slot;
  slot.bytes = slot.alignment = sizeof(uint64_t);
  const Operand address = decoder.address_of(decoder.symbols().reserve_frame(slot));
  decoder.emit({.in = {address, parameter.reg}, .op = Op::kStore, .type = kU64});
  return address;
}

std::span<const Mnemonic> memory_mnemonics() { return kMemoryMnemonics; }

}  // namespace warplab::sim
