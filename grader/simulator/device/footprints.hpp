// Logs which bytes of global memory each block reads and writes. That is cheap enough to do for
// every block of a large launch, and it serves three ends:
//
//   - A block's stores can be undone, so that it can run again under the checkers.
//   - What an unwatched block writes counts as initialised.
//   - In a kernel with no fences, nothing orders two blocks. So if one touches bytes that another
//     has written, or writes bytes that another has read, that is a race, watched or not.
#pragma once

#include "simulator/checkers/findings.hpp"
#include "simulator/checkers/global_taints.hpp"

namespace warplab::sim {

class Footprints final : public Observer {
 public:
  // `unwatched` is the set of observers that has no checkers. `taints` may be null.
  Footprints(Findings& findings, const Observers& unwatched, GlobalTaints* taints)
      : findings_(findings), unwatched_(unwatched), taints_(taints) {}

  // Returns false, and does nothing, if the block has stored too much to remember.
  bool undo(const Block& block);

  void on_launch(const Launch& launch) override;
  void on_block_start(Block& block) override;
  void on_access(const Access& access) override;
  bool on_gang_access(const Access& access) override;
  void on_block_end(const Block& block) override;

 private:
  struct Range {
    const Region* region;
    uint64_t offset;
    uint32_t bytes;
    Site site;
    bool is_strong;
  };

  struct Log {
    std::vector<Range> loads;
    std::vector<Range> stores;
    std::vector<std::byte> old_bytes;  // of all the stores, in their order
    bool is_whole = true;
  };

  // A bit for each byte of a region.
  class Bitmap {
   public:
    void set(const Range& range);
    std::optional<uint64_t> first_in(const Range& range) const;
    bool has(uint64_t byte) const {
      return (bits_.as<uint64_t>()[byte / 64] >> byte % 64 & 1) != 0;
    }

   private:
    Pages bits_;
  };

  // What the blocks that have ended did to a region.
  struct History {
    Bitmap read;
    Bitmap written;
  };

  void add(Log& log, const Range& range, bool stores) const;
  void mark_initialised(const Block& block, const Log& log);
  void seek_overlaps(const Block& block, const Log& log);
  void report(const Block& block, const Range& range, uint64_t byte, const char* verb,
              const char* others_verb);
  History& history_of(const Region& region);

  Findings& findings_;
  const Observers& unwatched_;
  GlobalTaints* taints_;
  bool seeks_overlaps_ = false;
  std::vector<Log> logs_;  // by slot
  std::vector<std::pair<const Region*, History>> histories_;
};

}  // namespace warplab::sim
