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
  uint32_t registers_per_multiprocessor = 64 << 10;
  uint32_t l2_bytes = 50 << 20;

  // The driver keeps this much for itself in each block.
  uint32_t reserved_shared_bytes() const {
    return shared_bytes_per_multiprocessor - shared_bytes_per_block;
  }

  // These return how many blocks can be resident on one multiprocessor.
  uint64_t blocks_by_threads(uint64_t threads) const {
    return threads_per_multiprocessor / 32 / ((threads + 31) / 32);
  }
  uint64_t blocks_by_shared_memory(uint64_t bytes) const {
    return shared_bytes_per_multiprocessor / std::max<uint64_t>(bytes + reserved_shared_bytes(), 1);
  }
  // Each of four schedulers has its own registers, and gives them to a thread eight at a time.
  uint64_t blocks_by_registers(uint64_t threads, uint64_t registers) const {
    const uint64_t of_a_warp = (std::max<uint64_t>(registers, 1) + 7) / 8 * 8 * 32;
    return 4 * (registers_per_multiprocessor / 4 / of_a_warp) / ((threads + 31) / 32);
  }
  // The registers are an estimate, so they never leave room for less than one block.
  uint64_t max_resident_blocks(uint64_t threads, uint64_t shared_bytes,
                               uint64_t registers = 0) const {
    return std::min<uint64_t>({blocks_per_multiprocessor, blocks_by_threads(threads),
                               blocks_by_shared_memory(shared_bytes),
                               std::max<uint64_t>(1, blocks_by_registers(threads, registers))});
  }
};

}  // namespace warplab::sim
