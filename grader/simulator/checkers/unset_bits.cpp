#include "simulator/checkers/unset_bits.hpp"

#include <algorithm>
#include <cstring>

namespace warplab::sim {
namespace {

constexpr size_t kMostInputs = 4;
constexpr size_t kMostOrigins = 1 << 20;  // beyond that, unset bytes only lose their history

template <typename Visit>
void with_word_of(uint32_t bytes, Visit visit) {
  if (bytes == 1)
    visit(uint8_t{});
  else if (bytes == 2)
    visit(uint16_t{});
  else if (bytes == 4)
    visit(uint32_t{});
  else
    visit(uint64_t{});
}

// Runs the instruction itself on the unset bits of its data and the real values of the rest.
uint64_t move_bits(const Step& step, const Instruction& instruction, int lane,
                   std::span<const Taint> in) {
  // Lane 0 of a warp of two: a full warp would have to be 32 lanes wide.
  std::array<uint64_t, 2 * (kMostInputs + 1)> registers = {};
  Instruction shadow{.run = instruction.run, .out = {kMostInputs}};
  for (size_t i = 0; i < in.size(); ++i) {
    if (i >= instruction.data_inputs && static_cast<uint32_t>(in[i].bits) != 0) return UINT64_MAX;
    registers[2 * i] = i < instruction.data_inputs ? in[i].bits : step.in(instruction.in[i])[lane];
    shadow.in.push_back(static_cast<Operand>(i));
  }
  shadow.run(shadow, {step.machine, step.warp, step.frame, registers.data(), nullptr, 1, 2});
  return registers[2 * kMostInputs];
}

}  // namespace

void RegisterTaints::set(Warp& warp, const CallFrame& frame, Operand reg, int lane,
                         const Taint& taint) {
  if (taint.bits == 0) return clear(warp, frame, reg, lane_bit(lane));
  const size_t row = frame.first_row + reg;
  if (row >= lanes_.size()) {
    lanes_.resize(row + 1);
    taints_.resize(row + 1);
  }
  if (lanes_[row] == 0 && tainted_rows_++ == 0) ++warp.watchers;
  lanes_[row] |= lane_bit(lane);
  taints_[row].resize(warp.width);
  taints_[row][lane] = taint;
}

void RegisterTaints::clear(Warp& warp, const CallFrame& frame, Operand reg, Mask mask) {
  if ((lanes(frame, reg) & mask) == 0) return;
  Mask& row = lanes_[frame.first_row + reg];
  row &= ~mask;
  if (row == 0 && --tainted_rows_ == 0) --warp.watchers;
}

void MemoryTaints::make_all_set() {
  all_set_ = true;
  set_bits_ = {};
  stored_.clear();
}

void MemoryTaints::make_all_unset() {
  if (!set_bits_.empty()) std::memset(set_bits_.data(), 0, set_bits_.size());
  if (!stored_.empty()) stored_.clear();
}

void MemoryTaints::cover(uint64_t size) {
  size_ = size;
  if (all_set_ || (size <= set_bits_.size() && !set_bits_.empty())) return;
  Pages larger(size);
  std::copy_n(set_bits_.data(), set_bits_.size(), larger.data());
  set_bits_ = std::move(larger);
}

void MemoryTaints::materialise() {
  if (!std::exchange(all_set_, false)) return;
  set_bits_ = Pages(size_);
  std::memset(set_bits_.data(), 0xff, size_);
}

bool MemoryTaints::are_set(const Access& access) const {
  if (all_set_) return true;
  bool set = true;
  const uint32_t bytes = access.instruction.access_bytes();
  with_word_of(bytes, [&]<class Word>(Word unset) {
    for (uint32_t start = 0; start < bytes; start += sizeof(Word)) {
      const std::byte* bits = set_bits_.data() + start;
      for_each_lane(access.mask, access.step.width, [&](int lane) {
        Word word;
        std::memcpy(&word, bits + access.offsets[lane], sizeof(Word));
        unset |= static_cast<Word>(~word);
      });
    }
    set = unset == 0;
  });
  return set;
}

void MemoryTaints::mark_set(const Access& access) {
  if (all_set_) return;
  const uint32_t bytes = access.instruction.access_bytes();
  with_word_of(bytes, [&]<class Word>(Word) {
    for (uint32_t start = 0; start < bytes; start += sizeof(Word)) {
      std::byte* bits = set_bits_.data() + start;
      for_each_lane(access.mask, access.step.width, [=, offsets = access.offsets](int lane) {
        std::memset(bits + offsets[lane], 0xff, sizeof(Word));
      });
    }
  });
}

void MemoryTaints::mark(uint64_t offset, uint64_t bytes, bool set) {
  if (set && (all_set_ || bytes == size_)) return make_all_set();
  materialise();
  std::memset(set_bits_.data() + offset, set ? 0xff : 0, bytes);
  if (!set && !stored_.empty()) {
    for (uint64_t i = 0; i < bytes; ++i) stored_.erase(offset + i);
  }
}

void MemoryTaints::copy(uint64_t offset, const MemoryTaints& source, uint64_t source_offset,
                        uint64_t bytes) {
  if (source.all_set_) return mark(offset, bytes, true);
  materialise();
  std::memmove(set_bits_.data() + offset, source.set_bits_.data() + source_offset, bytes);
}

Taint MemoryTaints::get(uint64_t offset, uint32_t bytes) const {
  if (all_set_) return {};
  uint64_t set = UINT64_MAX;
  std::memcpy(&set, set_bits_.data() + offset, bytes);
  if (set == UINT64_MAX) return {};
  const auto stored = stored_.find(offset + std::countr_one(set) / 8);
  if (stored == stored_.end()) return {~set};
  return {~set, stored->second.origin, stored->second.computed};
}

void MemoryTaints::put(uint64_t offset, uint32_t bytes, const Taint& taint) {
  if (taint.bits == 0 && all_set_) return;
  materialise();
  const uint64_t set = ~taint.bits;
  std::memcpy(set_bits_.data() + offset, &set, bytes);
  for (uint32_t i = 0; i < bytes && stored_.size() < kMostOrigins; ++i) {
    if ((taint.bits >> 8 * i & 0xff) != 0) stored_[offset + i] = taint;
  }
}

Taint propagate(const Step& step, const Instruction& instruction, int lane,
                const RegisterTaints& taints) {
  std::array<Taint, kMostInputs> in;
  const size_t count = std::min(instruction.in.size(), kMostInputs);
  const uint64_t relevant =
      instruction.type.kind == Type::kPredicate ? 1 : low_bits(instruction.type.bytes * 8);
  Taint result;
  for (size_t i = count; i-- > 0;) {
    in[i] = taints.get(*step.frame, instruction.in[i], lane);
    if (instruction.taint_rule != TaintRule::kMoved) in[i].bits &= relevant;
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
      result.bits = move_bits(step, instruction, lane, std::span(in).first(count));
      return result;
    case TaintRule::kAnd:  // a zero that is set decides the bit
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

}  // namespace warplab::sim
