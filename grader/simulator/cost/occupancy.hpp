// How much of a card a launch fills.
#pragma once

#include <cmath>

#include "simulator/cost/profile.hpp"
#include "simulator/exec/launch.hpp"

namespace warplab::sim {

struct Occupancy {
  Occupancy() = default;
  Occupancy(const Launch& launch, const CardProfile& profile)
      : blocks(static_cast<double>(launch.grid.count())),
        warps_per_block(std::ceil(static_cast<double>(launch.block.count()) / 32)),
        shared_bytes_per_block(static_cast<double>(launch.shared_bytes())),
        room(static_cast<double>(std::max<uint64_t>(
            1, profile.room_for_blocks(launch.block.count(), launch.shared_bytes())))),
        room_but_for_threads(static_cast<double>(
            std::max<uint64_t>(1, profile.room_for_blocks(1, launch.shared_bytes())))),
        busiest(std::ceil(blocks / profile.multiprocessors)),
        resident(std::min(room, busiest)),
        resident_on_card(std::min(blocks, room * profile.multiprocessors)) {}

  double waves() const { return std::ceil(busiest / room); }

  double blocks = 1;
  double warps_per_block = 1;
  double shared_bytes_per_block = 0;
  double room = 1;  // blocks that one multiprocessor can hold
  double room_but_for_threads = 1;
  double busiest = 1;   // blocks that the busiest multiprocessor runs in all
  double resident = 1;  // and at once
  double resident_on_card = 1;
};

}  // namespace warplab::sim
