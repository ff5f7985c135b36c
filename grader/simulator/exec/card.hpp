// The limits of the simulated card, which are an H100's.
#pragma once

#include <algorithm>

#include "simulator/exec/launch.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim::card {

constexpr uint32_t kMultiprocessors = 132;
constexpr uint32_t kThreadsPerMultiprocessor = 2048;
constexpr uint32_t kBlocksPerMultiprocessor = 32;
constexpr uint32_t kSharedPerMultiprocessor = 228 << 10;
constexpr uint32_t kSharedReservedPerBlock = 1 << 10;
constexpr uint32_t kThreadsPerBlock = 1024;
constexpr uint32_t kSharedPerBlock = 48 << 10;
constexpr uint32_t kSharedPerBlockOnRequest = kSharedPerMultiprocessor - kSharedReservedPerBlock;
constexpr Dim3 kLargestBlock{1024, 1024, 64};
constexpr Dim3 kLargestGrid{INT32_MAX, 65535, 65535};

// Registers would limit this too, but PTX does not say how many a kernel needs.
constexpr uint64_t blocks_per_multiprocessor(uint64_t threads, uint64_t shared_bytes) {
  return std::min<uint64_t>({kBlocksPerMultiprocessor,
                             kThreadsPerMultiprocessor / round_up(threads, 32),
                             kSharedPerMultiprocessor / (shared_bytes + kSharedReservedPerBlock)});
}

inline uint64_t shared_bytes_of(const Launch& launch) {
  return launch.kernel->static_shared_bytes + launch.dynamic_shared_bytes;
}

inline uint64_t resident_blocks(const Launch& launch) {
  return kMultiprocessors *
         blocks_per_multiprocessor(launch.block.count(), shared_bytes_of(launch));
}

}  // namespace warplab::sim::card
