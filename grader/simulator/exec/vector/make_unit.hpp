// The bodies of the vector handlers, and the table of them for one instruction set.
#pragma once

#include "simulator/exec/special_registers.hpp"
#include "simulator/exec/vector/accesses.hpp"
#include "simulator/exec/vector_unit.hpp"
#include "simulator/ir/semantics/table.hpp"

namespace warplab::sim {

template <class T>
T value_in(const uint32_t* low, int lane) {
  return from_bits<T>({low[lane], sizeof(T) == 8 ? low[lane + kGroupLanes] : 0});
}

template <auto kFunction, class Result, class... Input, size_t... kPosition>
void apply_to_group(const MicroOp* op, std::byte* rows, Step& step,
                    Result (* /*signature*/)(Input...),
                    std::index_sequence<kPosition...> /*positions*/) {
  const std::array in = {input_at<uint32_t>(op->in[kPosition], rows)...};
  auto* out = result_of<uint32_t>(op, rows, step);
  for_each_in_group([=](int lane) {
    const Split bits = to_bits(kFunction(value_in<Input>(in[kPosition], lane)...));
    out[lane] = bits.low;
    if (sizeof(Result) == 8) out[lane + kGroupLanes] = bits.high;
  });
}

template <class Set>
struct Bodies {
  template <auto kFunction>
  static bool lanewise(const MicroOp* op, std::byte* rows, Step& step) {
    apply_to_group<kFunction>(op, rows, step, kFunction, input_positions(kFunction));
    return true;
  }

  template <auto kFunction, bool kVectorises>
  static constexpr Handler entry() {
    if constexpr (kVectorises) return Set::template handler<lanewise<kFunction>>;
    return nullptr;
  }

  static void merge(uint32_t* to, const uint32_t* from, uint32_t lanes) {
    for_each_in_group([=](int lane) {
      const uint32_t taken = (lanes & kLaneBits[lane]) != 0 ? UINT32_MAX : 0;
      to[lane] = (from[lane] & taken) | (to[lane] & ~taken);
    });
  }

  static bool blend(const MicroOp* op, std::byte* rows, Step& step) {
    const auto* scratch = reinterpret_cast<const uint32_t*>(&step.scratch) + op->detail;
    merge(result_of<uint32_t>(op, rows, step),
          op->in[0] == 0 ? scratch : input_at<uint32_t>(op->in[0], rows),
          lanes_in_group(step.mask, op->group));
    return true;
  }

  static bool uniform(const MicroOp* op, std::byte* rows, Step& step) {
    const Split value = to_bits(uniform_result(*op->instruction, step));
    LaneGroup& out = *result_of<LaneGroup>(op, rows, step);
    for_each_in_group([&](int lane) { out.low[lane] = value.low; });
    if (op->instruction->wide_result)
      for_each_in_group([&](int lane) { out.high[lane] = value.high; });
    return true;
  }

  static bool thread_position(const MicroOp* op, std::byte* rows, Step& step) {
    const uint32_t* from = &step.warp.positions[op->instruction->index][op->group * kGroupLanes];
    auto* out = result_of<uint32_t>(op, rows, step);
    for_each_in_group([=](int lane) { out[lane] = from[lane]; });
    return true;
  }

  // One word at a known place in the call's frame. An unset one is for the checker to see.
  template <bool kStores, bool kMerges>
  static bool move_frame_word(const MicroOp* op, std::byte* rows, Step& step) {
    const size_t word = step.frame->frame_start / 4 + op->detail;
    Mask& set = step.warp.stack_set[word];
    if (kStores)
      set |= step.mask;
    else if ((step.mask & ~set) != 0)
      return step.leave_at(*op->instruction);
    uint32_t* memory =
        step.warp.stack.bytes.as<uint32_t>() + word * step.width + op->group * kGroupLanes;
    uint32_t* to = kStores ? memory : result_of<uint32_t>(op, rows, step);
    const uint32_t* from = kStores ? input_at<uint32_t>(op->in[0], rows) : memory;
    if (kMerges)
      merge(to, from, lanes_in_group(step.mask, op->group));
    else
      for_each_in_group([=](int lane) { to[lane] = from[lane]; });
    return true;
  }

  // The warp runner takes over where the lanes part, or where a checker counts what they skip.
  template <int kGroups>
  static bool branch(const MicroOp* op, std::byte* rows, Step& step) {
    const auto* predicate = input_at<LaneGroup>(op->in[0], rows);
    Mask taken = 0;
    for (int group = 0; group < kGroups; ++group)
      taken |= Mask{Set::lanes_with_low_bit(predicate[group].low.data())} << group * kGroupLanes;
    taken &= step.mask;
    const bool counts_skips = op->detail != 0 && !step.observers().on_branch.empty();
    if (taken == 0 && !(counts_skips && (op->detail & 2) != 0))
      return step.follow(op, op->edges[1]);
    if (taken == step.mask && !(counts_skips && (op->detail & 1) != 0))
      return step.follow(op, op->edges[0]);
    return step.leave_at(*op->instruction);
  }

  template <int kGroups>
  static constexpr VectorUnit::WarpHandlers warp_handlers() {
    using Access = WarpAccess<Set, kGroups>;
    return {Set::template handler<Access::template move_words<true, false>>,
            Set::template handler<Access::template move_words<true, true>>,
            Set::template handler<Access::template move_words<false, false>>,
            Set::template handler<Access::template move_words<false, true>>,
            Set::template handler<Access::other>,
            Set::template handler<branch<kGroups>>};
  }
};

template <class Set>
Handler find_lanewise(Opcode opcode, Type type) {
  static constexpr SemanticsTable<Handler, Bodies<Set>> kHandlers;
  return kHandlers.find(opcode, type);
}

template <class Set>
constexpr VectorUnit make_unit(std::string_view name) {
  using Own = Bodies<Set>;
  return {name,
          find_lanewise<Set>,
          Set::template handler<Own::blend>,
          Set::template handler<Own::uniform>,
          Set::template handler<Own::thread_position>,
          {Set::template handler<Own::template move_frame_word<false, false>>,
           Set::template handler<Own::template move_frame_word<false, true>>},
          {Set::template handler<Own::template move_frame_word<true, false>>,
           Set::template handler<Own::template move_frame_word<true, true>>},
          {Own::template warp_handlers<1>(), Own::template warp_handlers<2>()},
          Set::copy,
          Set::nonzero,
          Set::lanes_with_low_bit};
}

}  // namespace warplab::sim
