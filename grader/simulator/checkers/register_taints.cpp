#include "simulator/checkers/register_taints.hpp"

#include <algorithm>

#include "simulator/ir/definition.hpp"

namespace warplab::sim {
namespace {

// For shifts and other instructions that only move bits. It runs the instruction itself, on the
// taints of its data inputs and the real values of its other inputs.
uint64_t move_bits(const Step& step, const Instruction& instruction, int lane,
                   std::span<const Taint> in) {
  Inputs inputs = {};
  for (size_t i = 0; i < in.size(); ++i) {
    if (i >= instruction.data_inputs && static_cast<uint32_t>(in[i].bits) != 0) return UINT64_MAX;
    inputs[i] = i < instruction.data_inputs ? in[i].bits : step.in(instruction.in[i])[lane];
  }
  return definition_of(instruction.opcode, instruction.type).evaluate(inputs);
}

// Returns the taint of one lane's result, from those of its inputs.
Taint taint_of_result(const Step& step, const Instruction& instruction, int lane,
                      std::span<const Taint> in) {
  Taint result;
  for (size_t i = in.size(); i-- > 0;) {
    if (in[i].bits != 0)
      result = {result.bits | in[i].bits, in[i].origin, result.computed || in[i].computed};
  }
  if (result.bits == 0 || instruction.op == Op::kMove) return result;

  const auto value = [&](size_t i) { return step.in(instruction.in[i])[lane]; };
  switch (instruction.taint_rule) {
    case TaintRule::kEverywhere:
      return {UINT64_MAX, result.origin, true};
    case TaintRule::kUpward:
      return {result.bits | (0 - result.bits), result.origin, true};
    case TaintRule::kMoved:
      result.bits = move_bits(step, instruction, lane, in);
      return result;
    case TaintRule::kAnd:  // a set zero in either input makes the bit set
      result.bits &= (in[0].bits | value(0)) & (in[1].bits | value(1));
      return result;
    case TaintRule::kOr:
      result.bits &= (in[0].bits | ~value(0)) & (in[1].bits | ~value(1));
      return result;
    case TaintRule::kXor:
      return result;
    case TaintRule::kSelect:
      if ((in[2].bits & 1) != 0) return {UINT64_MAX, in[2].origin, true};
      return in[(value(2) & 1) != 0 ? 0 : 1];
  }
  return result;
}

// Whether lanes whose inputs have the same taints can still get different ones.
bool depends_on_values(const Instruction& instruction) {
  const TaintRule rule = instruction.taint_rule;
  if (instruction.op == Op::kMove) return false;
  if (rule != TaintRule::kMoved)
    return rule == TaintRule::kAnd || rule == TaintRule::kOr || rule == TaintRule::kSelect;
  const size_t data_inputs = std::min<size_t>(instruction.data_inputs, instruction.in.size());
  return std::ranges::any_of(std::span(instruction.in).subspan(data_inputs), is_register);
}

}  // namespace

void RegisterTaints::reset(Warp& warp) {
  warp_ = &warp;
  std::ranges::fill(lanes_, 0);
}

Taint RegisterTaints::get(const CallFrame& frame, Operand operand, int lane) const {
  if (!has_lane(lanes(frame, operand), lane)) return {};
  const RegisterState& row = row_of(frame, operand);
  const Taint& taint = has_lane(row.usual_lanes, lane) ? row.usual : row.others[lane];
  return {taint.bits, row.origins[lane], taint.computed};
}

Mask RegisterTaints::lanes_like(const CallFrame& frame, Operand operand, int lane) const {
  const Mask tainted = lanes(frame, operand);
  if (!has_lane(tainted, lane)) return ~tainted;
  const Mask usual = row_of(frame, operand).usual_lanes & tainted;
  return has_lane(usual, lane) ? usual : lane_bit(lane);
}

void RegisterTaints::set(const CallFrame& frame, Operand reg, Mask mask, const Taint& taint,
                         const uint32_t* origins) {
  if (taint.bits == 0) return clear(frame, reg, mask);
  const size_t index = frame.first_row + reg;
  if (index >= lanes_.size()) {
    lanes_.resize(index + 1);
    rows_.resize(index + 1);
  }
  if (!rows_[index]) rows_[index] = std::make_unique<RegisterState>();
  RegisterState& row = *rows_[index];
  row.usual_lanes &= lanes_[index] & ~mask;
  lanes_[index] |= mask;
  warp_->followed_rows |= bit_of_row(index);

  if (row.usual_lanes == 0) row.usual = taint;
  if (taint.bits == row.usual.bits && taint.computed == row.usual.computed &&
      (taint.origin == 0) == (row.usual.origin == 0)) {
    row.usual_lanes |= mask;
  } else {
    row.others.resize(warp_->width);
    for (const int lane : LanesOf(mask)) row.others[lane] = taint;
  }

  if (origins != nullptr && mask == low_bits(warp_->width)) {
    std::memmove(row.origins.data(), origins, warp_->width * sizeof(uint32_t));
    return;
  }
  for (const int lane : LanesOf(mask))
    row.origins[lane] = origins != nullptr ? origins[lane] : taint.origin;
}

void RegisterTaints::set_origin(const CallFrame& frame, Operand reg, Mask mask, uint32_t origin) {
  while (mask != 0) {
    const Mask alike = mask & lanes_like(frame, reg, first_lane(mask));
    Taint taint = get(frame, reg, first_lane(mask));
    taint.origin = origin;
    set(frame, reg, alike, taint);
    mask &= ~alike;
  }
}

void RegisterTaints::clear_row(size_t row, Mask mask) {
  lanes_[row] &= ~mask;
  for (size_t sharer = row % kRowBits; sharer < lanes_.size(); sharer += kRowBits) {
    if (lanes_[sharer] != 0) return;
  }
  warp_->followed_rows &= ~bit_of_row(row);
}

void RegisterTaints::clear_frame(const CallFrame& frame, Mask mask) {
  const size_t end = std::min<size_t>(frame.end_row(), lanes_.size());
  for (const int bit : LanesOf(warp_->followed_rows)) {
    for (size_t row = bit; row < end; row += kRowBits) {
      if (row >= frame.first_row) clear_row(row, mask);
    }
  }
}

void RegisterTaints::copy(const CallFrame& from, Operand value, const CallFrame& to, Operand reg,
                          Mask mask) {
  while (mask != 0) {
    const Mask alike = mask & lanes_like(from, value, first_lane(mask));
    const Taint taint = get(from, value, first_lane(mask));
    set(to, reg, alike, taint, taint.bits != 0 ? row_of(from, value).origins.data() : nullptr);
    mask &= ~alike;
  }
}

Mask RegisterTaints::propagate(const Step& step, const Instruction& instruction) {
  const CallFrame& frame = *step.frame;
  const size_t count = std::min(instruction.in.size(), kMaxInputs);
  const uint64_t relevant = instruction.taint_rule == TaintRule::kMoved ? UINT64_MAX
                            : instruction.type.kind == Type::kPredicate
                                ? 1
                                : low_bits(instruction.type.bytes * 8);
  Mask without_origin = 0;
  for (Mask rest = step.mask; rest != 0;) {
    const int lane = first_lane(rest);
    Mask alike = rest;
    std::array<Taint, kMaxInputs> in;
    const uint32_t* origins = nullptr;  // of the first input that has unset bits
    for (size_t i = count; i-- > 0;) {
      alike &= lanes_like(frame, instruction.in[i], lane);
      in[i] = get(frame, instruction.in[i], lane);
      in[i].bits &= relevant;
      if (in[i].bits != 0) origins = row_of(frame, instruction.in[i]).origins.data();
    }
    if (origins != nullptr && depends_on_values(instruction)) {
      alike = lane_bit(lane);
      origins = nullptr;
    }
    const Taint result = taint_of_result(step, instruction, lane, std::span(in).first(count));
    for (const Operand reg : instruction.out) set(frame, reg, alike, result, origins);
    if (result.bits != 0 && result.origin == 0) without_origin |= alike;
    rest &= ~alike;
  }
  return without_origin;
}

}  // namespace warplab::sim
