// Reports why a run ended early. For a deadlock, it says which thread waits for what.
#include <fmt/core.h>

#include "simulator/checkers/checkers.hpp"
#include "simulator/ir/mbarrier.hpp"

namespace warplab::sim {
namespace {

class StopChecker final : public Checker {
 public:
  using Checker::Checker;

  void on_stop(const Warp& warp, const Path& path, const Stop& stop) override {
    findings().report(stop.kind, {path.site(), path.site()}, [&](Finding& finding) {
      finding.cause = stop.cause;
      finding.facts = stop.facts;
      finding.facts["kernel"] = warp.block->launch->kernel->function->name;
      finding.where =
          fmt::format("{}, {}", thread_at(warp, first_lane(path.mask)), where(*warp.block));
      cite(finding, path.site(), warp, path);
    });
  }

  // Blames a spinning thread if there is one. Otherwise the warps are stuck at numbered barriers.
  void on_deadlock(std::span<Block* const> resident, uint64_t not_started) override {
    const Block& block = *resident.front();
    for (const Warp& warp : block.warps) {
      const Path* spinner = nullptr;  // preferably one whose polled address is known
      for (const Path& path : warp.paths) {
        if (path.state != Path::kYielded && (path.mask & warp.spinning) == 0) continue;
        if (spinner == nullptr || (path.mask & warp.last_poll.lanes) != 0) spinner = &path;
      }
      if (spinner == nullptr) continue;
      return report(warp, *spinner, [&](Finding& finding) {
        describe_spinner(finding, warp, *spinner);
        describe_others(finding, block, resident.size(), not_started);
      });
    }
    const auto waiter =
        std::ranges::find_if(block.warps, [](const Warp& warp) { return !warp.paths.empty(); });
    report(*waiter, waiter->paths[0],
           [&](Finding& finding) { describe_barrier(finding, *waiter); });
  }

 private:
  void cite(Finding& finding, Site site, const Warp& warp, const Path& path) const {
    findings().cite(finding, site, warp, first_lane(path.mask));
  }

  template <class Describe>
  void report(const Warp& warp, const Path& path, Describe describe) {
    findings().report(Kind::kDeadlock, {path.site(), path.site()}, [&](Finding& finding) {
      finding.facts["thread"] = thread_at(warp, first_lane(path.mask));
      finding.where = where(*warp.block);
      describe(finding);
    });
  }

  static uint32_t barrier_awaited_by(const Warp& warp) {
    return warp.barrier_named(warp.paths[0], first_lane(warp.paths[0].mask)).first %
           kBarriersPerBlock;
  }

  void describe_barrier(Finding& finding, const Warp& waiter) const {
    const uint32_t number = barrier_awaited_by(waiter);
    const NumberedBarrier& barrier = waiter.block->barriers[number];
    finding.cause = Cause::kBarrierNeverFills;
    finding.facts.insert({{"barrier", std::to_string(number)},
                          {"count", barrier_count_name(barrier.expected)},
                          {"arrived", counted(barrier.arrivals, "thread")}});
    cite(finding, waiter.paths[0].site(), waiter, waiter.paths[0]);
    for (const Warp& other : waiter.block->warps) {
      if (other.paths.empty() || barrier_awaited_by(other) == number) continue;
      finding.facts.insert({{"other", thread_at(other, first_lane(other.live))},
                            {"other_barrier", std::to_string(barrier_awaited_by(other))}});
      return cite(finding, other.paths[0].site(), other, other.paths[0]);
    }
  }

  void describe_spinner(Finding& finding, const Warp& warp, const Path& path) const {
    const Poll& poll = warp.last_poll;
    if ((poll.lanes & path.mask) == 0) {
      finding.cause = Cause::kEndlessLoop;
      return cite(finding, path.site(), warp, path);
    }
    const Instruction& read = findings().calls().instruction_at(poll.site);
    finding.cause = read.is_on_mbarrier ? Cause::kPhaseNeverEnds : Cause::kEndlessWait;
    finding.facts["element"] =
        findings().element_of(warp.block->launch, *poll.region, poll.offset, read.type.bytes);
    cite(finding, poll.site, warp, path);
    if (!read.is_on_mbarrier) return;
    const auto state = read_at<uint64_t>(poll.region->bytes.data() + poll.offset);
    finding.facts["missing"] = std::to_string(state & mbarrier::kCountBits);
    finding.facts["expected"] =
        std::to_string(state >> mbarrier::kExpectedShift & mbarrier::kCountBits);
  }

  void describe_others(Finding& finding, const Block& block, size_t resident,
                       uint64_t not_started) const {
    uint64_t waiting = 0;
    for (const Warp& warp : block.warps) {
      for (const Path& path : warp.paths) {
        if (path.state != Path::kAtBarrier && path.state != Path::kAtWarpOperation) continue;
        if (waiting == 0) cite(finding, path.site(), warp, path);
        waiting += std::popcount(path.mask);
      }
    }
    if (waiting != 0) finding.facts["held_up"] = counted(waiting, "thread");
    if (not_started == 0 || finding.cause != Cause::kEndlessWait) return;
    finding.cause = Cause::kWaitForUnstartedBlock;
    finding.facts["resident"] = std::to_string(resident);
    finding.facts["not_started"] = std::to_string(not_started);
    findings().cite(finding, block.launch->call);
  }
};

}  // namespace

void add_stop_checker(Observers& observers, Findings& findings) {
  observers.emplace<StopChecker>(findings);
}

}  // namespace warplab::sim
