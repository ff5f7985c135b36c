// For each cell of a region, the accesses of one class that a later access could still race with.
//
// FastTrack keeps one epoch for a variable, and inflates it to a vector clock when reads are
// concurrent. This inflates in two steps. Each cell's newest record is in one array, and a second,
// concurrent record in another. Any more go to a hash table, but only in kernels whose
// synchronisation could order them separately. The arrays take memory only where they are touched.
#pragma once

#include <algorithm>

#include "simulator/checkers/happens_before.hpp"

namespace warplab::sim {

class AccessSet {
 public:
  // At most one in `sparsity` of the cells will be touched.
  AccessSet(size_t cells, MemoryAccount& account, size_t sparsity);

  // Indexed by cell. If a cell's newest record is below Accessor::ordered_below, so are its others.
  AccessRecord* newest() const { return newest_.as<AccessRecord>(); }

  // An upper bound on the epochs in the whole set.
  uint64_t latest_epoch() const { return latest_epoch_; }
  void note_epoch(uint64_t epoch) { latest_epoch_ = std::max(latest_epoch_, epoch); }

  // Records an access. An older record is dropped only if whatever races with it would also race
  // with a record that is kept.
  void add(size_t cell, const Accessor& accessor) {
    const AccessRecord old = std::exchange(newest()[cell], accessor.record);
    if (old.epoch < accessor.ordered_below) return;
    newest()[cell].others = old.others;
    if (accessor.order_of(old) != Order::kOrdered) keep_concurrent(cell, old, accessor);
  }
  // Prefetching all of a warp's scattered cells first lets their cache misses overlap.
  void prefetch(size_t cell) const {
    __builtin_prefetch(&newest()[cell]);
    if (!second_.empty()) __builtin_prefetch(&second_.as<AccessRecord>()[cell]);
  }
  void clear(size_t cell) const { newest()[cell] = {}; }
  void mark_observed(size_t cell, ObservedBy observed_by);

  // Calls `visit` with each of the cell's records until it returns true, and returns whether it
  // did.
  template <typename Visit>
  bool any_of(size_t cell, Visit visit) const {
    const AccessRecord& first = newest()[cell];
    if (first.epoch == 0) return false;
    if (visit(first)) return true;
    if (first.others >= kSecond && visit(second_.as<AccessRecord>()[cell])) return true;
    if (first.others < kTable) return false;
    const std::vector<AccessRecord>& rest = table_.at(cell);
    return std::any_of(rest.rbegin(), rest.rend(), visit);
  }

  // Turns each cell into `parts` cells with the same records.
  void subdivide(size_t parts);

 private:
  // Where a cell has records besides its newest. kTable implies a second record too.
  enum Others : uint8_t { kNone, kSecond, kTable };

  Pages make_array(size_t cells);
  void keep_concurrent(size_t cell, const AccessRecord& old, const Accessor& accessor);
  void add_to_table(size_t cell, const AccessRecord& record, bool fresh, const Accessor& accessor);

  size_t cells_;
  size_t sparsity_;
  Charge charge_;
  Pages newest_;
  Pages second_;
  std::unordered_map<size_t, std::vector<AccessRecord>> table_;
  uint64_t latest_epoch_ = 0;
};

}  // namespace warplab::sim
