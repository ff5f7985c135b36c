// Barriers, fences, and the operations that lanes of a warp carry out together.
#include <algorithm>

#include "simulator/decode/families/lanewise.hpp"
#include "simulator/exec/machine.hpp"

namespace warplab::sim {
namespace {

void synchronise_only(WarpCollective& /*collective*/) {}

enum class Shuffle : uint8_t { kIndex, kUp, kDown, kButterfly };

// The third operand packs the bits that number a segment and the last lane within one.
template <Shuffle kMode>
void shuffle(WarpCollective& collective) {
  const int lane_bits = collective.width - 1;
  for (const int lane : LanesOf(collective.present)) {
    const int operand = static_cast<int>(collective.inputs[1][lane]) & lane_bits;
    const auto packed = static_cast<int>(collective.inputs[2][lane]);
    const int segment_bits = packed >> 8 & lane_bits;
    const int first = lane & segment_bits;
    const int edge = first | (packed & lane_bits & ~segment_bits);
    const int wanted = kMode == Shuffle::kUp          ? lane - operand
                       : kMode == Shuffle::kDown      ? lane + operand
                       : kMode == Shuffle::kButterfly ? lane ^ operand
                                                      : first | (operand & ~segment_bits);
    const bool inside = kMode == Shuffle::kUp ? wanted >= edge : wanted <= edge;
    const int source = inside ? wanted : lane;
    collective.sources[lane] = static_cast<uint8_t>(source);
    collective.outputs[0][lane] = has_lane(collective.present, source)
                                      ? collective.inputs[0][source]
                                      : collective.absent_lane_value;
    collective.outputs[1][lane] = inside ? 1 : 0;
  }
}

enum class Vote : uint8_t { kBallot, kAny, kAll, kUniform };

template <Vote kMode>
void vote(WarpCollective& collective) {
  Mask votes = 0;
  for (const int lane : LanesOf(collective.present))
    votes |= (collective.inputs[0][lane] & 1) << lane;
  const bool any = votes != 0;
  const bool all = votes == collective.present;
  const bool verdict = kMode == Vote::kAny ? any : kMode == Vote::kAll ? all : all || !any;
  collective.outputs[0].fill(kMode == Vote::kBallot ? votes : verdict ? 1 : 0);
}

template <bool kAll>
void match(WarpCollective& collective) {
  const uint64_t bits = low_bits(collective.instruction->type.bytes * 8);
  for (const int lane : LanesOf(collective.present)) {
    Mask equal = 0;
    for (const int other : LanesOf(collective.present)) {
      if (((collective.inputs[0][lane] ^ collective.inputs[0][other]) & bits) == 0)
        equal |= lane_bit(other);
    }
    const bool all_equal = equal == collective.present;
    collective.outputs[0][lane] = kAll && !all_equal ? 0 : equal;
    collective.outputs[1][lane] = all_equal ? 1 : 0;
  }
}

template <class T, class Combine>
void reduce(WarpCollective& collective) {
  auto result = from_bits<T>(collective.inputs[0][first_lane(collective.present)]);
  for (const int lane : LanesOf(collective.present & (collective.present - 1))) {
    result = Combine{}(result, from_bits<T>(collective.inputs[0][lane]));
  }
  collective.outputs[0].fill(to_bits(result));
}

// The mask is the statement's last operand, after `inputs` others.
void emit_collective(Decoder& decoder, WarpOperation kind, CollectiveHandler handler, Type type,
                     size_t inputs) {
  const size_t first = kind == WarpOperation::kSync ? 0 : 1;
  decoder.expect_operands(first + inputs + 1);
  if (!decoder.take("sync")) throw Unsupported("since Volta, only its .sync form exists");

  const ptx::Operand& mask = decoder.operand(first + inputs);
  Instruction instruction{.in = {decoder.read(mask, kU64)}, .op = Op::kWarpOperation, .type = type};
  instruction.narrow_first =
      mask.form == ptx::Operand::kName && decoder.symbol(mask).register_bytes < 8;
  for (size_t i = 0; i < inputs; ++i) instruction.in.push_back(decoder.read(first + i, type));
  if (first != 0) {
    if (decoder.items(0).size() > 2) throw Unsupported("it has too many results");
    for (const ptx::Operand& result : decoder.items(0))
      instruction.out.push_back(decoder.write(result));
  }
  instruction.warp_operation = kind;
  instruction.collective = handler;
  decoder.emit(std::move(instruction));
}

void decode_shuffle(Decoder& decoder) {
  const CollectiveHandler handler = decoder.take("up")     ? shuffle<Shuffle::kUp>
                                    : decoder.take("down") ? shuffle<Shuffle::kDown>
                                    : decoder.take("bfly") ? shuffle<Shuffle::kButterfly>
                                                           : shuffle<Shuffle::kIndex>;
  decoder.take("idx");
  emit_collective(decoder, WarpOperation::kShuffle, handler, decoder.take_type(), 3);
}

void decode_vote(Decoder& decoder) {
  const CollectiveHandler handler = decoder.take("any")   ? vote<Vote::kAny>
                                    : decoder.take("all") ? vote<Vote::kAll>
                                    : decoder.take("uni") ? vote<Vote::kUniform>
                                                          : vote<Vote::kBallot>;
  decoder.take("ballot");
  decoder.take_type();
  emit_collective(decoder, WarpOperation::kCombine, handler, kPredicate, 1);
}

void decode_match(Decoder& decoder) {
  const CollectiveHandler handler =
      decoder.take_any({"any", "all"}) == "all" ? match<true> : match<false>;
  emit_collective(decoder, WarpOperation::kCombine, handler, decoder.take_type(), 1);
}

void decode_reduce(Decoder& decoder) {
  using Least = std::remove_const_t<decltype(std::ranges::min)>;
  using Most = std::remove_const_t<decltype(std::ranges::max)>;
  const Type type = decoder.take_type();
  const CollectiveHandler handler =
      with_type<int32_t, uint32_t>(type, [&]<class T>(T) -> CollectiveHandler {
        if (decoder.take("min")) return reduce<T, Least>;
        if (decoder.take("max")) return reduce<T, Most>;
        if (decoder.take("and")) return reduce<uint32_t, std::bit_and<>>;
        if (decoder.take("or")) return reduce<uint32_t, std::bit_or<>>;
        if (decoder.take("xor")) return reduce<uint32_t, std::bit_xor<>>;
        decoder.take("add");
        return reduce<uint32_t, std::plus<>>;
      });
  emit_collective(decoder, WarpOperation::kCombine, handler, type, 1);
}

uint64_t count_votes(uint64_t votes, uint64_t /*voters*/) { return votes; }
uint64_t all_voted(uint64_t votes, uint64_t voters) { return votes == voters ? 1 : 0; }
uint64_t any_voted(uint64_t votes, uint64_t /*voters*/) { return votes != 0 ? 1 : 0; }

void decode_barrier(Decoder& decoder) {
  if (decoder.take("warp")) {
    decoder.graph().function.features.syncs_warps = true;
    return emit_collective(decoder, WarpOperation::kSync, synchronise_only, kU32, 0);
  }
  decoder.take("cta");
  decoder.take("aligned");
  Instruction barrier{.op = Op::kBarrier, .type = kPredicate};
  const bool has_result = decoder.take_any({"sync", "red"}) == "red";
  if (decoder.operand_count() != (has_result ? 3 : 1)) {
    throw Unsupported("it has only barriers for the whole block");
  }
  if (has_result) {
    const std::string_view tally = decoder.take_any({"popc", "and", "or"});
    barrier.tally = tally == "and" ? all_voted : tally == "or" ? any_voted : count_votes;
    decoder.take_type();
    barrier.out = {decoder.write(0)};
    barrier.in = {decoder.read(2, kPredicate)};
  }
  decoder.emit(std::move(barrier));
}

void run_fence(const Instruction& instruction, const Step& step) {
  step.machine.notify(&Observer::on_fence, step, instruction);
}

void decode_fence(Decoder& decoder) {
  Ordering ordering = decode_ordering(decoder);
  if (!ordering.acquire && !ordering.release) ordering.acquire = ordering.release = true;
  decoder.emit({.run = run_fence, .op = Op::kEffect, .ordering = ordering});
}

void run_active_mask(const Instruction& instruction, const Step& step) {
  for (const int lane : LanesOf(step.mask)) step.out(instruction.out[0])[lane] = step.mask;
}

void decode_active_mask(Decoder& decoder) {
  decoder.graph().function.features.reads_active_mask = true;
  decoder.emit(decoder.simple(run_active_mask, decoder.take_type(), 0));
}

// Waiting threads already yield to the others, and sleeping promises no more than that.
void decode_sleep(Decoder& decoder) { decoder.take_type(); }

// Not PTX: our cooperative_groups.h marks a grid's barrier with it.
void decode_marker(Decoder& decoder) {
  decoder.graph().function.features.syncs_grid |= decoder.take("needs_cooperative_launch");
}

constexpr auto kOpcodes = std::to_array<Opcode>({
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

std::span<const Opcode> synchronisation_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
