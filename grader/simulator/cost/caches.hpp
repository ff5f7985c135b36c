// Where a global access finds its sectors. Warps are simulated one after another but run side by
// side, so a line's age is counted in the lines that one warp has touched since, and is held
// against that warp's share of each cache.
#pragma once

#include <map>

#include "simulator/cost/access_shape.hpp"
#include "simulator/cost/occupancy.hpp"

namespace warplab::sim {

// Expected values: a line near the limit of a cache's reach is a hit only some of the time. Bytes
// are those of plain reads or writes that would take as long.
struct Traffic {
  double l2_bytes = 0;
  double memory_bytes_read = 0;
  double memory_bytes_written = 0;
  double l1_miss = 0;  // the chance that the access has to wait for L2
  double l2_miss = 0;  // and for device memory
};

class Caches {
 public:
  explicit Caches(const CardProfile& profile) : profile_(profile) {}

  void start_launch(const Occupancy& occupancy);

  // The access starts at `cycle`. `clock` is the warp's own count of lines, and is moved on.
  // `slots_per_access` is how many instructions the warp has issued for each access so far.
  Traffic access(const Access& access, const Lines& lines, double cycle, float& clock,
                 double slots_per_access);

 private:
  struct Entry {
    uint64_t line = 0;
    uint64_t block = 0;
    double cycle = 0;
    float clock = 0;
    uint32_t launch = 0;
    uint8_t in_l1 = 0;  // sectors
    uint8_t in_l2 = 0;
    uint8_t written = 0;
  };

  // The chances that a line is still in each cache.
  struct Survival {
    double l1 = 0;
    double l2 = 0;
  };

  Survival revisit(Entry& entry, uint64_t line, uint64_t block, double cycle, float& clock) const;
  static void load(Entry& entry, uint32_t sectors, uint32_t fetched, Survival survival,
                   Traffic& traffic);
  static void store(Entry& entry, uint32_t sectors, uint32_t fetched, Survival survival,
                    Traffic& traffic);
  // What a store costs L2, in lines of two sectors.
  double store_weight(const Lines& lines, double cycle, double slots_per_access) const;
  // Later launches find a buffer in L2, unless one that is too large for it has passed through.
  bool is_left_in_l2(const Region& region);

  const CardProfile& profile_;
  std::vector<Entry> entries_;
  std::map<uint32_t, uint32_t> in_l2_since_;  // the launch, by region
  bool is_flooded_ = false;                   // in this launch
  uint32_t launch_ = 0;
  double l1_lines_ = 0;  // one warp's share
  double l2_lines_ = 0;
  double store_buffer_lines_ = 0;
};

}  // namespace warplab::sim
