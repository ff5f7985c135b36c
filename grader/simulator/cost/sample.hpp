// What some blocks of a launch did. Samples are added, with weights, to stand for the whole grid.
#pragma once

#include "simulator/cost/tally.hpp"
#include "simulator/exec/call_tree.hpp"
#include "simulator/exec/memory.hpp"

namespace warplab::sim {

struct RegionBytes {
  const Region* region = nullptr;
  double loaded = 0;
  double stored = 0;
  double fetched = 0;  // from device memory
};

struct Sample {
  std::map<Site, Tally> sites;
  std::map<uint32_t, RegionBytes> regions;  // of global memory, by index
  double block_cycles = 0;                  // the blocks' latencies, summed
  double warp_cycles = 0;                   // the mean latency of each block's warps, summed
  double longest_block_cycles = 0;
  double handover_cycles = 0;  // from a block's last poll to what it then publishes, summed
  double poll_width = 0;       // the addresses that a warp polls at once, in the latest block

  void add(const Sample& other, double weight) {
    for (const auto& [site, tally] : other.sites) sites[site].add(tally, weight);
    for (const auto& [index, bytes] : other.regions) {
      RegionBytes& sum = regions[index];
      sum = {bytes.region, sum.loaded + weight * bytes.loaded, sum.stored + weight * bytes.stored,
             sum.fetched + weight * bytes.fetched};
    }
    block_cycles += weight * other.block_cycles;
    warp_cycles += weight * other.warp_cycles;
    handover_cycles += weight * other.handover_cycles;
    if (other.poll_width > 0) poll_width = other.poll_width;
    longest_block_cycles = std::max(longest_block_cycles, other.longest_block_cycles);
  }
};

}  // namespace warplab::sim
