// Loads and stores, and the parameters that PTX moves with them.
#include <cstring>

#include "simulator/decode/families/lanewise.hpp"
#include "simulator/exec/addressing.hpp"

namespace warplab::sim {
namespace {

template <class T>
T read_at(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <class T>
void load(const Access& access) {
  const std::byte* bytes = access.region.bytes.data();
  for (const Operand reg : access.instruction.out) {
    uint64_t* out = access.step.out(reg);
    for_each_lane(access.mask, access.step.width, [=, offsets = access.offsets](int lane) {
      out[lane] = to_bits(read_at<T>(bytes + offsets[lane]));
    });
    bytes += sizeof(T);
  }
}

// Where lanes collide, the highest wins.
template <class T>
void store(const Access& access) {
  std::byte* bytes = access.region.bytes.data();
  T changed = 0;
  for (size_t i = 1; i < access.instruction.in.size(); ++i, bytes += sizeof(T)) {
    const uint64_t* in = access.step.in(access.instruction.in[i]);
    for (const int lane : LanesOf(access.mask)) {
      const auto value = static_cast<T>(in[lane]);
      changed |= read_at<T>(bytes + access.offsets[lane]) ^ value;
      std::memcpy(bytes + access.offsets[lane], &value, sizeof(T));
    }
  }
  if (changed != 0) note_change(access);
}

template <class T>
void run_load_parameter(const Instruction& instruction, const Step& step) {
  const uint64_t value =
      to_bits(read_at<T>(step.machine.parameters.bytes.data() + instruction.offset));
  uint64_t* out = step.out(instruction.out[0]);
  for_each_lane(step.mask, step.width, [=](int lane) { out[lane] = value; });
}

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
      part = {.run = with_any_integer(as_stored(load.type),
                                      []<class T>(T) -> Handler { return run_load_parameter<T>; }),
              .offset = start,
              .cost_class = CostClass::kFree};
    } else if (start != 0 || load.widens) {
      part = extract_field(source->reg, decoder.graph().constant(start * 8), load.type);
    }
    decoder.emit(rewritten(load, std::move(part), load.out[i]));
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
  instruction.run =
      with_any_integer(as_stored(type), []<class T>(T) -> Handler { return run_access<load<T>>; });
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
    return decoder.emit(rewritten({}, copy_of(decoder.read(values[0], type)), destination->reg));
  }

  Instruction instruction{.op = Op::kStore, .type = type};
  instruction.run = with_type<uint32_t, uint64_t, uint16_t, uint8_t>(
      as_unsigned(type), []<class T>(T) -> Handler { return run_access<store<T>>; });
  decode_addressing(decoder, 0, instruction);
  for (const ptx::Operand& value : values) instruction.in.push_back(decoder.read(value, type));
  decoder.emit(std::move(instruction));
}

// A hint: it has no effect that a program could see.
void decode_prefetch(Decoder& decoder) {
  decoder.take_any({"global", "local"});
  decoder.drop_starting_with("L");
}

constexpr auto kOpcodes = std::to_array<Opcode>({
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
          .scope = scope == "cta" ? Scope::kBlock : Scope::kDevice};
}

void decode_addressing(Decoder& decoder, size_t operand, Instruction& access) {
  decoder.take_any({"global", "shared", "shared::cta", "local", "const", "param", "param::entry",
                    "param::func"});
  decoder.take_any({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  decoder.take("nc");
  decoder.drop_starting_with("L1::");
  decoder.drop_starting_with("L2::");
  access.ordering = decode_ordering(decoder);

  const std::optional<Symbol> base = symbol_addressed(decoder, operand);
  access.in = {base ? decoder.address_of(*base) : decoder.graph().constant(0)};
  access.offset = decoder.operand(operand).value;
  access.narrow_first = base && base->register_bytes < 8;
}

Operand emit_copy_in_frame(Decoder& decoder, const Symbol& parameter) {
  ptx::Variable slot;
  slot.bytes = slot.alignment = sizeof(uint64_t);
  const Operand address = decoder.address_of(decoder.symbols().reserve_frame(slot));
  decoder.emit({.run = run_access<store<uint64_t>>,
                .in = {address, parameter.reg},
                .op = Op::kStore,
                .type = kU64});
  return address;
}

std::span<const Opcode> memory_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
