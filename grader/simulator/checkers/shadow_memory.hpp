// All that the race checker remembers of one region.
#pragma once

#include <memory>

#include "simulator/checkers/access_set.hpp"
#include "simulator/checkers/race_reports.hpp"

namespace warplab::sim {

class ShadowMemory {
 public:
  // A cell is a word until some access is smaller, and a byte from then on.
  uint32_t cell_shift() const { return cell_shift_; }
  void make_room_for(uint32_t access_bytes) {
    if (access_bytes >= (1U << cell_shift_)) return;
    for (const std::unique_ptr<AccessSet>& set : sets_) {
      if (set) set->subdivide(size_t{1} << cell_shift_);
    }
    cell_shift_ = 0;
  }

  AccessSet* find(AccessClass access_class) const { return sets_[access_class].get(); }
  AccessSet& set_of(AccessClass access_class, const Region& region, MemoryAccount& account) {
    std::unique_ptr<AccessSet>& set = sets_[access_class];
    if (!set) set = std::make_unique<AccessSet>((region.size >> cell_shift_) + 1, account);
    return *set;
  }

  // Most inputs are only ever read once through, a warp's worth at a time. For as long as that is
  // all that happens to a region, one entry stands for each warp's reads. Returns false if this
  // access ends that; `materialise` must then come before any use of the sets.
  bool note_sweep(const Access& access, const AccessRecord& first_lanes);
  void materialise(const Region& region, MemoryAccount& account);

  // Oldest first.
  std::vector<RangeAccess>& ranges() { return ranges_; }

 private:
  struct Sweep {
    AccessRecord first;
    uint64_t offset;
    uint32_t lanes;
  };

  bool only_swept_ = true;
  std::vector<Sweep> sweeps_;
  uint32_t cell_shift_ = 2;
  std::array<std::unique_ptr<AccessSet>, kAccessClassCount> sets_;
  std::vector<RangeAccess> ranges_;
};

// Races between two threads.
void check_and_record(Findings& findings, HappensBefore& order, MemoryAccount& account,
                      ShadowMemory& shadow, const Access& access);

// Races in which one side is a copy, a fill or the host: streams alone can order those.
void check_against_ranges(Findings& findings, const Timeline& timeline, ShadowMemory& shadow,
                          const Access& access, const ThreadAccess& thread);
void check_and_record_range(Findings& findings, const Timeline& timeline,
                            const HappensBefore& order, ShadowMemory& shadow, const Region& region,
                            const RangeAccess& range);

}  // namespace warplab::sim
