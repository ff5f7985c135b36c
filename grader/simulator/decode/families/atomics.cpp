// Atomic read-modify-writes. The lanes of one instruction take their turns from the lowest up.
#include <cstring>

#include "simulator/decode/families/lanewise.hpp"
#include "simulator/exec/addressing.hpp"

namespace warplab::sim {
namespace {

// clang-format off
struct Add { template <class T> static T of(T old, T a, T) { return T(old + a); } };
struct Minimum { template <class T> static T of(T old, T a, T) { return a < old ? a : old; } };
struct Maximum { template <class T> static T of(T old, T a, T) { return old < a ? a : old; } };
struct And { template <class T> static T of(T old, T a, T) { return old & a; } };
struct Or { template <class T> static T of(T old, T a, T) { return old | a; } };
struct Xor { template <class T> static T of(T old, T a, T) { return old ^ a; } };
struct Swap { template <class T> static T of(T, T a, T) { return a; } };
struct SwapIf { template <class T> static T of(T old, T a, T b) { return old == a ? b : old; } };
struct Increment { template <class T> static T of(T old, T a, T) { return old >= a ? 0 : old + 1; } };
// clang-format on

struct Decrement {
  template <class T>
  static T of(T old, T a, T /*unused*/) {
    return old == 0 || old > a ? a : old - 1;
  }
};

template <class Operation, class T>
void modify(const Access& access) {
  const Step& step = access.step;
  const uint64_t* a = step.in(access.instruction.in[1]);
  const uint64_t* b = step.in(access.instruction.in.back());
  uint64_t* out = step.out(access.instruction.out[0]);
  bool changed = false;
  for (const int lane : LanesOf(access.mask)) {
    std::byte* place = access.region.bytes.data() + access.offsets[lane];
    T old;
    std::memcpy(&old, place, sizeof(T));
    const uint64_t updated =
        to_bits(Operation::of(old, from_bits<T>(a[lane]), from_bits<T>(b[lane])));
    std::memcpy(place, &updated, sizeof(T));
    changed |= updated != to_bits(old);
    out[lane] = to_bits(old);
  }
  if (changed) note_change(access);
}

template <class Operation, class... Types>
Handler atomic_handler(Type type) {
  return with_type<Types...>(
      type, []<class T>(T) -> Handler { return run_access<modify<Operation, T>>; });
}

Handler handler_of(std::string_view operation, Type type) {
  const Type bits = as_unsigned(type);
  if (operation == "add") {
    return atomic_handler<Add, uint32_t, uint64_t, float, double>(type.kind == Type::kFloat ? type
                                                                                            : bits);
  }
  if (operation == "min")
    return atomic_handler<Minimum, int32_t, uint32_t, int64_t, uint64_t>(type);
  if (operation == "max")
    return atomic_handler<Maximum, int32_t, uint32_t, int64_t, uint64_t>(type);
  if (operation == "and") return atomic_handler<And, uint32_t, uint64_t>(bits);
  if (operation == "or") return atomic_handler<Or, uint32_t, uint64_t>(bits);
  if (operation == "xor") return atomic_handler<Xor, uint32_t, uint64_t>(bits);
  if (operation == "exch") return atomic_handler<Swap, uint32_t, uint64_t>(bits);
  if (operation == "cas") return atomic_handler<SwapIf, uint32_t, uint64_t, uint16_t>(bits);
  if (operation == "inc") return atomic_handler<Increment, uint32_t>(bits);
  if (operation == "dec") return atomic_handler<Decrement, uint32_t>(bits);
  throw Unsupported("it names no operation");
}

void decode_atomic(Decoder& decoder) {
  const Type type = decoder.take_type();
  const std::string_view operation =
      decoder.take_any({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
  emit_atomic(decoder, operation, handler_of(operation, type), type);
}

constexpr auto kOpcodes = std::to_array<Opcode>({{"atom", decode_atomic}, {"red", decode_atomic}});

}  // namespace

// "red" is "atom" without a result.
void emit_atomic(Decoder& decoder, std::string_view operation, Handler handler, Type type) {
  const size_t address = decoder.opcode() == "red" ? 0 : 1;
  decoder.expect_operands(address + (operation == "cas" ? 3 : 2));

  Instruction atomic{.run = handler, .op = Op::kAtomic, .type = type};
  atomic.out = {address == 0 ? decoder.graph().new_register() : decoder.write(0)};
  decode_addressing(decoder, address, atomic);
  for (size_t i = address + 1; i < decoder.operand_count(); ++i)
    atomic.in.push_back(decoder.read(i, type));
  atomic.ordering.atomic = true;
  atomic.overwrites = operation == "exch";
  decoder.emit(std::move(atomic));
}

std::span<const Opcode> atomic_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
