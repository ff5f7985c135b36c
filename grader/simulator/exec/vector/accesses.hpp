// The fast path for loads and stores whose lanes all address one region, as nearly all do. Any
// access that is not proven to be in bounds here goes to access_by_region.
#pragma once

#include <algorithm>

#include "simulator/exec/addressing.hpp"
#include "simulator/exec/vector/group.hpp"

namespace warplab::sim {

enum class AccessKind : uint8_t { kLoadWord, kStoreWord, kLoadWords, kStoreWords, kOther };

template <class Isa, int kGroups, AccessKind kKind>
class GangAccess {
 public:
  static bool run(const MicroOp* op, std::byte* rows, Gang& gang) {
    const Instruction& instruction = *op->instruction;
    if (instruction.is_strong() && gang.count > 1 && !gang.machine.launch.kernel->atomics_commute)
      return gang.exit_at(instruction);
    return GangAccess(instruction, gang).run_warps(op, rows);
  }

  // The handler for an access whose address may be affine. See affine_ops.hpp.
  static bool run_affine(const MicroOp* op, std::byte* /*rows*/, Gang& gang) {
    const Instruction& instruction = *op->instruction;
    AffineForms& forms = gang.forms();
    const Affine address = forms.find(gang, static_cast<Operand>(op->in[0]),
                                      !instruction.first_input_is_32_bit, instruction.in_loop);
    GangAccess access(instruction, gang);
    if (!address || (kStores && gang.machine.watches_memory) || !access.find_window(address)) {
      forms.prepare_rows(gang, instruction);
      return true;
    }
    for (size_t i = 1; i < instruction.in.size(); ++i) forms.materialise(gang, instruction.in[i]);
    for (const Operand result : instruction.out) forms.forget(result);
    return access.run_warps(*address.pattern) && gang.follow(op, op->edges[0]);
  }

 private:
  static constexpr bool kOneWord = kKind <= AccessKind::kStoreWord;
  static constexpr bool kStores =
      kKind == AccessKind::kStoreWord || kKind == AccessKind::kStoreWords;
  static constexpr int kLanes = kGroups * kGroupLanes;
  using Distances = std::array<int32_t, kLanes>;

  GangAccess(const Instruction& instruction, Gang& gang)
      : instruction_(instruction),
        gang_(gang),
        mask_(gang.mask),
        first_(static_cast<unsigned>(first_lane(mask_)) % kLanes),
        bytes_(kOneWord ? 4 : instruction.access_bytes()),
        high_bits_(instruction.first_input_is_32_bit ? 0 : UINT32_MAX) {}

  bool run_warps(const MicroOp* op, std::byte* rows) {
    Input<LaneGroup> addresses(op->in[0], rows, gang_);
    Input<LaneGroup> values(op->in[1], rows, gang_);
    const bool is_unobserved =
        gang_.observers().on_access.empty() && !may_communicate(instruction_);
    const bool lane_by_lane =
        kKind == AccessKind::kOther || (kStores && gang_.machine.watches_memory);
    bool has_window = false;
    for (Warp& warp : gang_.warps()) {
      alignas(64) Distances distances;
      if (!has_window || !compute_distances(addresses.get(), distances))
        has_window =
            find_window(warp, addresses.get()) && compute_distances(addresses.get(), distances);

      if (!has_window) {
        access_by_region(instruction_, gang_.step_of(warp));
      } else if (lane_by_lane) {
        with_access(warp, distances.data(), perform_access);
      } else if (region_->space == Space::kLocal) {
        move_on_stack(warp, distances, values.get());
      } else {
        if (!is_unobserved) with_access(warp, distances.data(), notify_observers);
        move(warp, data_ + start_, 4, distances.data(), values.get());
      }
      has_window &= region_ != &warp.stack;  // each warp has its own
      addresses.next();
      values.next();
    }
    return is_unobserved || gang_.continues_after(instruction_);
  }

  // Returns whether all the gang's lanes are aligned and inside one region that is not the stack.
  bool find_window(Affine address) {
    const Pattern& pattern = *address.pattern;
    const uint64_t first =
        (address.base + instruction_.offset) & (uint64_t{high_bits_} << 32 | UINT32_MAX);
    const Window window = window_of(gang_, first, kStores);
    if (!window.fits(first + pattern.lowest, bytes_) ||
        !window.fits(first + pattern.highest, bytes_) || (pattern.bits & (bytes_ - 1)) != 0 ||
        window.region->space == Space::kLocal) {
      return false;
    }
    region_ = window.region;
    data_ = region_->bytes.data();
    start_ = first - window.start;
    return true;
  }

  bool run_warps(const Pattern& pattern) {
    const Access::Shape shape = &pattern == &kUniform                          ? Access::kUniform
                                : pattern.step == static_cast<int32_t>(bytes_) ? Access::kContiguous
                                                                               : Access::kScattered;
    const std::span<Observer* const> observers = gang_.observers().on_access.all();
    Mask by_warp = 0;
    for (size_t i = 0; i < observers.size(); ++i) {
      if (!observers[i]->on_gang_access({gang_, instruction_, *region_, mask_, start_,
                                         pattern.distances.data(), shape, gang_.count, &pattern}))
        by_warp |= Mask{1} << i;
    }

    const Operand value = kStores ? instruction_.in[1] : instruction_.out[0];
    const intptr_t stride = is_register(value) ? gang_.stride : 0;
    const LaneGroup* values = gang_.in(value).groups;
    if (by_warp == 0 && bytes_ == 4 &&
        (pattern.pieces == Pattern::kConsecutiveWords ||
         (!kStores && pattern.pieces == Pattern::kSameWord))) {
      move_pieces(pattern, values, stride);
      return true;
    }
    const int32_t* distances = pattern.distances.data();
    for (Warp& warp : gang_.warps()) {
      if (by_warp != 0) {
        with_access(warp, distances, [&](const Access& access) {
          for (const int i : LanesOf(by_warp)) observers[i]->on_access(access);
        });
      }
      move(warp, data_ + start_, 4, distances, values);
      distances += kLanes;
      values = offset_by_bytes(values, stride);
    }
    return by_warp == 0 || gang_.continues_after(instruction_);
  }

  void move_pieces(const Pattern& pattern, const LaneGroup* values, intptr_t stride) const {
    std::byte* const base = data_ + start_;
    const bool in_rows = pattern.pieces == Pattern::kConsecutiveWords;
    const int32_t* distances = pattern.distances.data();
    for (uint32_t left = gang_.count; left != 0; --left, values = offset_by_bytes(values, stride)) {
      for (int first = 0; first < kLanes;
           first += Pattern::kPieceLanes, distances += Pattern::kPieceLanes) {
        auto* words = const_cast<uint32_t*>(&Row{values}.low(first));
        auto* memory = reinterpret_cast<uint32_t*>(base + *distances);
        if (kStores)
          for_each_of<Pattern::kPieceLanes>([=](int lane) { memory[lane] = words[lane]; });
        else if (in_rows)
          for_each_of<Pattern::kPieceLanes>([=](int lane) { words[lane] = memory[lane]; });
        else
          for_each_of<Pattern::kPieceLanes>([=, word = *memory](int lane) { words[lane] = word; });
      }
    }
  }

  // Finds the part of the region around the first lane's address in which all addresses have the
  // same high half, so that the other lanes can be checked with 32-bit arithmetic.
  bool find_window(Warp& warp, const LaneGroup* addresses) {
    const Row row{addresses};
    const uint64_t address =
        (row[first_] + instruction_.offset) & (uint64_t{high_bits_} << 32 | UINT32_MAX);
    const Window window = window_of(gang_.step_of(warp), address, instruction_.op != Op::kLoad);
    if (!window.fits(address, bytes_)) return false;
    const uint64_t offset = address - window.start;
    const uint32_t low = row.low(first_);
    const uint64_t below =
        std::min({offset, uint64_t{low}, kMaxLaneDistance / 2}) & ~uint64_t{bytes_ - 1};
    const uint64_t above =
        std::min({window.size - bytes_ - offset, uint64_t{~low}, kMaxLaneDistance / 2});
    region_ = window.region;
    data_ = region_->bytes.data();
    start_ = window.offset_of(address) - below;
    lowest_ = static_cast<uint32_t>(low - below);
    span_ = static_cast<uint32_t>(below + above);
    high_ = row.high(first_);
    return true;
  }

  // Works out how far each lane is from `start_`. Returns whether all are aligned and in bounds.
  bool compute_distances(const LaneGroup* addresses, Distances& distances) const {
    uint32_t invalid_lanes = 0;
    for (int group = 0; group < kGroups; ++group) {
      alignas(64) std::array<uint32_t, kGroupLanes> faults;
      for_each_in_group([&](int lane) {
        const uint32_t distance = addresses[group].low[lane] - lowest_;
        distances[group * kGroupLanes + lane] = static_cast<int32_t>(distance);
        faults[lane] = ((addresses[group].high[lane] ^ high_) & high_bits_) |
                       (distance & (bytes_ - 1)) | (std::max(distance, span_) ^ span_);
      });
      invalid_lanes |= Isa::nonzero(faults.data()) & lanes_in_group(mask_, group);
    }
    return invalid_lanes == 0;
  }

  // Builds the Access that describes one warp's part, and passes it to `use`.
  template <class Use>
  void with_access(Warp& warp, const int32_t* distances, Use use) const {
    alignas(64) std::array<uint32_t, kLanes> from_first;
    const int32_t first = distances[first_];
    uint32_t out_of_step = 0;
    uint32_t elsewhere = 0;
    for (int group = 0; group < kGroups; ++group) {
      alignas(64) std::array<uint32_t, kGroupLanes> gaps;
      uint32_t* own = &from_first[group * kGroupLanes];
      for_each_in_group([&](int lane) {
        own[lane] = static_cast<uint32_t>(distances[group * kGroupLanes + lane]) - first;
        gaps[lane] = own[lane] ^ (kLaneNumbers[lane] + group * kGroupLanes - first_) * bytes_;
      });
      out_of_step |= Isa::nonzero(gaps.data()) & lanes_in_group(mask_, group);
      elsewhere |= Isa::nonzero(own) & lanes_in_group(mask_, group);
    }
    const Access::Shape shape = out_of_step == 0 ? Access::kContiguous
                                : elsewhere == 0 ? Access::kUniform
                                                 : Access::kScattered;
    const Step step = gang_.step_of(warp);
    use(Access{step, instruction_, *region_, mask_, start_ + first,
               reinterpret_cast<const int32_t*>(from_first.data()), shape});
  }

  void move_on_stack(Warp& warp, Distances& distances, const LaneGroup* values) const {
    with_access(warp, distances.data(), [&](const Access& access) {
      const bool one_place = access.shape == Access::kUniform || std::has_single_bit(mask_);
      if (!one_place || !warp.may_skip_observers(access.first, bytes_, mask_, kStores))
        notify_observers(access);
    });
    for (int group = 0; group < kGroups; ++group) {
      auto* own = reinterpret_cast<uint32_t*>(&distances[group * kGroupLanes]);
      for_each_in_group([&](int lane) {
        own[lane] = own[lane] * kLanes + group * kGroupBytes + kLaneBytes[lane];
      });
    }
    move(warp, data_ + warp.stack_offset(start_, 0), kLanes * 4, distances.data(), values);
  }

  // Moves the data. `values` is the row of the first element that a store reads or a load writes.
  void move(Warp& warp, std::byte* base, size_t word_stride, const int32_t* distances,
            const LaneGroup* values) const {
    const uint32_t halves = kOneWord ? 1 : instruction_.type.bytes / 4;
    for (uint32_t word = 0; word < bytes_ / 4; ++word) {
      if (word != 0 && word % halves == 0) {
        const uint32_t element = word / halves;
        values = warp.row(*gang_.frame,
                          kStores ? instruction_.in[element + 1] : instruction_.out[element])
                     .groups;
      }
      for (int group = 0; group < kGroups; ++group) {
        const uint32_t* words =
            (word % halves == 0 ? values[group].low : values[group].high).data();
        const int32_t* own = &distances[group * kGroupLanes];
        if (kStores)
          Isa::scatter(base + word * word_stride, own, words, lanes_in_group(mask_, group));
        else
          Isa::gather(const_cast<uint32_t*>(words), base + word * word_stride, own,
                      lanes_in_group(mask_, group));
      }
    }
  }

  const Instruction& instruction_;
  Gang& gang_;
  Mask mask_;
  uint32_t first_;
  uint32_t bytes_;
  uint32_t high_bits_;

  // Addresses with the high half `high_`, and a low half from `lowest_` to `lowest_ + span_`, are
  // in bounds. The first of them is `start_` bytes into the region.
  const Region* region_ = nullptr;
  std::byte* data_ = nullptr;
  uint64_t start_ = 0;
  uint32_t lowest_ = 0;
  uint32_t span_ = 0;
  uint32_t high_ = 0;
};

}  // namespace warplab::sim
