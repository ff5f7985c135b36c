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
        block_limit(static_cast<double>(std::max<uint64_t>(
            1, profile.max_resident_blocks(launch.block.count(), launch.shared_bytes())))),
        block_limit_without_threads(static_cast<double>(
            std::max<uint64_t>(1, profile.max_resident_blocks(1, launch.shared_bytes())))),
        blocks_on_busiest(std::ceil(blocks / profile.multiprocessors)),
        resident(std::min(block_limit, blocks_on_busiest)),
        resident_on_card(std::min(blocks, block_limit * profile.multiprocessors)) {}

  double waves() const { return std::ceil(blocks_on_busiest / block_limit); }

  double blocks = 1;
  double warps_per_block = 1;
  double shared_bytes_per_block = 0;
  double block_limit = 1;                  // blocks that one multiprocessor can hold
  double block_limit_without_threads = 1;  // the same, if there were no limit on threads
  double blocks_on_busiest = 1;            // blocks that the busiest multiprocessor runs in all
  double resident = 1;                     // blocks that it runs at once
  double resident_on_card = 1;
};

}  // namespace warplab::sim
