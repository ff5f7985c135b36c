// The fast path for loads and stores whose lanes all address one region, as nearly all do. It takes
// all the warps of a gang at once if it can, and otherwise one at a time. Any access that is not
// proven to be in bounds here goes to access_by_region.
#pragma once

#include <algorithm>

#include "simulator/exec/addressing.hpp"
#include "simulator/exec/vector/stack_places.hpp"

namespace warplab::sim {

// Whether each active lane of `count` of the gang's warps lies `step` bytes after the lane before
// it.
template <class Isa, int kGroups>
bool lanes_have_step(const Gang* gang, const int32_t* distances, uint32_t first, uint32_t count,
                     uint32_t step) {
  uint32_t expected = 0 - first_lane(gang->mask_of(first)) * step;
  for (uint32_t i = first; i < first + count; ++i) {
    for (int group = 0; group < kGroups; ++group, distances += kGroupLanes) {
      alignas(64) std::array<uint32_t, kGroupLanes> gaps;
      for_each_in_group(
          [&](int lane) { gaps[lane] = distances[lane] ^ (expected + kLaneNumbers[lane] * step); });
      if ((Isa::nonzero(gaps.data()) & lanes_in_group(gang->mask_of(i), group)) != 0) return false;
      expected += kGroupLanes * step;
    }
  }
  return true;
}

// The steps that several handlers take go through Isa::compiled. A copy of each in every handler
// would double the time to build this file.
template <class Isa, int kGroups, AccessKind kKind>
class GangAccess {
 public:
  static bool run(const MicroOp* op, std::byte* rows, Gang& gang) {
    const Instruction& instruction = *op->instruction;
    if (instruction.is_strong() && !gang.is_one_warp() &&
        !gang.machine.launch.kernel->atomics_commute)
      return gang.exit_at(instruction);
    return GangAccess(instruction, gang).run_rows(Input<LaneGroup>(op->in[0], rows, gang));
  }

  // The handler for an access whose address may be affine. See affine_ops.hpp.
  static bool run_affine(const MicroOp* op, std::byte* /*rows*/, Gang& gang) {
    const Instruction& instruction = *op->instruction;
    AffineForms& forms = gang.forms();
    const Affine address = forms.find(gang, static_cast<Operand>(op->in[0]),
                                      !instruction.first_input_is_32_bit, instruction.in_loop);
    for (size_t i = 1; i < instruction.in.size(); ++i) forms.materialise(gang, instruction.in[i]);
    GangAccess access(instruction, gang);
    if (!address || !access.locate(address) ||
        !Isa::template compiled<&GangAccess::perform_together>(&access)) {
      forms.prepare_rows(gang, instruction);
      return true;
    }
    for (const Operand result : instruction.out) forms.forget(result);
    return access.continues() && gang.follow(op, op->edges[0]);
  }

  // The handler for an access at a known offset in the call's frame. A load of an uninitialised
  // byte exits to the runner, so that the checker sees it.
  static bool run_in_frame(const MicroOp* op, std::byte* /*rows*/, Gang& gang) {
    const Instruction& access = *op->instruction;
    return Place(access, gang, gang.frame->frame_start + access.frame_offset).move(0, gang.count) ||
           gang.exit_at(access);
  }

 private:
  static constexpr bool kOneWord = kKind == kLoadWord || kKind == kStoreWord;
  static constexpr bool kNarrow = kKind == kLoadNarrow || kKind == kStoreNarrow;
  static constexpr bool kStores =
      kKind == kStoreWord || kKind == kStoreWords || kKind == kStoreNarrow;
  static constexpr int kLanes = kGroups * kGroupLanes;
  using Place = StackPlace<kGroups, kStores, !kNarrow>;

  GangAccess(const Instruction& instruction, Gang& gang)
      : instruction_(instruction),
        gang_(gang),
        bytes_(kOneWord ? 4 : instruction.access_bytes()),
        high_bits_(instruction.first_input_is_32_bit ? 0 : UINT32_MAX),
        count_(gang.count) {}

  Warp& warp(uint32_t i) const { return gang_.warps()[member_ + i]; }
  Mask mask(uint32_t i) const { return gang_.mask_of(member_ + i); }
  bool continues() const { return !has_notified_ || gang_.continues_after(instruction_); }

  uint64_t address_of(uint64_t base) const {
    return (base + instruction_.offset) & (uint64_t{high_bits_} << 32 | UINT32_MAX);
  }

  bool run_rows(Input<LaneGroup> addresses) {
    alignas(64) std::array<int32_t, kMaxGangWarps * kLanes> distances;
    if (kKind != kAtomicUpdate && count_ > 1 && !instruction_.is_strong() &&
        locate(addresses, distances.data()) &&
        Isa::template compiled<&GangAccess::perform_together>(this))
      return continues();

    for (count_ = 1; member_ < gang_.count; ++member_, addresses.next()) {
      if (mask(0) == 0) continue;
      if (locate(addresses, distances.data())) {
        perform_alone(distances.data());
      } else {
        has_notified_ = true;
        access_by_region(instruction_, gang_.step_of(warp(0)));
      }
    }
    return continues();
  }

  // These two return whether all the lanes are aligned and inside one region.
  bool locate(Affine address) {
    const Pattern& pattern = *address.pattern;
    const uint64_t first = address_of(address.base);
    const Window window = window_of(gang_, first, kStores);
    if (!window.fits(first + pattern.lowest, bytes_) ||
        !window.fits(first + pattern.highest, bytes_) || (pattern.bits & (bytes_ - 1)) != 0)
      return false;
    region_ = window.region;
    start_ = window.offset_of(first);
    distances_ = pattern.distances.data();
    pattern_ = &pattern;
    return true;
  }

  // This one looks only as far from the first lane as addresses have the same high half, so that it
  // can check the other lanes with 32-bit arithmetic.
  bool locate(Input<LaneGroup> addresses, int32_t* distances) {
    const Row row{addresses.get()};
    const unsigned first = static_cast<unsigned>(first_lane(mask(0))) % kLanes;
    const uint64_t address = address_of(row[first]);
    const Window window = window_of(gang_.step_of(warp(0)), address, instruction_.op != Op::kLoad);
    if (!window.fits(address, bytes_)) return false;
    region_ = window.region;
    start_ = window.offset_of(address);
    distances_ = distances;

    const uint64_t offset = address - window.start;
    const uint32_t low = row.low(first);
    const uint32_t high = row.high(first);
    const auto below =
        static_cast<uint32_t>(std::min({offset, uint64_t{low}, kMaxLaneDistance / 2}));
    const auto span = static_cast<uint32_t>(
        below + std::min({window.size - bytes_ - offset, uint64_t{~low}, kMaxLaneDistance / 2}));
    const uint32_t high_bits = high_bits_;
    const uint32_t low_bits = bytes_ - 1;
    uint32_t invalid_lanes = 0;
    for (uint32_t i = 0; i < count_; ++i, addresses.next()) {
      for (int group = 0; group < kGroups; ++group, distances += kGroupLanes) {
        const LaneGroup& own = addresses.get()[group];
        alignas(64) std::array<uint32_t, kGroupLanes> faults;
        for_each_in_group([&](int lane) {
          const uint32_t distance = own.low[lane] - low;
          distances[lane] = static_cast<int32_t>(distance);
          faults[lane] = ((own.high[lane] ^ high) & high_bits) | (distance & low_bits) |
                         (std::max(distance + below, span) ^ span);
        });
        invalid_lanes |= Isa::nonzero(faults.data()) & lanes_in_group(mask(i), group);
      }
    }
    return invalid_lanes == 0;
  }

  bool has_step(const int32_t* distances, uint32_t first, uint32_t count, uint32_t step) const {
    return Isa::template compiled<lanes_have_step<Isa, kGroups>>(&gang_, distances, member_ + first,
                                                                 count, step);
  }

  Access::Shape shape_of(const int32_t* distances, uint32_t first, uint32_t count) const {
    if (pattern_ != nullptr && count > 1) {
      return pattern_ == &kUniform                            ? Access::kUniform
             : pattern_->step == static_cast<int32_t>(bytes_) ? Access::kContiguous
                                                              : Access::kScattered;
    }
    return has_step(distances, first, count, bytes_) ? Access::kContiguous
           : has_step(distances, first, count, 0)    ? Access::kUniform
                                                     : Access::kScattered;
  }

  bool move_at_one_place() const {
    return (pattern_ != nullptr ? pattern_ == &kUniform : has_step(distances_, 0, count_, 0)) &&
           Isa::template compiled<&Place::move>(Place(instruction_, gang_, start_), member_,
                                                count_);
  }

  // Scattered lanes miss the host's cache. Asking for all their lines first lets the misses
  // overlap, with each other and with the observers' work.
  void prefetch() const {
    constexpr uint64_t kCachedBytes = 1 << 20;
    if (pattern_ != nullptr || region_->size <= kCachedBytes || has_step(distances_, 0, 1, bytes_))
      return;
    const std::byte* base = region_->bytes.data() + start_;
    for (uint32_t i = 0; i < count_; ++i) {
      for (const int lane : LanesOf(mask(i)))
        __builtin_prefetch(base + distances_[i * kLanes + lane]);
    }
  }

  // Returns false, having done nothing, if the warps must be taken one at a time.
  bool perform_together() {
    if (region_->space == Space::kLocal) return move_at_one_place();
    if (kStores && gang_.machine.watches_memory) return false;
    prefetch();

    const std::span<Observer* const> observers = gang_.observers().on_access.all();
    Mask by_warp = 0;
    if (!observers.empty()) {
      const Access access{gang_,
                          instruction_,
                          *region_,
                          mask(0),
                          start_,
                          distances_,
                          shape_of(distances_, 0, count_),
                          count_,
                          gang_.masks,
                          pattern_};
      for (size_t i = 0; i < observers.size(); ++i)
        by_warp |= observers[i]->on_gang_access(access) ? 0 : Mask{1} << i;
    }
    if (by_warp == 0) {
      if (!move_pieces()) move(0, count_, region_->bytes.data() + start_, 4);
      return true;
    }

    has_notified_ = true;
    for (uint32_t i = 0; i < count_; ++i) {
      if (mask(i) == 0) continue;
      with_access(i, [&](const Access& access) {
        for (const int observer : LanesOf(by_warp)) observers[observer]->on_access(access);
      });
      move(i, 1, region_->bytes.data() + start_, 4);
    }
    return true;
  }

  void perform_alone(int32_t* distances) {
    const bool is_local = region_->space == Space::kLocal;
    const bool must_be_seen = kStores ? warp(0).is_observed() : warp(0).watchers != 0;
    if (kKind != kAtomicUpdate && is_local && !must_be_seen && move_at_one_place()) return;
    const bool lane_by_lane = kKind == kAtomicUpdate || (kNarrow && is_local) ||
                              (kStores && gang_.machine.watches_memory);
    if (lane_by_lane || !gang_.observers().on_access.empty() || may_communicate(instruction_)) {
      has_notified_ = true;
      with_access(0, lane_by_lane ? perform_access : notify_observers);
    }
    if (lane_by_lane) return;

    for (int group = 0; is_local && group < kGroups; ++group) {
      auto* own = reinterpret_cast<uint32_t*>(distances + group * kGroupLanes);
      for_each_in_group([&](int lane) {
        own[lane] = own[lane] * kLanes + group * kGroupBytes + kLaneBytes[lane];
      });
    }
    move(0, 1, region_->bytes.data() + (is_local ? warp(0).stack_offset(start_, 0) : start_),
         is_local ? kLanes * 4 : 4);
  }

  // Builds the Access that describes one warp's part, and passes it to `use`.
  template <class Use>
  void with_access(uint32_t i, Use use) const {
    const int32_t* distances = distances_ + i * kLanes;
    const int32_t first = distances[first_lane(mask(i)) % kLanes];
    alignas(64) std::array<int32_t, kLanes> own;
    for_each_of<kLanes>([&](int lane) {
      own[lane] = static_cast<int32_t>(static_cast<uint32_t>(distances[lane]) - first);
    });
    const Step step = gang_.step_of(warp(i));
    use(Access{step, instruction_, *region_, step.mask, start_ + first, own.data(),
               shape_of(own.data(), i, 1)});
  }

  Operand value_of(size_t element) const {
    return kStores ? instruction_.in[element + 1] : instruction_.out[element];
  }

  // Moves the data, if each 16 lanes address one word or one row of words.
  bool move_pieces() const {
    if (kNarrow || pattern_ == nullptr || bytes_ != 4) return false;
    const bool in_rows = pattern_->pieces == Pattern::kConsecutiveWords;
    if (!in_rows && (kStores || pattern_->pieces != Pattern::kSameWord)) return false;

    const intptr_t stride = is_register(value_of(0)) ? gang_.stride : 0;
    const LaneGroup* values = gang_.in(value_of(0)).groups;
    std::byte* const base = region_->bytes.data() + start_;
    const int32_t* distances = distances_;
    for (uint32_t left = count_; left != 0; --left, values = offset_by_bytes(values, stride)) {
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
    return true;
  }

  // Moves the data of `count` warps. The words of a lane's value lie `word_stride` bytes apart.
  void move(uint32_t first, uint32_t count, std::byte* base, size_t word_stride) const {
    Isa::template compiled<&GangAccess::move_rows>(this, first, count, base, word_stride);
  }

  void move_rows(uint32_t first, uint32_t count, std::byte* base, size_t word_stride) const {
    const uint32_t element_bytes = kOneWord ? 4 : instruction_.type.bytes;
    const uint32_t step = kNarrow ? element_bytes : 4;
    for (uint32_t start = 0; start < bytes_; start += step, base += kNarrow ? step : word_stride) {
      const Operand value = value_of(start >> std::countr_zero(element_bytes));
      const bool is_high = (start & (element_bytes - 1)) != 0;
      const intptr_t stride = is_register(value) ? gang_.stride : 0;
      auto* row = const_cast<LaneGroup*>(warp(first).row(*gang_.frame, value).groups);
      const int32_t* distances = distances_ + first * kLanes;
      for (uint32_t i = first; i < first + count; ++i, row = offset_by_bytes(row, stride)) {
        for (int group = 0; group < kGroups; ++group, distances += kGroupLanes) {
          const uint32_t lanes = lanes_in_group(mask(i), group);
          uint32_t* words = (is_high ? row[group].high : row[group].low).data();
          if constexpr (kNarrow)
            move_narrow(row[group], base, distances, lanes);
          else if constexpr (kStores)
            Isa::scatter(base, distances, words, lanes);
          else
            Isa::gather(words, base, distances, lanes);
        }
      }
    }
  }

  void move_narrow(LaneGroup& values, std::byte* base, const int32_t* distances,
                   uint32_t lanes) const {
    const uint32_t bytes = instruction_.type.bytes;
    alignas(64) std::array<uint32_t, kGroupLanes> loaded = {};
    uint32_t* words = kStores ? values.low.data() : loaded.data();
    if (bytes == 1)
      move_elements<uint8_t>(words, base, distances, lanes);
    else if (bytes == 2)
      move_elements<uint16_t>(words, base, distances, lanes);
    else
      move_elements<uint32_t>(words, base, distances, lanes);
    if (!kStores) deliver_field(values, words, 0, lanes, instruction_);
  }

  template <class T>
  static void move_elements(uint32_t* words, std::byte* base, const int32_t* distances,
                            uint32_t lanes) {
    const auto move_lane = [=](int lane, T* place) {
      if (kStores)
        *place = static_cast<T>(words[lane]);
      else
        words[lane] = *place;
    };
    alignas(64) std::array<uint32_t, kGroupLanes> gaps;
    for_each_in_group([&](int lane) {
      gaps[lane] = distances[lane] ^ (distances[0] + kLaneNumbers[lane] * uint32_t{sizeof(T)});
    });
    if (lanes == UINT32_MAX && Isa::nonzero(gaps.data()) == 0) {
      T* const first = reinterpret_cast<T*>(base + distances[0]);
      return for_each_in_group([=](int lane) { move_lane(lane, first + lane); });
    }
    for (const int lane : LanesOf(lanes))
      move_lane(lane, reinterpret_cast<T*>(base + distances[lane]));
  }

  const Instruction& instruction_;
  Gang& gang_;
  uint32_t bytes_;
  uint32_t high_bits_;
  bool has_notified_ = false;  // an observer, which may then have begun to watch a warp

  // The warps that are being taken at once, and the places that their lanes address.
  uint32_t member_ = 0;
  uint32_t count_;
  const Region* region_ = nullptr;
  uint64_t start_ = 0;  // the first active lane's offset into the region
  const int32_t* distances_ = nullptr;
  const Pattern* pattern_ = nullptr;
};

}  // namespace warplab::sim
