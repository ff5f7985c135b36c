// All that the race checker remembers of one region.
#pragma once

#include <list>
#include <memory>

#include "simulator/checkers/access_log.hpp"
#include "simulator/checkers/in_flight.hpp"
#include "simulator/checkers/race_reports.hpp"

namespace warplab::sim {

class ShadowMemory {
 public:
  explicit ShadowMemory(MemoryAccount& account) : account_(&account) {}

  // A cell is a word until some access is smaller, and a byte from then on.
  uint32_t cell_shift() const { return cell_shift_; }
  void make_room_for(uint32_t access_bytes);

  AccessSet* find(AccessClass access_class) const { return sets_[access_class].get(); }
  AccessSet& set_of(AccessClass access_class, const Region& region) {
    std::unique_ptr<AccessSet>& set = sets_[access_class];
    if (!set) set = std::make_unique<AccessSet>((region.size >> cell_shift_) + 1, *account_);
    classes_ |= 1U << access_class;
    return *set;
  }
  uint32_t classes() const { return classes_; }  // a bit for each that has a set

  // For an access of a class that an AccessLog can hold. Returns false if it might conflict with an
  // earlier one, and so has to be checked.
  bool try_to_log(const Access& access, AccessClass access_class, const Accessor& first,
                  const Timeline& timeline);

  // Moves the logs that reach `from_stamp` into the sets. This comes before any use of those.
  void materialise(const Region& region, uint64_t from_stamp);

  // For each access that goes into a set.
  void note_stamp(uint64_t stamp) { latest_stamp_ = std::max(latest_stamp_, stamp); }

  InFlightTable& in_flight() { return in_flight_; }

  // Oldest first.
  std::vector<RangeAccess>& ranges() { return ranges_; }

 private:
  void open_log(const Region& region, AccessClass access_class, const Accessor& first,
                const Timeline& timeline);

  MemoryAccount* account_;
  std::list<AccessLog> logs_;  // oldest first, and each ordered after those before it
  AccessLog* open_ = nullptr;
  size_t closed_bytes_ = 0;
  uint64_t latest_stamp_ = 0;
  uint32_t classes_ = 0;
  uint32_t cell_shift_ = 2;
  std::array<std::unique_ptr<AccessSet>, kAccessClassCount> sets_;
  InFlightTable in_flight_;
  std::vector<RangeAccess> ranges_;
};

// Races between two threads. `first` is the warp's lane 0.
void check_and_record(Findings& findings, HappensBefore& order, ShadowMemory& shadow,
                      const Access& access, AccessClass access_class, const Accessor& first);

// Races in which one side is a copy, a fill or the host: streams alone can order those.
void check_against_ranges(Findings& findings, const Timeline& timeline, ShadowMemory& shadow,
                          const Access& access, const ThreadAccess& thread);
void check_and_record_range(Findings& findings, const Timeline& timeline,
                            const HappensBefore& order, ShadowMemory& shadow, const Region& region,
                            const RangeAccess& range);

}  // namespace warplab::sim
