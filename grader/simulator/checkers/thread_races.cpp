// Two accesses to a byte race if one writes, they are not both atomic, and nothing orders them.
#include <cstring>

#include "simulator/checkers/shadow_memory.hpp"

namespace warplab::sim {
namespace {

// One instruction's access to one region, checked lane by lane.
class AccessCheck {
 public:
  AccessCheck(Findings& findings, HappensBefore& order, MemoryAccount& account,
              ShadowMemory& shadow, const Access& access)
      : findings_(findings),
        order_(order),
        account_(account),
        shadow_(shadow),
        access_(access),
        warp_(access.step.warp),
        class_(class_of(access)),
        bytes_(access.instruction.access_bytes()),
        settled_below_(order.settled_below(*warp_.block, access.region.space)),
        stamp_(order.stamp_now(*warp_.block)),
        site_(access.site()) {
    shadow.make_room_for(bytes_);
    shift_ = shadow.cell_shift();
    own_ = &shadow.set_of(class_, access.region, account);
    own_->note_stamp(stamp_);
    for (uint8_t index = 0; index < kAccessClassCount; ++index) {
      const auto earlier = static_cast<AccessClass>(index);
      const AccessSet* set = shadow.find(earlier);
      if (set != nullptr && set->latest_stamp() >= settled_below_ && earlier != kOverwritten &&
          conflict_between(earlier, class_) != Conflict::kNever) {
        conflicting_[conflicting_count_++] = earlier;
      }
    }
  }

  void run() {
    const bool in_sequence =
        order_.tracks_release_sequences() && (writes(class_) || is_atomic(class_));
    if (is_atomic(class_) || (in_sequence && class_ == kVolatileWrite)) {
      for (const int lane : LanesOf(access_.mask)) check_strong(lane, in_sequence);
      return;
    }
    for (size_t part = 0; part < bytes_ >> shift_; ++part) check_plain(part);
    if (!in_sequence) return;
    for (const int lane : LanesOf(access_.mask)) order_.end_sequence(access_, lane);
  }

 private:
  AccessRecord record_of(int lane) const {
    return {stamp_, site_, static_cast<uint16_t>(warp_.thread_of(lane))};
  }
  Accessor accessor(int lane) const { return {order_, warp_, lane, settled_below_}; }

  // Nearly always, each cell's past is settled or is the thread's own. Only the rest needs thought.
  void check_plain(size_t part) {
    Mask doubtful = 0;
    const uint64_t* offsets = access_.offsets;
    const uint64_t settled = settled_below_;
    const uint32_t shift = shift_;
    const AccessRecord first = record_of(0);
    for (size_t i = 0; i < conflicting_count_; ++i) {
      if (conflicting_[i] == class_) continue;
      const AccessRecord* records = shadow_.find(conflicting_[i])->newest() + part;
      for (const int lane : LanesOf(access_.mask)) {
        const AccessRecord& record = records[offsets[lane] >> shift];
        if (record.stamp >= settled && !is_own_alone(record, first, lane))
          doubtful |= lane_bit(lane);
      }
    }

    AccessRecord* records = own_->newest() + part;
    for (const int lane : LanesOf(access_.mask)) {
      const size_t cell = offsets[lane] >> shift;
      if (has_lane(doubtful, lane) || records[cell].stamp >= settled) {
        check_cell(lane, cell + part);
      } else {
        records[cell] = {first.stamp, first.site, static_cast<uint16_t>(first.thread + lane)};
      }
    }
  }

  static bool is_own_alone(const AccessRecord& record, const AccessRecord& first, int lane) {
    return record.serial() == first.serial() && record.thread == first.thread + lane &&
           record.others == 0;
  }

  void check_strong(int lane, bool in_sequence) {
    const Instruction& instruction = access_.instruction;
    // A value that nobody looks at tells the thread nothing.
    const bool observes =
        instruction.op != Op::kStore && access_.step.frame->uses_of(instruction).used;
    if (in_sequence && observes) order_.acquire_from_sequence(access_, lane);
    stamp_ = order_.stamp_now(*warp_.block);
    own_->note_stamp(stamp_);
    for (size_t part = 0; part < bytes_ >> shift_; ++part) {
      const size_t cell = (access_.offsets[lane] >> shift_) + part;
      check_conflicts(lane, cell);
      if (observes) observe_atomic_writes(cell);
      own_->add(cell, record_of(lane), accessor(lane));
    }
    if (in_sequence && writes(class_)) order_.release_to_sequence(access_, lane);
  }

  // The atomic writes that a thread has seen come before all that it does next, fence or no fence.
  // So its own access can stand in for them: wholly if it writes, and against writes if it reads.
  void observe_atomic_writes(size_t cell) const {
    for (const AccessClass earlier : {kAtomicWrite, kPollingWrite, kBlockAtomicWrite}) {
      AccessSet* set = shadow_.find(earlier);
      if (set == nullptr || set->newest()[cell].stamp == 0) continue;
      if (writes(class_) && is_block_scoped(class_) == is_block_scoped(earlier))
        set->clear(cell);
      else
        set->mark_seen(cell, writes(class_) ? Seen::kByUpdate : Seen::kByLoad);
    }
  }

  bool follows_an_atomic_load(int lane, size_t cell) const {
    const auto is_ordered = [&](const AccessRecord& record) {
      return accessor(lane).order_of(record) == Order::kOrdered;
    };
    const auto any_ordered = [&](AccessClass loads) {
      const AccessSet* set = shadow_.find(loads);
      return set != nullptr && set->any_of(cell, is_ordered);
    };
    return any_ordered(kAtomicRead) || any_ordered(kPollingRead) || any_ordered(kBlockAtomicRead);
  }

  // Whether this access is checked against the atomic that saw `write`, or comes after that one.
  bool has_stand_in(const AccessRecord& write, int lane, size_t cell) const {
    if (write.seen == Seen::kByNobody || is_atomic(class_)) return false;
    return write.seen == Seen::kByUpdate || writes(class_) || follows_an_atomic_load(lane, cell);
  }

  void check_cell(int lane, size_t cell) {
    check_conflicts(lane, cell);
    own_->add(cell, record_of(lane), accessor(lane));
  }

  void check_conflicts(int lane, size_t cell) {
    const bool same_value = is_plain_write(class_) && stores_same_value(lane, cell);
    for (size_t i = 0; i < conflicting_count_; ++i) {
      check_conflict(lane, cell, conflicting_[i], same_value && is_plain_write(conflicting_[i]));
    }
    if (is_plain_write(class_)) {
      if (!same_value)
        retire_writes(cell);
      else if (shadow_.find(kOverwritten) != nullptr)
        check_conflict(lane, cell, kOverwritten, false);
    }
  }

  void check_conflict(int lane, size_t cell, AccessClass earlier, bool same_value) {
    const AccessSet& set = *shadow_.find(earlier);
    if (set.newest()[cell].stamp < settled_below_) return;
    if (has_stand_in(set.newest()[cell], lane, cell)) return;
    const bool only_across_blocks = conflict_between(earlier, class_) == Conflict::kAcrossBlocks;
    uint64_t visited = 0;
    set.any_of(cell, [&](const AccessRecord& record) {
      ++visited;
      if (only_across_blocks && record.serial() == warp_.block->serial) return false;
      const Order order = accessor(lane).order_of(record);
      if (order == Order::kOrdered || has_stand_in(record, lane, cell)) return false;
      const BenignReason reason = order == Order::kUnfenced ? BenignReason::kUnfenced
                                  : same_value              ? BenignReason::kSameValue
                                                            : BenignReason::kNone;
      report_race(findings_, {access_.region, cell << shift_},
                  {order_.launch_of(record), record, earlier},
                  {access_.step.machine.launch, record_of(lane), class_}, reason);
      return reason != BenignReason::kUnfenced;
    });
    access_.step.machine.instructions += visited / 16;  // so that the limit bounds this work too
  }

  // A later store of the new value would still race with the stores of the old one.
  void retire_writes(size_t cell) {
    for (const AccessClass earlier : {kWrite, kVolatileWrite}) {
      AccessSet* set = shadow_.find(earlier);
      if (set == nullptr || set->newest()[cell].stamp < settled_below_) continue;
      const AccessRecord& last = set->newest()[cell];
      shadow_.set_of(kOverwritten, access_.region, account_).newest()[cell] = {
          last.stamp, last.site, last.thread};
    }
  }

  std::array<std::byte, 16> stored_by(int lane) const {
    const Instruction& store = access_.instruction;
    std::array<std::byte, 16> bytes = {};
    for (size_t i = 0; i < store.elements(); ++i) {
      std::memcpy(&bytes[i * store.type.bytes], access_.step.in(store.in[i + 1]) + lane,
                  store.type.bytes);
    }
    return bytes;
  }

  // Memory does not yet show what lower lanes of this instruction store.
  bool stores_same_value(int lane, size_t cell) const {
    const uint64_t offset = access_.offsets[lane];
    const size_t within = (cell << shift_) - offset;
    const std::byte* current = access_.region.bytes.data() + offset;
    std::array<std::byte, 16> pending;
    const AccessRecord& last = own_->newest()[cell];
    const uint32_t last_lane = last.thread - warp_.thread_of(0);
    if (last.stamp == stamp_ && last.site == site_ && last_lane < static_cast<uint32_t>(lane) &&
        has_lane(access_.mask, static_cast<int>(last_lane)) &&
        access_.offsets[last_lane] == offset) {
      pending = stored_by(static_cast<int>(last_lane));
      current = pending.data();
    }
    return std::memcmp(current + within, stored_by(lane).data() + within, size_t{1} << shift_) == 0;
  }

  Findings& findings_;
  HappensBefore& order_;
  MemoryAccount& account_;
  ShadowMemory& shadow_;
  const Access& access_;
  const Warp& warp_;
  AccessClass class_;
  uint32_t bytes_;
  uint64_t settled_below_;
  uint64_t stamp_;
  Site site_;
  uint32_t shift_ = 0;
  AccessSet* own_ = nullptr;
  std::array<AccessClass, kAccessClassCount> conflicting_ = {};
  size_t conflicting_count_ = 0;
};

}  // namespace

void check_and_record(Findings& findings, HappensBefore& order, MemoryAccount& account,
                      ShadowMemory& shadow, const Access& access) {
  AccessCheck(findings, order, account, shadow, access).run();
}

}  // namespace warplab::sim
