// Accesses of one class to one region that cannot race with each other: reads, atomics whose
// results go unused, or stores that do not overlap.
//
// Most memory sees nothing else between one barrier or launch and the next. So these are only
// noted, with one entry for each loop of a warp, and are put in shadow memory if a conflict ever
// needs them.
#pragma once

#include <deque>

#include "simulator/checkers/access_classes.hpp"
#include "simulator/checkers/access_set.hpp"

namespace warplab::sim {

class AccessLog {
 public:
  explicit AccessLog(MemoryAccount& account) : charge_(account) {}

  void clear();

  // Empties it. The accesses to come are those of `first`'s launch.
  void restart(AccessClass access_class, const Accessor& first);

  // `first` is the warp's lane 0. Returns false if a store overlaps another: it is left out, and no
  // more may be added.
  bool add(const Access& access, const Accessor& first);

  // Gives back what only `add` needs.
  void close() { stored_ = {}; }

  // Oldest first.
  void replay(AccessSet& set, uint32_t cell_shift) const;

  bool empty() const { return runs_.empty(); }
  AccessClass access_class() const { return class_; }
  const Launch& launch() const { return *model_.launch; }
  uint64_t latest_stamp() const { return latest_stamp_; }
  uint32_t smallest_access() const { return smallest_access_; }
  size_t bytes() const { return runs_.size() * sizeof(Run) + patterns_.size() * sizeof(int32_t); }

  // Whether another launch made just the same accesses.
  bool is_repeated_by(const AccessLog& other) const;

 private:
  // What a warp, or a gang, did at one site, in `rounds` equal steps through memory and time.
  struct Run {
    uint64_t stamp;
    Mask mask;
    uint64_t offset;  // of the first lane in the mask
    Site site;
    uint32_t pattern;  // where its lanes' distances start in `patterns_`; or one of the two below
    uint32_t since_barrier;
    uint32_t rounds = 1;
    int32_t stride = 0;
    uint16_t first_thread : 11;
    uint16_t warps : 5;
    uint8_t ticks = 0;
    uint8_t bytes;

    bool operator==(const Run&) const = default;
  };
  struct Recent {
    Run* run = nullptr;
    const Pattern* pattern = nullptr;  // that a gang's run was made from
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
  Accessor model_;
  std::deque<Run> runs_;
  std::vector<int32_t> patterns_;
  std::array<Recent, 256> recent_ = {};  // by slot_of
  uint64_t latest_stamp_ = 0;
  uint32_t smallest_access_ = UINT32_MAX;
  Pages stored_;  // a bit for each byte
  Charge charge_;
  size_t charged_ = 0;
};

}  // namespace warplab::sim
