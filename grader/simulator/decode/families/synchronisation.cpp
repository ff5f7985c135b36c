// Barriers, fences, and the operations that lanes of a warp carry out together.

#include "simulator/decode/families/families.hpp"
#include "simulator/decode/program.hpp"

namespace warplab::sim {
namespace {

// The mask is the statement's last operand, after `inputs` others.
void emit_collective(Decoder& decoder, Opcode opcode, Type type, size_t inputs) {
  const size_t first = opcode == Opcode::kSyncWarp ? 0 : 1;
  decoder.expect_operands(first + inputs + 1);
  if (!decoder.take("sync")) throw Unsupported("since Volta, only its .sync form exists");

  const ptx::Operand& mask = decoder.operand(first + inputs);
  Instruction instruction{
      .opcode = opcode, .in = {decoder.read(mask, kU64)}, .op = Op::kWarpOperation, .type = type};
  instruction.first_input_is_32_bit =
      mask.form == ptx::Operand::kName && decoder.symbol(mask).register_bytes < 8;
  for (size_t i = 0; i < inputs; ++i) instruction.in.push_back(decoder.read(first + i, type));
  if (first != 0) {
    if (decoder.items(0).size() > 2) throw Unsupported("it has too many results");
    for (const ptx::Operand& result : decoder.items(0))
      instruction.out.push_back(decoder.write(result));
  }

  decoder.emit(std::move(instruction));
}

void decode_shuffle(Decoder& decoder) {
  const Opcode opcode = decoder.take("up")     ? Opcode::kShuffleUp
                        : decoder.take("down") ? Opcode::kShuffleDown
                        : decoder.take("bfly") ? Opcode::kShuffleButterfly
                                               : Opcode::kShuffleIndex;
  decoder.take("idx");
  emit_collective(decoder, opcode, decoder.take_type(), 3);
}

void decode_vote(Decoder& decoder) {
  const Opcode opcode = decoder.take("any")   ? Opcode::kVoteAny
                        : decoder.take("all") ? Opcode::kVoteAll
                        : decoder.take("uni") ? Opcode::kVoteUniform
                                              : Opcode::kVoteBallot;
  decoder.take("ballot");
  decoder.take_type();
  emit_collective(decoder, opcode, kPredicate, 1);
}

void decode_match(Decoder& decoder) {
  const Opcode opcode =
      decoder.take_any({"any", "all"}) == "all" ? Opcode::kMatchAll : Opcode::kMatchAny;
  emit_collective(decoder, opcode, decoder.take_type(), 1);
}

void decode_reduce(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (type.bytes != 4 || type.kind == Type::kFloat) throw UnsupportedType();
  emit_collective(decoder, take_reduction_opcode(decoder), type, 1);
}

void decode_barrier(Decoder& decoder) {
  if (decoder.take("warp")) {
    decoder.graph().function.features.syncs_warps = true;
    return emit_collective(decoder, Opcode::kSyncWarp, kU32, 0);
  }
  decoder.take("cta");
  Instruction barrier{.op = Op::kBarrier, .type = kPredicate};
  barrier.is_aligned = decoder.take("aligned") || decoder.opcode() == "bar";
  const std::string_view action = decoder.take_any({"sync", "red", "arrive"});
  if (action == "arrive") barrier.opcode = Opcode::kArrive;
  const size_t first = action == "red" ? 1 : 0;
  const bool has_count = action == "arrive" || decoder.operand_count() > 2 * first + 1;
  decoder.expect_operands(2 * first + (has_count ? 2 : 1));
  if (action == "red") {
    const std::string_view tally = decoder.take_any({"popc", "and", "or"});
    barrier.opcode = tally == "and"  ? Opcode::kVoteAll
                     : tally == "or" ? Opcode::kVoteAny
                                     : Opcode::kVoteCount;
    decoder.take_type();
    barrier.out = {decoder.write(0)};
    barrier.in = {decoder.read(decoder.operand_count() - 1, kPredicate)};
  }

  const Operand zero = decoder.graph().constant(0);
  const Operand number = decoder.read(first, kU32);
  if (number != zero || has_count || !barrier.is_aligned) {
    decoder.graph().function.features.numbers_barriers = true;
    barrier.in = {barrier.in.empty() ? zero : barrier.in[0], number,
                  has_count ? decoder.read(first + 1, kU32) : zero};
  }
  decoder.emit(std::move(barrier));
}

void decode_fence(Decoder& decoder) {
  Ordering ordering = decode_ordering(decoder);
  if (!ordering.acquire && !ordering.release) ordering.acquire = ordering.release = true;
  decoder.emit({.opcode = Opcode::kFence, .op = Op::kEffect, .ordering = ordering});
}

void decode_active_mask(Decoder& decoder) {
  const Program& program = decoder.symbols().program();
  decoder.graph().function.features.reads_active_mask |= !program.lets_lanes_part();
  Instruction read = decoder.simple(Opcode::kReadSpecial, decoder.take_type(), 0);
  read.special = SpecialRegister::kActiveMask;
  decoder.emit(std::move(read));
}

// nanosleep emits nothing. A thread that waits in a loop already yields to the others.
void decode_sleep(Decoder& decoder) { decoder.take_type(); }

// This instruction is not PTX. The simulator's headers mark a grid-wide barrier with it, and HIP's
// warp functions that take no mask.
void decode_marker(Decoder& decoder) {
  Features& features = decoder.graph().function.features;
  features.syncs_grid |= decoder.take("needs_cooperative_launch");
  features.reads_active_mask |= decoder.take("needs_lockstep");
}

constexpr auto kSynchronisationMnemonics = std::to_array<Mnemonic>({
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"membar", decode_fence},
    {"fence", decode_fence},
    {"shfl", decode_shuffle},
    {"vote", decode_vote},
    {"match", decode_match},
    {"redux", decode_reduce},
    {"activemask", decode_active_mask},
    {"nanosleep", decode_sleep},
    {"warplab", decode_marker},
});

}  // namespace

std::span<const Mnemonic> synchronisation_mnemonics() { return kSynchronisationMnemonics; }

}  // namespace warplab::sim
