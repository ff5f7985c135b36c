// Follows the threads of one fault through a run, and keeps only what bears on it: the steps that
// the finding blames, and for a race the barriers, fences and flags between them.
#pragma once

#include <deque>

#include "simulator/trace/catalogue.hpp"

namespace warplab::sim {

class FaultRecorder {
 public:
  FaultRecorder(const CitedSteps& cited_steps, Catalogue& catalogue, int warp_size);

  void add_launch(const Launch& launch);
  // `is_fault` says that the checkers have just reported the fault, for this access.
  void add_access(const Access& access, bool is_fault);
  void add_sync(FaultStep::Kind kind, const Warp& warp, Mask lanes, Site site);

  // Call this once the fault has been reported. It adds nothing if that is another fault.
  void finish(TracedFault& fault);

 private:
  // Of a run of steps, the first few and the last few.
  struct Steps {
    std::vector<FaultStep> first;
    std::deque<FaultStep> last;
    uint64_t count = 0;

    void add(const FaultStep& step);
  };

  struct Side {
    CitedStep wanted;
    std::string thread = {};
    std::optional<FaultStep> blamed = {};   // the latest step that matches
    std::optional<FaultStep> barrier = {};  // the last block barrier before it
    std::optional<FaultStep> latest_barrier = {};
    Steps so_far = {};
    Steps before = {};
    Steps after = {};
  };

  std::optional<int> lane_of(const Side& side, const Warp& warp, Mask lanes) const;
  FaultStep begin_step(const Side& side, FaultStep::Kind kind, Site site);
  void add_steps_between(std::vector<FaultStep>& steps, const FaultStep& earlier) const;

  std::vector<Side> sides_;
  Catalogue& catalogue_;
  int warp_size_;
  uint64_t time_ = 0;
};

}  // namespace warplab::sim
