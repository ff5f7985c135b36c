// Which branches and lines of the student's device code the watched blocks have reached, and which
// numbers that code mentions.
#pragma once

#include <set>

#include "simulator/decode/program.hpp"
#include "simulator/exec/observer.hpp"

namespace warplab::sim {

class Coverage final : public Observer {
 public:
  void on_block_end(const Block& block) override;

  // Grows whenever a kernel runs, or an edge of a branch is taken, for the first time.
  size_t size() const { return kernels_.size() + edges_taken_; }

  // The student's lines in the kernels that have run, as far as they were reached.
  std::set<SourceLine> lines(const Program& program) const;

 private:
  std::set<const Kernel*> kernels_;
  std::vector<bool> is_taken_;  // by edge
  size_t edges_taken_ = 0;
};

// What a program's kernels hold, whether they run or not.
struct Inventory {
  std::set<SourceLine> lines;
  std::set<int64_t> integers;  // its constants, and the lengths of its shared arrays in words
  std::set<float> reals;
};

// Decodes every kernel, and leaves out those that cannot be decoded.
Inventory inventory_of(Program& program);

}  // namespace warplab::sim
