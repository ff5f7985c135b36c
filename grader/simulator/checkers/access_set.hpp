// For each cell of a region, the accesses of one class that a later access could still race with.
//
// The newest record is in one array and a second in another, which untouched pages leave unpaid
// for. More go to a table, but only in kernels whose synchronisation could tell them apart.
#pragma once

#include <algorithm>

#include "simulator/checkers/happens_before.hpp"

namespace warplab::sim {

class AccessSet {
 public:
  AccessSet(size_t cells, MemoryAccount& account);

  // If the newest record of a cell is settled, so are its others.
  AccessRecord* newest() const { return newest_.as<AccessRecord>(); }

  // An upper bound on the stamps in the whole set.
  uint64_t latest_stamp() const { return latest_stamp_; }
  void note_stamp(uint64_t stamp) { latest_stamp_ = std::max(latest_stamp_, stamp); }

  // Forgets only the records that the accessor's can stand in for.
  void add(size_t cell, const Accessor& accessor) {
    const AccessRecord old = std::exchange(newest()[cell], accessor.record);
    if (old.stamp < accessor.settled_below) return;
    newest()[cell].others = old.others;
    if (accessor.order_of(old) != Order::kOrdered) keep(cell, old, accessor);
  }
  // Asking for a warp's scattered cells all at once overlaps the waits for them.
  void prefetch(size_t cell) const {
    __builtin_prefetch(&newest()[cell]);
    if (!second_.empty()) __builtin_prefetch(&second_.as<AccessRecord>()[cell]);
  }
  void clear(size_t cell) const { newest()[cell] = {}; }
  void mark_seen(size_t cell, Seen seen);

  // Stops, and returns true, when `visit` does.
  template <typename Visit>
  bool any_of(size_t cell, Visit visit) const {
    const AccessRecord& first = newest()[cell];
    if (first.stamp == 0) return false;
    if (visit(first)) return true;
    if (first.others >= kSecond && visit(second_.as<AccessRecord>()[cell])) return true;
    if (first.others < kTable) return false;
    const std::vector<AccessRecord>& rest = table_.at(cell);
    return std::any_of(rest.rbegin(), rest.rend(), visit);
  }

  // Turns each cell into `parts` cells with the same records.
  void subdivide(size_t parts);

 private:
  enum Others : uint8_t { kNone, kSecond, kTable };

  Pages make_array(size_t cells);
  void keep(size_t cell, const AccessRecord& old, const Accessor& accessor);
  void add_to_table(size_t cell, const AccessRecord& record, bool fresh, const Accessor& accessor);

  size_t cells_;
  Charge charge_;
  Pages newest_;
  Pages second_;
  std::unordered_map<size_t, std::vector<AccessRecord>> table_;
  uint64_t latest_stamp_ = 0;
};

}  // namespace warplab::sim
