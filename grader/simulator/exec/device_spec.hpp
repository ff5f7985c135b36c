// The properties of a card that a program can observe. The defaults are an H100's.
#pragma once

#include <algorithm>
#include <cstdint>

namespace warplab::sim {

struct DeviceSpec {
  // The simulator has no instructions of later architectures.
  static constexpr uint32_t kLatestArchitecture = 80;

  uint32_t architecture = kLatestArchitecture;  // 75 for sm_75
  uint32_t multiprocessors = 132;
  uint32_t threads_per_multiprocessor = 2048;
  uint32_t blocks_per_multiprocessor = 32;
  uint32_t shared_bytes_per_multiprocessor = 228 << 10;
  uint32_t shared_bytes_per_block = 227 << 10;  // the most that a kernel can ask for
  uint32_t l2_bytes = 50 << 20;

  // The driver keeps this much for itself in each block.
  uint32_t reserved_shared_bytes() const {
    return shared_bytes_per_multiprocessor - shared_bytes_per_block;
  }

  // Returns how many such blocks can be resident on one multiprocessor. Registers would limit this
  // too, but PTX does not say how many a kernel needs.
  uint64_t max_resident_blocks(uint64_t threads, uint64_t shared_bytes) const {
    const uint64_t taken = std::max<uint64_t>(shared_bytes + reserved_shared_bytes(), 1);
    return std::min<uint64_t>({blocks_per_multiprocessor,
                               threads_per_multiprocessor / 32 / ((threads + 31) / 32),
                               shared_bytes_per_multiprocessor / taken});
  }
};

}  // namespace warplab::sim
