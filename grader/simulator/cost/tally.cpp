#include "simulator/cost/tally.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace warplab::sim {
namespace {

struct CounterField {
  std::string_view name;
  double Tally::*count;
  std::string_view in_nsight = {};
};

constexpr auto kCounters = std::to_array<CounterField>({
    {"warp_instructions", &Tally::warp_instructions, "smsp__inst_executed.sum"},
    {"active_lanes", &Tally::active_lanes, "smsp__thread_inst_executed.sum"},
    {"global_load_sectors", &Tally::global_load_sectors,
     "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {"global_store_sectors", &Tally::global_store_sectors,
     "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {"bank_conflicts", &Tally::bank_conflicts,
     "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"},
    {"barriers", &Tally::barriers},
    {"shuffles", &Tally::shuffles},
    {"atomics", &Tally::atomics},
    {"global_atomics", &Tally::global_atomics},
    {"atomic_contention", &Tally::atomic_contention},
});

}  // namespace

void Tally::add(const Tally& other, double weight) {
  for (const CounterField& field : kCounters) this->*field.count += weight * other.*field.count;
  prints += weight * other.prints;
  bytes_moved += weight * other.bytes_moved;
}

Counters Tally::counters() const {
  Counters counters;
  for (const CounterField& field : kCounters)
    counters[std::string(field.name)] = std::llround(this->*field.count);
  return counters;
}

std::string_view nsight_name(std::string_view counter) {
  const auto* field = std::ranges::find(kCounters, counter, &CounterField::name);
  return field == kCounters.end() ? "" : field->in_nsight;
}

}  // namespace warplab::sim
