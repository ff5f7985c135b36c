#include "simulator/cost/tally.hpp"

#include <array>
#include <cmath>

namespace warplab::sim {
namespace {

constexpr auto kCounters = std::to_array<std::pair<const char*, double Tally::*>>({
    {"warp_instructions", &Tally::warp_instructions},
    {"active_lanes", &Tally::active_lanes},
    {"global_load_sectors", &Tally::global_load_sectors},
    {"global_store_sectors", &Tally::global_store_sectors},
    {"bank_conflicts", &Tally::bank_conflicts},
    {"barriers", &Tally::barriers},
    {"shuffles", &Tally::shuffles},
    {"atomics", &Tally::atomics},
    {"global_atomics", &Tally::global_atomics},
    {"atomic_contention", &Tally::atomic_contention},
});

constexpr std::array kEstimates = {
    &Tally::issue_slots,     &Tally::load_store_cycles, &Tally::l2_bytes,
    &Tally::l2_bytes_stored, &Tally::memory_bytes_read, &Tally::memory_bytes_written,
    &Tally::atomic_turns,    &Tally::waiting_cycles,    &Tally::prints};

}  // namespace

void Tally::add(const Tally& other, double weight) {
  for (const auto& [name, count] : kCounters) this->*count += weight * other.*count;
  for (const auto estimate : kEstimates) this->*estimate += weight * other.*estimate;
}

Counters Tally::counters() const {
  Counters counters;
  for (const auto& [name, count] : kCounters) counters[name] = std::llround(this->*count);
  return counters;
}

}  // namespace warplab::sim
