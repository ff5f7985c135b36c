// The parts of one region that asynchronous copies may be reading or writing at this moment.
#pragma once

#include "simulator/checkers/happens_before.hpp"

namespace warplab::sim {

struct InFlight {
  AccessRecord record;
  uint64_t offset = 0;
  uint32_t bytes = 0;
  bool writes = false;
};

class InFlightTable {
 public:
  bool may_conflict(bool writes) const {
    return !writers_.empty() || (writes && !readers_.empty());
  }

  void add(const InFlight& copy) { table_for(copy).emplace(copy.offset / kBucketBytes, copy); }

  void remove(const InFlight& copy) {
    const auto [first, end] = table_for(copy).equal_range(copy.offset / kBucketBytes);
    table_for(copy).erase(std::find_if(first, end, [&](const auto& entry) {
      const AccessRecord& record = entry.second.record;
      return record.epoch == copy.record.epoch && record.thread == copy.record.thread &&
             entry.second.offset == copy.offset && entry.second.bytes == copy.bytes;
    }));
  }

  // Returns a copy that conflicts with the access, or null.
  const InFlight* conflict_with(uint64_t offset, uint32_t bytes, bool writes) const {
    for (const Table* table : {&writers_, &readers_}) {
      for (auto [entry, end] = table->equal_range(offset / kBucketBytes); entry != end; ++entry) {
        const InFlight& copy = entry->second;
        if (copy.offset < offset + bytes && offset < copy.offset + copy.bytes) return &copy;
      }
      if (!writes) break;
    }
    return nullptr;
  }

 private:
  // Accesses are aligned and at most this wide, so each lies within one bucket of this size.
  static constexpr uint64_t kBucketBytes = 16;

  using Table = std::unordered_multimap<uint64_t, InFlight>;
  Table& table_for(const InFlight& copy) { return copy.writes ? writers_ : readers_; }

  Table writers_;
  Table readers_;
};

}  // namespace warplab::sim
