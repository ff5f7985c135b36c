// The bodies of the vector handlers, and the table of them for one instruction set.
#pragma once

#include "simulator/exec/special_registers.hpp"
#include "simulator/exec/vector/accesses.hpp"
#include "simulator/exec/vector/shuffles.hpp"
#include "simulator/exec/vector_unit.hpp"
#include "simulator/ir/semantics/table.hpp"

namespace warplab::sim {

// The values of one input of a lanewise opcode.
template <class T>
struct Values : Input<uint32_t> {
  using Input::Input;
  T operator[](int lane) const {
    return from_bits<T>({get()[lane], sizeof(T) == 8 ? get()[lane + kGroupLanes] : 0});
  }
};

template <>
struct Values<Immediate> {
  Values(Slot slot, const std::byte* rows, const Gang& gang)
      : value{*Input<uint32_t>(slot, rows, gang).get()} {}
  Immediate operator[](int /*lane*/) const { return value; }
  void next() {}

  Immediate value;
};

// Calls `visit` with the result's place in each warp, and moves `inputs` along in step.
template <class Visit, class... Inputs>
void for_each_result(const MicroOp* op, std::byte* rows, Gang& gang, Visit visit,
                     Inputs... inputs) {
  auto* out = result_of<uint32_t>(op, rows, gang);
  const intptr_t stride = gang.stride;
  uint32_t left = gang.count;
  do {
    visit(out, inputs...);
    out = offset_by_bytes(out, stride);
    (inputs.next(), ...);
  } while (--left != 0);
}

template <auto kFunction, class Result, class... In, size_t... kPosition>
void apply_to_groups(const MicroOp* op, std::byte* rows, Gang& gang,
                     Result (* /*signature*/)(In...),
                     std::index_sequence<kPosition...> /*positions*/) {
  const auto apply = [](uint32_t* out, Values<In>... in) {
    for_each_in_group([=](int lane) {
      const SplitWords bits = to_bits(kFunction(in[lane]...));
      out[lane] = bits.low;
      if (sizeof(Result) == 8) out[lane + kGroupLanes] = bits.high;
    });
  };
  for_each_result(op, rows, gang, apply, Values<In>(op->in[kPosition], rows, gang)...);
}

template <class Isa>
struct Bodies {
  template <auto kFunction>
  static bool lanewise(const MicroOp* op, std::byte* rows, Gang& gang) {
    apply_to_groups<kFunction>(op, rows, gang, kFunction, input_positions(kFunction));
    return true;
  }

  template <auto kFunction, bool kVectorises>
  static constexpr Handler entry() {
    if constexpr (kVectorises) return Isa::template handler<lanewise<kFunction>>;
    return nullptr;
  }

  static void fill(uint32_t* to, uint32_t value) {
    for_each_in_group([=](int lane) { to[lane] = value; });
  }

  static void copy(uint32_t* to, const uint32_t* from) {
    for_each_in_group([=](int lane) { to[lane] = from[lane]; });
  }

  static void merge(uint32_t* to, const uint32_t* from, uint32_t lanes) {
    for_each_in_group([=](int lane) {
      const uint32_t taken = (lanes & kLaneBits[lane]) != 0 ? UINT32_MAX : 0;
      to[lane] = (from[lane] & taken) | (to[lane] & ~taken);
    });
  }

  static bool blend(const MicroOp* op, std::byte* rows, Gang& gang) {
    const auto* scratch = reinterpret_cast<const uint32_t*>(&gang.scratch) + op->detail;
    merge(result_of<uint32_t>(op, rows, gang),
          op->in[0] == 0 ? scratch : Input<uint32_t>(op->in[0], rows, gang).get(),
          lanes_in_group(gang.mask, op->group));
    return true;
  }

  static bool uniform(const MicroOp* op, std::byte* rows, Gang& gang) {
    const SplitWords value = to_bits(uniform_result(*op->instruction, gang));
    const bool wide = op->instruction->wide_result;
    for_each_result(op, rows, gang, [=](uint32_t* out) {
      fill(out, value.low);
      if (wide) fill(out + kGroupLanes, value.high);
    });
    return true;
  }

  static bool thread_position(const MicroOp* op, std::byte* rows, Gang& gang) {
    const Warp* warp = &gang.warp;
    const size_t axis = op->instruction->index;
    const size_t first = op->group * kGroupLanes;
    for_each_result(op, rows, gang,
                    [&](uint32_t* out) { copy(out, &(warp++)->positions[axis][first]); });
    return true;
  }

  // Loads or stores one word at a known offset in the call's frame. A load of an uninitialised word
  // exits to the runner, so that the checker sees it.
  template <bool kStores, bool kMerges>
  static bool move_frame_word(const MicroOp* op, std::byte* rows, Gang& gang) {
    const size_t word = gang.frame->frame_start / 4 + op->detail;
    const size_t start = word * gang.width + op->group * kGroupLanes;
    const Mask mask = gang.mask;
    const uint32_t lanes = lanes_in_group(mask, op->group);
    Input<uint32_t> values(op->in[0], rows, gang);
    for (Warp& warp : gang.warps()) {
      if (kStores)
        warp.stack_initialised[word] |= mask;
      else if ((mask & ~warp.stack_initialised[word]) != 0)
        return gang.exit_at(*op->instruction);
      uint32_t* memory = warp.stack.bytes.as<uint32_t>() + start;
      uint32_t* to = kStores ? memory : const_cast<uint32_t*>(values.get());
      const uint32_t* from = kStores ? values.get() : memory;
      kMerges ? merge(to, from, lanes) : copy(to, from);
      values.next();
    }
    return true;
  }

  // Follows a branch that all lanes take the same way. It exits to the runner if lanes or warps
  // diverge, or if an observer must be told that a wait is skipped.
  template <int kGroups>
  static bool branch(const MicroOp* op, std::byte* rows, Gang& gang) {
    Input<LaneGroup> predicates(op->in[0], rows, gang);
    Mask in_any = 0;
    Mask in_all = ~Mask{0};
    for (uint32_t warp = 0; warp < gang.count; ++warp, predicates.next()) {
      Mask taken = 0;
      for (int group = 0; group < kGroups; ++group)
        taken |= Mask{Isa::lanes_with_low_bit(predicates.get()[group].low.data())}
                 << group * kGroupLanes;
      in_any |= taken;
      in_all &= taken;
    }
    const uint32_t counted = gang.counted_edges(*op);
    if ((gang.mask & ~in_all) == 0 && (counted & 1) == 0) return gang.take_branch(op, 0);
    if ((gang.mask & in_any) == 0 && (counted & 2) == 0) return gang.take_branch(op, 1);
    return gang.exit_at(*op->instruction);
  }

  template <int kGroups, AccessKind kKind>
  static constexpr Handler kAccess = Isa::template handler<GangAccess<Isa, kGroups, kKind>::run>;

  template <int kGroups>
  static constexpr VectorUnit::WarpHandlers warp_handlers() {
    return {kAccess<kGroups, AccessKind::kLoadWord>,
            kAccess<kGroups, AccessKind::kStoreWord>,
            kAccess<kGroups, AccessKind::kLoadWords>,
            kAccess<kGroups, AccessKind::kStoreWords>,
            kAccess<kGroups, AccessKind::kOther>,
            {Isa::template handler<GangAccess<Isa, kGroups, AccessKind::kLoadWords>::run_affine>,
             Isa::template handler<GangAccess<Isa, kGroups, AccessKind::kStoreWords>::run_affine>},
            Isa::template handler<branch<kGroups>>};
  }
};

template <class Isa>
Handler find_lanewise(Opcode opcode, Type type) {
  static constexpr SemanticsTable<Handler, Bodies<Isa>> kHandlers;
  return kHandlers.find(opcode, type);
}

template <class Isa>
constexpr VectorUnit make_unit(std::string_view name) {
  using Own = Bodies<Isa>;
  return {name,
          find_lanewise<Isa>,
          Isa::template handler<Own::blend>,
          Isa::template handler<Own::uniform>,
          Isa::template handler<Own::thread_position>,
          {Isa::template handler<Own::template move_frame_word<false, false>>,
           Isa::template handler<Own::template move_frame_word<false, true>>},
          {Isa::template handler<Own::template move_frame_word<true, false>>,
           Isa::template handler<Own::template move_frame_word<true, true>>},
          {Own::template warp_handlers<1>(), Own::template warp_handlers<2>()},
          Isa::template compiled<write_affine, LaneGroup*, const Gang&, Affine, bool>,
          Isa::template compiled<holds_affine, const LaneGroup*, const Gang&, Affine, bool>,
          Isa::copy,
          Isa::nonzero,
          Isa::lanes_with_low_bit,
          Isa::template compiled<Shuffles<Isa>::lanes_holding, Row, int, uint64_t, bool>,
          Isa::template compiled<Shuffles<Isa>::shuffle, WarpCollective&, const Row*, int>};
}

}  // namespace warplab::sim
