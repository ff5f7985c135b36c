// Asynchronous copies (cp.async) and mbarriers.
//
// The simulator performs a copy at once, as a load and a store, and treats an mbarrier as a word of
// shared memory that atomics count down. Commits, arrivals and waits also emit effect instructions,
// which tell the race checker the weaker ordering that CUDA really guarantees.
#include "simulator/decode/families/families.hpp"
#include "simulator/ir/mbarrier.hpp"

namespace warplab::sim {
namespace {

Operand compute(Decoder& decoder, Opcode opcode, Type type, std::vector<Operand> inputs) {
  return decoder.emit_temporary({.opcode = opcode, .in = std::move(inputs), .type = type});
}

Operand constant(const Decoder& decoder, uint64_t value) { return decoder.graph().constant(value); }

uint64_t read_constant(Decoder& decoder, size_t operand) {
  const std::optional<uint64_t> value = decoder.graph().value_of(decoder.read(operand, kU32));
  if (!value) throw Unsupported("expected a number");
  return *value;
}

Operand phase_of(Decoder& decoder, Operand state) {
  return compute(decoder, Opcode::kShiftRight, kU64,
                 {state, constant(decoder, mbarrier::kPhaseShift)});
}

class Mbarrier {
 public:
  Mbarrier(Decoder& decoder, size_t operand) : decoder_(decoder) {
    decoder.take_type();
    decode_addressing(decoder, operand, access_);
    access_.ordering = {};
    decoder.graph().function.features.uses_mbarriers = true;
  }

  void store(Operand state) {
    Instruction store = access_;
    store.op = Op::kStore;
    store.in.push_back(state);
    decoder_.emit(std::move(store));
  }

  Operand load() { return decoder_.emit_temporary(atomically(Op::kLoad)); }

  // Returns the mbarrier's state before the arrival.
  Operand arrive(Operand arrivals, Operand dropped) {
    Instruction update = atomically(Op::kAtomic);
    update.opcode = Opcode::kArriveOnMbarrier;
    update.in.insert(update.in.end(), {arrivals, dropped});
    return decoder_.emit_temporary(std::move(update));
  }

  void emit_effect(Opcode opcode, const std::vector<Operand>& inputs) {
    Instruction effect{.opcode = opcode,
                       .in = access_.in,
                       .offset = access_.offset,
                       .op = Op::kEffect,
                       .type = kU32,
                       .is_free = true};
    effect.in.insert(effect.in.end(), inputs.begin(), inputs.end());
    decoder_.emit(std::move(effect));
  }

 private:
  Instruction atomically(Op op) const {
    Instruction access = access_;
    access.op = op;
    access.ordering = {.atomic = true, .scope = Scope::kBlock};
    access.is_on_mbarrier = true;
    return access;
  }

  Decoder& decoder_;
  Instruction access_{.type = kU64};
};

void decode_arrival(Decoder& decoder, bool drops) {
  decoder.take("noComplete");
  decoder.take("release");
  if (decoder.take("relaxed")) throw Unsupported("it has '.relaxed'");
  Mbarrier barrier(decoder, 1);
  const Operand count = decoder.operand_count() > 2 ? decoder.read(2, kU32) : constant(decoder, 1);
  const Operand state = barrier.arrive(count, drops ? count : constant(decoder, 0));
  barrier.emit_effect(Opcode::kSignalPhase, {phase_of(decoder, state)});
  decoder.emit_copy(decoder.write(0), state);
}

// The awaited phase is complete once the mbarrier's current phase differs from it.
void decode_wait(Decoder& decoder) {
  if (decoder.take("relaxed")) throw Unsupported("it has '.relaxed'");
  const bool by_parity = decoder.take("parity");
  Mbarrier barrier(decoder, 1);
  const Operand awaited =
      by_parity ? decoder.read(2, kU32) : phase_of(decoder, decoder.read(2, kU64));
  const Operand phase = phase_of(decoder, barrier.load());
  const Operand known =
      by_parity ? compute(decoder, Opcode::kAnd, kU32, {phase, constant(decoder, 1)}) : phase;
  const Operand is_over = compute(decoder, Opcode::kNotEqual, kU32, {known, awaited});
  barrier.emit_effect(Opcode::kObservePhase, {phase, is_over});
  decoder.emit_copy(decoder.write(0), is_over);
}

void decode_mbarrier(Decoder& decoder) {
  const std::string_view action = decoder.take_any(
      {"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"});
  if (action.starts_with("arrive")) return decode_arrival(decoder, action == "arrive_drop");
  if (action.ends_with("wait")) return decode_wait(decoder);
  // This is modelled as an atomic load rather than a store. libcu++ invalidates a pipeline's
  // mbarriers with only a match.sync after the other lanes' waits, and a store would race with
  // those.
  if (action == "inval") return static_cast<void>(Mbarrier(decoder, 0).load());
  if (action == "init") {
    const Operand both_counts = constant(decoder, 1 + (1 << mbarrier::kExpectedShift));
    return Mbarrier(decoder, 0)
        .store(compute(decoder, Opcode::kMultiplyWide, kU32, {decoder.read(1, kU32), both_counts}));
  }
  if (action.empty()) throw Unsupported("it has no counts of bytes in an mbarrier");
  Instruction count = decoder.simple(Opcode::kAnd, decoder.take_type(), 1);
  count.in.push_back(constant(decoder, mbarrier::kCountBits));
  decoder.emit(std::move(count));
}

// Without .noinc, the instruction increments the pending count and later arrives. The two cancel
// out, so the state is only read.
void decode_arrival_of_copies(Decoder& decoder) {
  decoder.take("arrive");
  Mbarrier barrier(decoder, 0);
  const Operand state = decoder.take("noinc")
                            ? barrier.arrive(constant(decoder, 1), constant(decoder, 0))
                            : barrier.load();
  barrier.emit_effect(Opcode::kSignalPhaseByCopies, {phase_of(decoder, state)});
}

// Loads the first `size` bytes of `whole`'s source one at a time, starting from `byte`. The caller
// has zeroed the results.
void emit_partial_load(Decoder& decoder, const Instruction& whole, Operand size, uint32_t byte) {
  constexpr Type kByte{Type::kUnsigned, 1};
  if (byte + 1 == whole.access_bytes()) return;
  decoder.emit_if(compute(decoder, Opcode::kLess, kU32, {constant(decoder, byte), size}), [&] {
    Instruction load = whole;
    load.type = kByte;
    load.offset += byte;
    const Operand value = decoder.emit_temporary(std::move(load));
    const Operand word = whole.out[byte / 4];
    decoder.emit(with_result(
        {}, decoder.graph().insert_field(word, value, uint64_t{byte} % 4 * 8, kByte), word));
    emit_partial_load(decoder, whole, size, byte + 1);
  });
}

// An optional last operand gives how many bytes to read from the source or, if it is a predicate,
// whether to read none. The rest are zero. The modifier .warplab, which is not PTX, lets the
// simulator's cooperative_groups.h copy single bytes.
void decode_copy(Decoder& decoder) {
  const uint64_t bytes = read_constant(decoder, 2);
  if (bytes != 4 && bytes != 8 && bytes != 16 && (bytes != 1 || !decoder.take("warplab")))
    throw Unsupported("it copies 4, 8 or 16 bytes");
  if (decoder.take("L2::cache_hint")) throw Unsupported("it has no cache policies");
  const Type type = bytes == 1 ? Type{Type::kUnsigned, 1} : kU32;
  Instruction store{.op = Op::kStore, .type = type, .is_async_copy = true};
  Instruction load{.op = Op::kLoad, .type = type, .is_async_copy = true};
  decode_addressing(decoder, 0, store);
  decode_addressing(decoder, 1, load);
  while (load.access_bytes() < bytes) load.out.push_back(decoder.graph().new_register());
  store.in.insert(store.in.end(), load.out.begin(), load.out.end());

  const Operand all = constant(decoder, bytes);
  Operand size = decoder.operand_count() > 3 ? decoder.read(3, kU32) : all;
  if (is_register(size) && decoder.symbol(decoder.operand(3)).register_bytes == 1)
    size = compute(decoder, Opcode::kSelect, kU32, {constant(decoder, 0), all, size});
  if (size == all) {
    decoder.emit(std::move(load));
  } else {
    for (const Operand word : load.out) decoder.emit_copy(word, constant(decoder, 0));
    const Operand is_partial = compute(decoder, Opcode::kLess, kU32, {size, all});
    decoder.emit_if(is_partial, [&] { emit_partial_load(decoder, load, size, 0); });
    decoder.emit_if(decoder.emit_temporary(negate_predicate(is_partial)),
                    [&] { decoder.emit(load); });
  }
  decoder.emit(std::move(store));
}

void decode_asynchronous(Decoder& decoder) {
  if (!decoder.take("async") || decoder.take("bulk")) throw Unsupported("it has no bulk copies");
  if (decoder.take("mbarrier")) return decode_arrival_of_copies(decoder);
  const std::string_view action = decoder.take_any({"commit_group", "wait_group", "wait_all"});
  if (action.empty()) return decode_copy(decoder);
  decoder.emit({.opcode = action == "commit_group" ? Opcode::kCommitCopies : Opcode::kWaitForCopies,
                .offset = action == "wait_group" ? read_constant(decoder, 0) : kNowhere,
                .op = Op::kEffect});
}

constexpr auto kAsynchronouMnemonics =
    std::to_array<Mnemonic>({{"cp", decode_asynchronous}, {"mbarrier", decode_mbarrier}});

}  // namespace

std::span<const Mnemonic> asynchronous_mnemonics() { return kAsynchronouMnemonics; }

}  // namespace warplab::sim
