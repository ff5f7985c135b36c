// Two accesses to a byte race if one writes, they are not both atomic, and nothing orders them.

#include "simulator/checkers/shadow_memory.hpp"

namespace warplab::sim {
namespace {

// One instruction's access to one region, checked lane by lane.
class AccessCheck {
 public:
  AccessCheck(Findings& findings, HappensBefore& order, ShadowMemory& shadow, const Access& access,
              AccessClass access_class, const Accessor& first)
      : findings_(findings),
        order_(order),
        shadow_(shadow),
        access_(access),
        warp_(access.step.warp),
        class_(access_class),
        bytes_(access.instruction.access_bytes()),
        first_(first) {
    shadow.make_room_for(bytes_);
    shift_ = shadow.cell_shift();
    own_ = &shadow.set_of(class_, access.region);
    own_->note_stamp(first.record.stamp);
    for (const int index : LanesOf(shadow.classes() & kConflicting[class_])) {
      const auto earlier = static_cast<AccessClass>(index);
      if (shadow.find(earlier)->latest_stamp() >= first.settled_below)
        conflicting_[conflicting_count_++] = earlier;
    }
  }

  void run() {
    if (shadow_.in_flight().may_conflict(writes(class_))) check_copies_in_flight();
    if (access_.shape == Access::kScattered && access_.region.space == Space::kGlobal) {
      for (const int lane : LanesOf(access_.mask)) own_->prefetch(access_.offset(lane) >> shift_);
    }
    const bool in_sequence =
        order_.tracks_release_sequences() && (writes(class_) || is_atomic(class_));
    const bool is_observing = is_atomic(class_) && observes(access_);
    if (is_observing || (in_sequence && (is_atomic(class_) || class_ == kVolatileWrite))) {
      for (const int lane : LanesOf(access_.mask)) check_strong(lane, in_sequence, is_observing);
      return;
    }
    for (size_t part = 0; part < bytes_ >> shift_; ++part) check_plain(part);
    if (!in_sequence) return;
    for (const int lane : LanesOf(access_.mask)) order_.end_sequence(access_, lane);
  }

 private:
  Accessor accessor(int lane) const {
    Accessor own = first_;
    own.record.thread = static_cast<uint16_t>(own.first_thread + lane);
    return own;
  }

  void report(int lane, size_t cell, const AccessRecord& record, AccessClass earlier, Cause cause) {
    report_race(findings_, {access_.region, cell << shift_},
                {order_.launch_of(record), record, earlier},
                {access_.step.machine.launch, accessor(lane).record, class_}, cause,
                order_.last_barrier(*warp_.block));
  }

  void check_copies_in_flight() {
    for (const int lane : LanesOf(access_.mask)) {
      for (size_t part = 0; part < bytes_ >> shift_; ++part) {
        const size_t cell = (access_.offset(lane) >> shift_) + part;
        const InFlight* copy =
            shadow_.in_flight().conflict_with(cell << shift_, 1U << shift_, writes(class_));
        if (copy == nullptr) continue;
        const bool same_value =
            copy->writes && is_plain_write(class_) && stores_same_value(lane, cell);
        report(lane, cell, copy->record, copy->writes ? kWrite : kRead,
               same_value ? Cause::kSameValueStored : Cause::kCopyNotAwaited);
      }
    }
  }

  // Calls `visit` with each lane, its accessor, and its cell.
  template <class Visit>
  void for_each_cell(size_t part, Visit visit) const {
    Accessor own = first_;
    const uint64_t start = access_.first + (part << shift_);
    const int32_t* distances = access_.distances;
    const uint32_t shift = shift_;
    for (const int lane : LanesOf(access_.mask)) {
      own.record.thread = static_cast<uint16_t>(own.first_thread + lane);
      visit(lane, own, (start + distances[lane]) >> shift);
    }
  }

  // Whether all the records of a cell are plainly ordered before the access, given its newest.
  static bool follows_all(const Accessor& own, const AccessRecord& newest) {
    return newest.stamp < own.settled_below || (newest.others == 0 && own.plainly_follows(newest));
  }

  // Nearly always, each cell's past is plainly ordered. Only the rest needs thought.
  void check_plain(size_t part) {
    Mask doubtful = 0;
    for (size_t i = 0; i < conflicting_count_; ++i) {
      if (conflicting_[i] == class_) continue;
      const AccessRecord* records = shadow_.find(conflicting_[i])->newest();
      if (is_plain_write(class_) && is_plain_write(conflicting_[i])) doubtful = access_.mask;
      for_each_cell(part, [&](int lane, const Accessor& own, size_t cell) {
        if (!follows_all(own, records[cell])) doubtful |= lane_bit(lane);
      });
    }

    AccessRecord* records = own_->newest();
    const bool conflicts_with_own = (kConflicting[class_] >> class_ & 1) != 0;
    for_each_cell(part, [&](int lane, const Accessor& own, size_t cell) {
      AccessRecord& newest = records[cell];
      const bool is_plain = !has_lane(doubtful, lane);
      if (is_plain && newest.stamp < own.settled_below)
        newest = own.record;
      else if (is_plain && !conflicts_with_own)
        add(lane, cell);
      else if (!is_plain || !follows_all(own, newest) || !overwrite(lane, cell))
        check_cell(lane, cell);
    });
  }

  void add(int lane, size_t cell) { own_->add(cell, accessor(lane)); }

  // For a store that is ordered after the cell's last. Returns false if that settles nothing.
  bool overwrite(int lane, size_t cell) {
    if (!is_plain_write(class_) || stores_same_value(lane, cell)) return false;
    retire(*own_, cell);
    own_->newest()[cell] = accessor(lane).record;
    return true;
  }

  void check_strong(int lane, bool in_sequence, bool is_observing) {
    if (in_sequence && is_observing) order_.acquire_from_sequence(access_, lane);
    first_.record.stamp = order_.stamp_now(*warp_.block);
    own_->note_stamp(first_.record.stamp);
    for (size_t part = 0; part < bytes_ >> shift_; ++part) {
      const size_t cell = (access_.offset(lane) >> shift_) + part;
      check_conflicts(lane, cell);
      if (is_observing) observe_atomic_writes(cell);
      add(lane, cell);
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
    add(lane, cell);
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
    if (set.newest()[cell].stamp < first_.settled_below) return;
    if (has_stand_in(set.newest()[cell], lane, cell)) return;
    const bool only_across_blocks = conflict_between(earlier, class_) == Conflict::kAcrossBlocks;
    const Accessor own = accessor(lane);
    uint64_t visited = 0;
    const AccessRecord* worst = nullptr;
    Cause cause = Cause::kNone;
    // The first two records lie furthest apart, and the further one asks for the wider barrier.
    set.any_of(cell, [&](const AccessRecord& record) {
      if (++visited > 2 && worst != nullptr && !is_benign(cause)) return true;
      if (only_across_blocks && record.serial() == warp_.block->serial) return false;
      const Order order = own.order_of(record);
      if (order == Order::kOrdered || has_stand_in(record, lane, cell)) return false;
      const Cause found = same_value && order != Order::kUnfenced
                              ? Cause::kSameValueStored
                              : cause_of(record, earlier, order);
      if (worst == nullptr || std::pair(!is_benign(found), own.distance_to(record)) >
                                  std::pair(!is_benign(cause), own.distance_to(*worst))) {
        worst = &record;
        cause = found;
      }
      return visited >= 2 && found == Cause::kSameValueStored;
    });
    if (worst != nullptr) report(lane, cell, *worst, earlier, cause);
    access_.step.machine.instructions += visited / 16;  // so that the limit bounds this work too
  }

  // kNone leaves it to the distance between the threads.
  Cause cause_of(const AccessRecord& record, AccessClass earlier, Order order) const {
    if (order == Order::kUnfenced) return Cause::kFlagWithoutFence;
    const auto looks = [](AccessClass any) { return any == kLook || any == kFirstGuess; };
    if ((looks(earlier) && is_swap(access_.instruction)) ||
        (looks(class_) && is_swap(findings_.calls().instruction_at(record.site))))
      return Cause::kLookBeforeSwap;
    return order == Order::kUnfencedLock ? Cause::kLockWithoutFence : Cause::kNone;
  }

  // A later store of the new value would still race with the stores of the old one.
  void retire_writes(size_t cell) {
    for (const AccessClass earlier : {kWrite, kVolatileWrite}) {
      AccessSet* set = shadow_.find(earlier);
      if (set == nullptr || set->newest()[cell].stamp < first_.settled_below) continue;
      retire(*set, cell);
    }
  }

  void retire(const AccessSet& set, size_t cell) {
    const AccessRecord& last = set.newest()[cell];
    shadow_.set_of(kOverwritten, access_.region).newest()[cell] = {last.stamp, last.site,
                                                                   last.thread};
  }

  // What a lane stores in the cell that starts `within` bytes into its access.
  uint32_t stored_by(int lane, uint32_t within) const {
    const Instruction& store = access_.instruction;
    const uint32_t bytes = store.type.bytes;
    uint32_t bits = 0;
    for (uint32_t done = 0; done < 1U << shift_; done += bytes) {
      const uint64_t value =
          access_.step.in(store.in[1 + ((within + done) >> std::countr_zero(bytes))])[lane];
      bits |= static_cast<uint32_t>((value & low_bits(8 * bytes)) >> 8 * (within & (bytes - 1)))
              << 8 * done;
    }
    return shift_ == 0 ? bits & 0xff : bits;
  }

  // Memory does not yet show what lower lanes of this instruction store.
  bool stores_same_value(int lane, size_t cell) const {
    const uint64_t offset = access_.offset(lane);
    const auto within = static_cast<uint32_t>((cell << shift_) - offset);
    const AccessRecord& last = own_->newest()[cell];
    const uint32_t last_lane = last.thread - first_.first_thread;
    if (last.stamp == first_.record.stamp && last.site == first_.record.site &&
        last_lane < static_cast<uint32_t>(lane) &&
        has_lane(access_.mask, static_cast<int>(last_lane)) &&
        access_.offset(static_cast<int>(last_lane)) == offset) {
      return stored_by(static_cast<int>(last_lane), within) == stored_by(lane, within);
    }
    const std::byte* current = access_.region.bytes.data() + offset + within;
    return (shift_ == 0 ? read_at<uint8_t>(current) : read_at<uint32_t>(current)) ==
           stored_by(lane, within);
  }

  Findings& findings_;
  HappensBefore& order_;

  ShadowMemory& shadow_;
  const Access& access_;
  const Warp& warp_;
  AccessClass class_;
  uint32_t bytes_;
  Accessor first_;
  uint32_t shift_ = 0;
  AccessSet* own_ = nullptr;
  std::array<AccessClass, kAccessClassCount> conflicting_ = {};
  size_t conflicting_count_ = 0;
};

}  // namespace

void check_and_record(Findings& findings, HappensBefore& order, ShadowMemory& shadow,
                      const Access& access, AccessClass access_class, const Accessor& first) {
  AccessCheck(findings, order, shadow, access, access_class, first).run();
}

}  // namespace warplab::sim
