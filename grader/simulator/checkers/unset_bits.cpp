#include "simulator/checkers/unset_bits.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/ir/definition.hpp"

namespace warplab::sim {
namespace {

constexpr size_t kMostOrigins = 1 << 20;  // further unset bytes lose only their origin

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

bool all_ones(const std::byte* bytes, size_t count) {
  uint64_t bits = UINT64_MAX;
  for (; count >= 8; count -= 8) bits &= read_at<uint64_t>(bytes + count - 8);
  while (count != 0) bits &= read_at<uint8_t>(bytes + --count) | ~uint64_t{0xff};
  return bits == UINT64_MAX;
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
  set_below_ = written_below_ = 0;
  if (!set_bits_.empty()) std::memset(set_bits_.data(), 0, set_bits_.size());
  if (!stored_.empty()) stored_.clear();
}

void MemoryTaints::set_size(uint64_t size) {
  size_ = size;
  if (!all_set_ && set_bits_.empty()) set_bits_ = Pages(size);
}

void MemoryTaints::materialise() {
  if (!std::exchange(all_set_, false)) return;
  set_bits_ = Pages(size_);
  std::memset(set_bits_.data(), 0xff, size_);
}

void MemoryTaints::flush_prefix() {
  if (written_below_ < set_below_)
    std::memset(set_bits_.data() + written_below_, 0xff, set_below_ - written_below_);
  written_below_ = set_below_;
}

bool MemoryTaints::are_set(const Access& access) {
  if (all_set_ || set_below_ == size_) return true;
  flush_prefix();
  // Most memory is set from end to end before it is read. Extending the prefix that is known to be
  // set lets later reads skip the shadow.
  for (int steps = 0; steps < 16 && set_below_ != size_; ++steps) {
    const uint64_t next = std::min(set_below_ + 64, size_);
    if (!all_ones(set_bits_.data() + set_below_, next - set_below_)) break;
    set_below_ = written_below_ = next;
  }
  if (set_below_ == size_) return true;

  const std::byte* first = set_bits_.data() + access.first;
  if (const uint32_t bytes = access.contiguous_bytes()) return all_ones(first, bytes);
  bool set = true;
  const uint32_t bytes = access.instruction.access_bytes();
  with_word_of(bytes, [&]<class Word>(Word unset) {
    for (uint32_t start = 0; start < bytes; start += sizeof(Word)) {
      access.for_each_distance([&](int32_t distance) {
        unset |= static_cast<Word>(~read_at<Word>(first + start + distance));
      });
    }
    set = unset == 0;
  });
  return set;
}

// A store that extends the set prefix writes no shadow, so an output that is filled in order and
// never read costs no memory.
void MemoryTaints::mark_set(const Access& access) {
  const uint32_t bytes = access.contiguous_bytes();
  if (all_set_ || bytes == 0 || access.first > set_below_) return write_set_bits(access);
  set_below_ = std::max(set_below_, access.first + bytes);
}

void MemoryTaints::write_set_bits(const Access& access) {
  if (all_set_ || set_below_ == size_) return;
  std::byte* first = set_bits_.data() + access.first;
  if (const uint32_t bytes = access.contiguous_bytes()) {
    std::memset(first, 0xff, bytes);
    return;
  }
  const uint32_t bytes = access.instruction.access_bytes();
  with_word_of(bytes, [&]<class Word>(Word) {
    for (uint32_t start = 0; start < bytes; start += sizeof(Word)) {
      access.for_each_distance(
          [&](int32_t distance) { std::memset(first + start + distance, 0xff, sizeof(Word)); });
    }
  });
}

void MemoryTaints::mark_set(uint64_t offset, uint64_t bytes) {
  if (all_set_ || bytes == size_) return make_all_set();
  if (offset <= set_below_)
    set_below_ = std::max(set_below_, offset + bytes);
  else
    std::memset(set_bits_.data() + offset, 0xff, bytes);
}

void MemoryTaints::copy(uint64_t offset, MemoryTaints& source, uint64_t source_offset,
                        uint64_t bytes) {
  if (source.all_set_) return mark_set(offset, bytes);
  materialise();
  source.flush_prefix();
  flush_prefix();
  set_below_ = written_below_ = std::min(set_below_, offset);
  std::memmove(set_bits_.data() + offset, source.set_bits_.data() + source_offset, bytes);
}

std::span<const std::byte> MemoryTaints::set_bits(uint64_t offset, uint64_t bytes) {
  if (all_set_ || offset + bytes <= set_below_) return {};
  flush_prefix();
  return {set_bits_.data() + offset, bytes};
}

Taint MemoryTaints::get(const Access& access, int lane, uint32_t start) {
  if (all_set_) return {};
  flush_prefix();
  const uint64_t offset = access.offset(lane) + start;
  uint64_t set = UINT64_MAX;
  std::memcpy(&set, set_bits_.data() + offset, access.instruction.type.bytes);
  if (set == UINT64_MAX) return {};
  const auto stored = stored_.find(offset + std::countr_one(set) / 8);
  if (stored == stored_.end()) return {~set};
  return {~set, stored->second.origin, stored->second.computed};
}

void MemoryTaints::put(const Access& access, int lane, uint32_t start, const Taint& taint) {
  const uint64_t offset = access.offset(lane) + start;
  const uint32_t bytes = access.instruction.type.bytes;
  if (taint.bits == 0 && all_set_) return;
  materialise();
  flush_prefix();
  if (taint.bits != 0) set_below_ = written_below_ = std::min(set_below_, offset);
  const uint64_t set = ~taint.bits;
  std::memcpy(set_bits_.data() + offset, &set, bytes);
  for (uint32_t i = 0; i < bytes && stored_.size() < kMostOrigins; ++i) {
    if ((taint.bits >> 8 * i & 0xff) != 0) stored_[offset + i] = taint;
  }
}

void StackTaints::open_frame(Warp& warp, const CallFrame& frame, Mask lanes) {
  if (detailed_.size() < warp.stack_initialised.size())
    detailed_.resize(warp.stack_initialised.size());
  for (uint64_t word = frame.frame_start / 4; word < (frame.frame_end() + 3) / 4; ++word) {
    warp.stack_initialised[word] &= ~lanes;
    detailed_[word] &= ~lanes;
  }
}

bool StackTaints::are_set(const Access& access) {
  const Mask* set = access.step.warp.stack_initialised.data();
  for (uint32_t start = 0; start < access.instruction.access_bytes(); start += 4) {
    if (access.shape == Access::kUniform && (access.mask & ~set[(access.first + start) / 4]) == 0)
      continue;
    for (const int lane : LanesOf(access.mask)) {
      if (!has_lane(set[(access.offset(lane) + start) / 4], lane)) return false;
    }
  }
  return true;
}

void StackTaints::mark_set(const Access& access) {
  Mask* set = access.step.warp.stack_initialised.data();
  const uint32_t bytes = access.instruction.access_bytes();
  if (bytes < 4 && are_set(access)) return;
  for (uint32_t start = 0; start < bytes; start += bytes < 4 ? access.instruction.type.bytes : 4) {
    if (bytes >= 4 && access.shape == Access::kUniform) {
      set[(access.first + start) / 4] |= access.mask;
      continue;
    }
    for (const int lane : LanesOf(access.mask)) {
      if (bytes < 4)
        put(access, lane, start, {});
      else
        set[(access.offset(lane) + start) / 4] |= lane_bit(lane);
    }
  }
}

StackTaints::Word StackTaints::word_at(const Warp& warp, uint64_t word, int lane) const {
  if (has_lane(warp.stack_initialised[word], lane)) return {0};
  return has_lane(detailed_[word], lane) ? details_[word * warp.width + lane] : Word{};
}

Taint StackTaints::get(const Access& access, int lane, uint32_t start) const {
  const uint64_t offset = access.offset(lane) + start;
  const int bits = 8 * access.instruction.type.bytes;
  const Word low = word_at(access.step.warp, offset / 4, lane);
  const Word high = bits == 64 ? word_at(access.step.warp, offset / 4 + 1, lane) : Word{0};
  const uint64_t unset = (uint64_t{high.bits} << 32 | low.bits) >> offset % 4 * 8 & low_bits(bits);
  if (unset == 0) return {};
  const Word& first = low.bits != 0 ? low : high;
  return {unset, first.origin, first.computed};
}

void StackTaints::put(const Access& access, int lane, uint32_t start, const Taint& taint) {
  Warp& warp = access.step.warp;
  const uint64_t offset = access.offset(lane) + start;
  const uint32_t bytes = access.instruction.type.bytes;
  const auto covered =
      static_cast<uint32_t>(low_bits(static_cast<int>(8 * bytes)) << offset % 4 * 8);
  for (uint32_t half = 0; half * 4 < bytes; ++half) {
    const uint64_t index = offset / 4 + half;
    const auto unset = static_cast<uint32_t>(taint.bits >> 32 * half << offset % 4 * 8) & covered;
    Word word = word_at(warp, index, lane);
    if (unset != 0) word = {word.bits, taint.origin, taint.computed};
    word.bits = (word.bits & ~covered) | unset;
    warp.stack_initialised[index] |= lane_bit(lane);
    if (word.bits == 0) continue;
    warp.stack_initialised[index] &= ~lane_bit(lane);
    detailed_[index] |= lane_bit(lane);
    if (details_.size() < (index + 1) * warp.width) details_.resize((index + 1) * warp.width);
    details_[index * warp.width + lane] = word;
  }
}

Taint propagate(const Step& step, const Instruction& instruction, int lane,
                const RegisterTaints& taints) {
  std::array<Taint, kMaxInputs> in;
  const size_t count = std::min(instruction.in.size(), kMaxInputs);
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

}  // namespace warplab::sim
