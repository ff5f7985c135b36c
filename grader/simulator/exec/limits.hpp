// The resource limits of a run. They are counts rather than times, so a verdict is the same on any
// machine.
#pragma once

#include <atomic>
#include <cstdint>
#include <new>

namespace warplab::sim {

struct Limits {
  uint64_t instructions = UINT64_MAX;  // warp instructions in one launch
  // Warp instructions between the end of one block and the end of the next. This stops an endless
  // loop without penalising a large grid.
  uint64_t instructions_between_blocks = UINT64_MAX;
  uint64_t device_bytes = uint64_t{8} << 30;
  uint64_t bookkeeping_bytes = uint64_t{16} << 30;  // registers, stacks and the checkers' records
  // Of each region of global memory, the race checker follows the first so many that are touched.
  uint64_t shadowed_bytes = UINT64_MAX;
  uint64_t output_bytes = uint64_t{64} << 20;  // with 0, what kernels print is dropped
};

// Counts the simulator's own memory, which a kernel could otherwise drive up without bound.
class MemoryAccount {
 public:
  explicit MemoryAccount(uint64_t limit) : left_(limit) {}

  void charge(uint64_t bytes) {
    uint64_t left = left_;
    do {
      if (bytes > left) throw std::bad_alloc();
    } while (!left_.compare_exchange_weak(left, left - bytes));
  }
  void refund(uint64_t bytes) { left_ += bytes; }

 private:
  std::atomic<uint64_t> left_;
};

// An amount charged to an account, which is refunded when this object is destroyed.
class Charge {
 public:
  explicit Charge(MemoryAccount& account) : account_(account) {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { account_.refund(bytes_); }

  void add(uint64_t bytes) {
    account_.charge(bytes);
    bytes_ += bytes;
  }
  void remove(uint64_t bytes) {
    account_.refund(bytes);
    bytes_ -= bytes;
  }

 private:
  MemoryAccount& account_;
  uint64_t bytes_ = 0;
};

}  // namespace warplab::sim
