#include "simulator/checkers/shadow_memory.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kWordBytes = 4;

}  // namespace

bool ShadowMemory::note_sweep(const Access& access, const AccessRecord& first_lanes) {
  const int lanes = std::countr_one(access.mask);
  if (!only_swept_ || access.mask != low_bits(lanes) || class_of(access) != kRead ||
      access.instruction.access_bytes() != kWordBytes) {
    return false;
  }
  const uint64_t start = access.offsets[0];
  if (!sweeps_.empty() && start < sweeps_.back().offset + sweeps_.back().lanes * kWordBytes)
    return false;
  uint64_t strays = 0;
  for_each_lane(access.mask, access.step.width,
                [&](int lane) { strays |= access.offsets[lane] ^ (start + lane * kWordBytes); });
  if (strays == 0) sweeps_.push_back({first_lanes, start, static_cast<uint32_t>(lanes)});
  return strays == 0;
}

// No two sweeps overlap, so each cell gets one record and nothing has to be compared.
void ShadowMemory::materialise(const Region& region, MemoryAccount& account) {
  if (!std::exchange(only_swept_, false)) return;
  for (const Sweep& sweep : std::exchange(sweeps_, {})) {
    AccessSet& reads = set_of(kRead, region, account);
    reads.note_stamp(sweep.first.stamp);
    AccessRecord record = sweep.first;
    for (uint32_t lane = 0; lane < sweep.lanes; ++lane, ++record.thread)
      reads.newest()[sweep.offset / kWordBytes + lane] = record;
  }
}

}  // namespace warplab::sim
