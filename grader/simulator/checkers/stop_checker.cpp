// Says why a run ended early, and for a deadlock, who waits for what.
#include <fmt/core.h>

#include "finding/sections.hpp"
#include "simulator/checkers/checkers.hpp"

namespace warplab::sim {
namespace {

class StopChecker final : public Checker {
 public:
  using Checker::Checker;

  void on_stop(const Warp& warp, const Path& path, const Stop& stop) override {
    findings().report(
        stop.kind, Severity::kError, {path.site(), path.site()}, [&](Finding& finding) {
          finding.message = stop.message;
          finding.where =
              fmt::format("{}, {}", thread_at(warp, first_lane(path.mask)), where(*warp.block));
          findings().cite(finding, path.site());
          if (stop.kind != Kind::kTimeout) return;
          finding.message =
              fmt::format("{} is still running when the limit on instructions is reached",
                          warp.block->launch->kernel->function->name);
          finding.explanation =
              "Most likely a loop never ends: does its variable move towards the bound, and "
              "can the condition become false?";
        });
  }

  void on_deadlock(std::span<Block* const> resident, uint64_t not_started) override {
    const Block& block = *resident.front();
    for (const Warp& warp : block.warps) {
      for (const Path& path : warp.paths) {
        if (path.state != Path::kYielded && (path.mask & warp.spinning) == 0) continue;
        return findings().report(Kind::kDeadlock, Severity::kError, {path.site(), path.site()},
                                 [&](Finding& finding) {
                                   describe_spinner(finding, warp, path);
                                   describe_others(finding, block, resident.size(), not_started);
                                 });
      }
    }
  }

 private:
  void describe_spinner(Finding& finding, const Warp& warp, const Path& path) const {
    const Poll& poll = warp.last_poll;
    const std::string thread = thread_at(warp, first_lane(path.mask));
    finding.where = where(*warp.block);
    if ((poll.lanes & path.mask) == 0) {
      finding.message =
          fmt::format("{} goes round an endless loop in which nothing changes", thread);
      findings().cite(finding, path.site());
      return;
    }
    const uint32_t bytes = findings().calls().instruction_at(poll.site).type.bytes;
    finding.message =
        fmt::format("{} waits for {} to change, but no running thread will change it", thread,
                    findings().element_of(*poll.region, static_cast<int64_t>(poll.offset), bytes));
    finding.see = sections::kBlocks;
    findings().cite(finding, poll.site);
  }

  void describe_others(Finding& finding, const Block& block, size_t resident,
                       uint64_t not_started) const {
    uint64_t waiting = 0;
    for (const Warp& warp : block.warps) {
      for (const Path& path : warp.paths) {
        if (path.state != Path::kAtBarrier && path.state != Path::kAtWarpOperation) continue;
        if (waiting == 0) findings().cite(finding, path.site());
        waiting += std::popcount(path.mask);
      }
    }
    if (waiting != 0) {
      finding.explanation = fmt::format("Behind it, {} of its block cannot get past a barrier. ",
                                        counted(waiting, "thread"));
    }
    if (not_started == 0 || finding.see.title.empty()) {
      finding.explanation += "Every other thread is stuck likewise, or has finished.";
      return;
    }
    finding.explanation += fmt::format(
        "The {} blocks that fit on the card are all stuck likewise, and the other {} cannot start "
        "until one of them ends: a running block is never set aside for a waiting one.",
        resident, not_started);
    findings().cite(finding, block.launch->call);
  }
};

}  // namespace

void add_stop_checker(Observers& observers, Findings& findings) {
  observers.emplace<StopChecker>(findings);
}

}  // namespace warplab::sim
