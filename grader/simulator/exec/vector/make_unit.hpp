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

  // Only a warp on its own and a part of a gang have lanes to keep.
  static bool blend(const MicroOp* op, std::byte* rows, Gang& gang) {
    const Slot scratch = reinterpret_cast<std::byte*>(gang.scratch()) + 4 * op->detail - rows;
    Input<uint32_t> from(op->in[0] == 0 ? scratch : op->in[0], rows, gang);
    auto* out = reinterpret_cast<uint32_t*>(rows + op->out);
    const uint32_t group = op->group;
    merge(out, from.get(), lanes_in_group(gang.mask, group));
    for (uint32_t member = 1; member < gang.count; ++member) {
      from.next();
      out = offset_by_bytes(out, gang.stride);
      merge(out, from.get(), lanes_in_group(gang.masks[member], group));
    }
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
    const auto axis = static_cast<size_t>(op->instruction->special);
    const size_t first = op->group * kGroupLanes;
    for_each_result(op, rows, gang,
                    [&](uint32_t* out) { copy(out, &(warp++)->positions[axis][first]); });
    return true;
  }

  // Follows a branch that all lanes take the same way. It exits to the runner if lanes or warps
  // diverge, or if an observer must be told that a wait is skipped.
  template <int kGroups>
  static bool branch(const MicroOp* op, std::byte* rows, Gang& gang) {
    Input<LaneGroup> predicates(op->in[0], rows, gang);
    std::array<Mask, kMaxGangWarps> holds;
    Mask taking = 0;
    Mask others = 0;
    for (uint32_t member = 0; member < gang.count; ++member, predicates.next()) {
      Mask own = 0;
      for (int group = 0; group < kGroups; ++group)
        own |= Mask{Isa::lanes_with_low_bit(predicates.get()[group].low.data())}
               << group * kGroupLanes;
      holds[member] = own;
      taking |= gang.mask_of(member) & own;
      others |= gang.mask_of(member) & ~own;
    }
    const uint32_t counted = gang.counted_edges(*op);
    if (others == 0 && (counted & 1) == 0) return gang.take_branch(op, 0);
    if (taking == 0 && (counted & 2) == 0) return gang.take_branch(op, 1);
    if (!gang.is_one_warp()) {
      select(gang.sides[0], gang, holds, 0);
      select(gang.sides[1], gang, holds, ~Mask{0});
    }
    return gang.exit_at(*op->instruction);
  }

  // Finds the gang's active lanes whose bit in `holds` differs from that in `unwanted`.
  static void select(GangLanes& lanes, const Gang& gang,
                     const std::array<Mask, kMaxGangWarps>& holds, Mask unwanted) {
    uint32_t warps = 0;
    uint32_t threads = 0;
    lanes.masks = {};
    for (uint32_t member = 0; member < gang.count; ++member) {
      const Mask mask = gang.mask_of(member) & (holds[member] ^ unwanted);
      lanes.masks[gang.place + member] = mask;
      warps |= (mask != 0 ? 1U : 0U) << member;
      threads += std::popcount(mask);
    }
    lanes.warps = warps << gang.place;
    lanes.threads = threads;
  }

  template <int kGroups, AccessKind kKind>
  static constexpr VectorUnit::AccessHandlers access_handlers() {
    using Own = GangAccess<Isa, kGroups, kKind>;
    if constexpr (kKind == kAtomicUpdate) {
      return {Isa::template handler<Own::run>};
    } else {
      return {Isa::template handler<Own::run>, Isa::template handler<Own::run_affine>,
              Isa::template handler<Own::run_in_frame>};
    }
  }

  template <int kGroups, size_t... kKind>
  static constexpr VectorUnit::WarpHandlers warp_handlers(std::index_sequence<kKind...> /*all*/) {
    return {{access_handlers<kGroups, AccessKind{kKind}>()...},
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
  constexpr auto kKinds = std::make_index_sequence<kAccessKinds>{};
  return {name,
          find_lanewise<Isa>,
          Isa::template handler<Own::blend>,
          Isa::template handler<Own::uniform>,
          Isa::template handler<Own::thread_position>,
          {Own::template warp_handlers<1>(kKinds), Own::template warp_handlers<2>(kKinds)},
          Isa::template compiled<write_affine, LaneGroup*, const Gang&, Affine, bool>,
          Isa::template compiled<holds_affine, const LaneGroup*, const Gang&, Affine, bool>,
          Isa::copy,
          Isa::nonzero,
          Isa::lanes_with_low_bit,
          Isa::template compiled<Shuffles<Isa>::lanes_holding, Row, int, uint64_t, bool>,
          Isa::template compiled<Shuffles<Isa>::shuffle, WarpCollective&, const Row*, int>};
}

}  // namespace warplab::sim
