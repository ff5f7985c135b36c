// A compressed log of accesses of one class to one region that cannot race with each other: reads,
// atomics whose results are unused, or stores that do not overlap.
//
// Most memory sees nothing else between one barrier or launch and the next. Such accesses are
// therefore only logged, with one entry for a whole loop of a warp. They are replayed into an
// AccessSet if a conflicting access ever has to be checked against them.
#pragma once

#include <deque>

#include "simulator/checkers/access_classes.hpp"
#include "simulator/checkers/access_set.hpp"

namespace warplab::sim {

class AccessLog {
 public:
  explicit AccessLog(MemoryAccount& account) : charge_(account) {}

  void clear();

  // Empties the log, and prepares it for accesses of this class by `first`'s launch.
  void restart(AccessClass access_class, const Accessor& first);

  // `first` describes the warp's lane 0. Returns false if a store overlaps an earlier one. That
  // store is not logged, and nothing more may be added.
  bool add(const Access& access, const Accessor& first);

  // Frees the memory that only `add` needs.
  void close() { stored_ = {}; }

  // Adds the logged accesses to `set`, oldest first.
  void replay(AccessSet& set, uint32_t cell_shift) const;

  bool empty() const { return runs_.empty(); }
  AccessClass access_class() const { return class_; }
  const Launch& launch() const { return *prototype_.launch; }
  uint64_t latest_epoch() const { return latest_epoch_; }
  uint32_t smallest_access() const { return smallest_access_; }
  size_t bytes() const { return runs_.size() * sizeof(Run) + patterns_.size() * sizeof(int32_t); }

  // Whether `other`, the log of a later launch, holds exactly the same accesses.
  bool is_repeated_by(const AccessLog& other) const;

 private:
  // The accesses of a warp, or of a gang of warps, at one site. Each of the `rounds` lies `stride`
  // bytes and `ticks` clock ticks after the one before.
  struct Run {
    uint64_t epoch;
    Mask mask;
    uint64_t offset;  // of the first lane in the mask
    Site site;
    uint32_t pattern;  // an index into `patterns_`, or kContiguous, or kUniform
    uint32_t since_barrier;
    uint32_t rounds = 1;
    int32_t stride = 0;
    uint16_t first_thread : 11;
    uint16_t warps : 5;
    uint8_t ticks = 0;
    uint8_t bytes;

    bool operator==(const Run&) const = default;
  };
  // An entry in the cache of runs that the next access may extend.
  struct Recent {
    Run* run = nullptr;
    const Pattern* pattern = nullptr;  // from which the run was made, if it is a gang's
  };

  static constexpr uint32_t kContiguous = UINT32_MAX;
  static constexpr uint32_t kUniform = UINT32_MAX - 1;

  static size_t slot_of(Site site, uint32_t first_thread) {
    return (site * 37 + first_thread / 32) % 256;
  }
  bool mark_stored(const Access& access);
  bool has_pattern(const Access& access, uint32_t pattern) const;
  uint32_t pattern_of(const Access& access, const Run* earlier);
  static bool extend(Run& run, const Access& access, const Accessor& first);
  void replay_round(const Run& run, uint32_t round, AccessSet& set, uint32_t cell_shift) const;

  AccessClass class_ = kRead;
  Accessor prototype_;  // supplies the fields that all the accesses share
  std::deque<Run> runs_;
  std::vector<int32_t> patterns_;        // each lane's distance from the first, for scattered runs
  std::array<Recent, 256> recent_ = {};  // by slot_of
  uint64_t latest_epoch_ = 0;
  uint32_t smallest_access_ = UINT32_MAX;
  Pages stored_;  // a bit for each byte of the region that a logged store covers
  Charge charge_;
  size_t charged_ = 0;
};

}  // namespace warplab::sim
