// Performs loads, stores and atomics of any shape, one lane at a time, starting with the lowest.
#include "simulator/exec/addressing.hpp"
#include "simulator/ir/definition.hpp"
#include "simulator/ir/semantics/floats.hpp"
#include "simulator/ir/semantics/integers.hpp"

namespace warplab::sim {
namespace {

// Reads and writes the values of type T that an access addresses. Local memory interleaves the
// lanes word by word, so there the two words of a 64-bit value are not adjacent.
template <class T, bool kLocal>
class Values {
 public:
  explicit Values(const Access& access)
      : bytes_(access.region.bytes.data()),
        first_(access.first),
        distances_(access.distances),
        warp_(access.step.warp) {}

  T read(int lane, size_t element = 0) const {
    std::array<std::byte, sizeof(T)> value;
    for (size_t start = 0; start < sizeof(T); start += kPiece)
      std::memcpy(&value[start], place(lane, element * sizeof(T) + start), kPiece);
    return std::bit_cast<T>(value);
  }

  void write(int lane, size_t element, T value) const {
    const auto bytes = std::bit_cast<std::array<std::byte, sizeof(T)>>(value);
    for (size_t start = 0; start < sizeof(T); start += kPiece)
      std::memcpy(place(lane, element * sizeof(T) + start), &bytes[start], kPiece);
  }

 private:
  static constexpr size_t kPiece = kLocal && sizeof(T) == 8 ? 4 : sizeof(T);

  std::byte* place(int lane, size_t byte) const {
    const uint64_t offset = first_ + distances_[lane] + byte;
    return bytes_ + (kLocal ? warp_.stack_offset(offset, lane) : offset);
  }

  std::byte* bytes_;
  uint64_t first_;
  const int32_t* distances_;
  const Warp& warp_;
};

template <class T>
T value_of(Row row, int lane) {
  return static_cast<T>(sizeof(T) == 8 ? row[lane] : row.low(lane));
}

template <class T, bool kLocal>
void load(const Access& access) {
  const Values<T, kLocal> memory(access);
  const bool is_signed = access.instruction.type.kind == Type::kSigned;
  for (size_t i = 0; i < access.instruction.out.size(); ++i) {
    const WritableRow out = access.step.out(access.instruction.out[i]);
    for (const int lane : LanesOf(access.mask)) {
      const T value = memory.read(lane, i);
      out.set(lane, is_signed ? static_cast<uint64_t>(std::make_signed_t<T>(value)) : value);
    }
  }
}

// These two return whether a value changed. A store finds that out only while
// Machine::watches_memory is set, and otherwise returns false.
template <class T, bool kLocal>
bool store(const Access& access) {
  const Values<T, kLocal> memory(access);
  const bool compares = access.step.machine.watches_memory;
  bool changed = false;
  for (size_t i = 0; i < access.instruction.elements(); ++i) {
    const Row in = access.step.in(access.instruction.in[i + 1]);
    for (const int lane : LanesOf(access.mask)) {
      const T value = value_of<T>(in, lane);
      changed |= compares && memory.read(lane, i) != value;
      memory.write(lane, i, value);
    }
  }
  return changed;
}

template <class T, bool kLocal, class Combine>
bool modify(const Access& access, Combine combine) {
  const Values<T, kLocal> memory(access);
  const Row a = access.step.in(access.instruction.in[1]);
  const Row b = access.step.in(access.instruction.in.back());
  const WritableRow out = access.step.out(access.instruction.out[0]);
  bool changed = false;
  for (const int lane : LanesOf(access.mask)) {
    const T old = memory.read(lane);
    const auto updated = static_cast<T>(combine(old, value_of<T>(a, lane), value_of<T>(b, lane)));
    memory.write(lane, 0, updated);
    changed |= updated != old;
    out.set(lane, old);
  }
  return changed;
}

// Nearly all atomics are sums of 32 bits, so those have their definitions inlined.
template <Opcode kOpcode, class Number>
bool add(const Access& access) {
  return modify<uint32_t, false>(access, [](uint32_t old, uint32_t a, uint32_t /*unused*/) {
    return to_bits(Semantics<kOpcode>::of(std::bit_cast<Number>(old), std::bit_cast<Number>(a)))
        .low;
  });
}

// In global memory, unlike shared, a card flushes subnormal floats to zero as it adds.
bool add_flushing(const Access& access) {
  return modify<uint32_t, false>(access, [](uint32_t old, uint32_t a, uint32_t /*unused*/) {
    const auto flushed = [](float value) { return Semantics<Opcode::kFlushSubnormal>::of(value); };
    return to_bits(flushed(Semantics<Opcode::kFloatAdd>::of(flushed(std::bit_cast<float>(old)),
                                                            flushed(std::bit_cast<float>(a)))))
        .low;
  });
}

template <class T, bool kLocal>
bool perform(const Access& access) {
  const Instruction& instruction = access.instruction;
  if (instruction.op == Op::kLoad) {
    load<T, kLocal>(access);
    return false;
  }
  if (instruction.op == Op::kStore) return store<T, kLocal>(access);
  if constexpr (sizeof(T) == 4 && !kLocal) {
    if (instruction.opcode == Opcode::kAdd) return add<Opcode::kAdd, uint32_t>(access);
    if (instruction.opcode == Opcode::kFloatAdd) {
      return access.region.space == Space::kGlobal ? add_flushing(access)
                                                   : add<Opcode::kFloatAdd, float>(access);
    }
  }
  const auto evaluate = definition_of(instruction.opcode, instruction.type).evaluate;
  return modify<T, kLocal>(access, [=](T old, T a, T b) { return evaluate({old, a, b}); });
}

template <bool kLocal>
bool perform(const Access& access) {
  const uint8_t bytes = access.instruction.type.bytes;
  return bytes == 4   ? perform<uint32_t, kLocal>(access)
         : bytes == 8 ? perform<uint64_t, kLocal>(access)
         : bytes == 2 ? perform<uint16_t, kLocal>(access)
                      : perform<uint8_t, kLocal>(access);
}

}  // namespace

void perform_access(const Access& access) {
  notify_observers(access);
  const Space space = access.region.space;
  if (space == Space::kLocal) {
    perform<true>(access);
  } else if (perform<false>(access)) {
    // Other threads may be waiting for this change.
    ++(space == Space::kShared ? access.step.warp.block->shared_version
                               : access.step.machine.global_version);
  }
}

}  // namespace warplab::sim
