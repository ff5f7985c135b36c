// Notices a thread that reads one flag on two lines, and gets two values. That is no fault by
// itself, but it explains a result that is wrong only in some orders.
#pragma once

#include "simulator/checkers/checkers.hpp"

namespace warplab::sim {

class Rereads final : public Checker {
 public:
  using Checker::Checker;

  void on_block_end(const Block& block) override { last_reads_.erase(block.slot); }
  void on_access(const Access& access) override;

  // Returns the lines and the facts of the first such pair of reads since the last call.
  std::optional<Finding> take() { return std::exchange(first_, {}); }

 private:
  struct Read {
    uint64_t address = 0;
    Site site = 0;
    int64_t value = 0;
  };

  std::map<uint32_t, std::map<uint32_t, Read>> last_reads_;  // by slot, then by thread
  std::optional<Finding> first_;
};

}  // namespace warplab::sim
