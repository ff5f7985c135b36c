// What one site, one line or one launch did. It follows from the code and its addresses, whatever
// the card.
#pragma once

#include "simulator/cost/cost.hpp"

namespace warplab::sim {

struct Tally {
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

  // These are not among the counters.
  double prints = 0;
  double bytes_moved = 0;  // in the harness's buffers

  void add(const Tally& other, double weight);
  Counters counters() const;
};

}  // namespace warplab::sim
