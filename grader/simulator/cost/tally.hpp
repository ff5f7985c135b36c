// What one site, one line or one launch did, and what it asked of each part of the card.
#pragma once

#include "simulator/cost/cost.hpp"

namespace warplab::sim {

struct Tally {
  // These follow from the code and its addresses, whatever the card.
  double warp_instructions = 0;
  double active_lanes = 0;
  double global_load_sectors = 0;
  double global_store_sectors = 0;
  double bank_conflicts = 0;
  double barriers = 0;
  double shuffles = 0;
  double atomics = 0;
  double global_atomics = 0;
  double atomic_contention = 0;

  // These are estimates for one card.
  double issue_slots = 0;
  double load_store_cycles = 0;
  double l2_bytes = 0;
  double l2_bytes_stored = 0;  // among those
  double memory_bytes_read = 0;
  double memory_bytes_written = 0;
  double atomic_turns = 0;
  double waiting_cycles = 0;
  double prints = 0;

  void add(const Tally& other, double weight);
  Counters counters() const;
};

}  // namespace warplab::sim
