// Every thread of a block must reach the same barrier, through the same calls, equally often.
#include <fmt/core.h>

#include "finding/sections.hpp"
#include "simulator/checkers/bypass_log.hpp"

namespace warplab::sim {
namespace {

// A thread, and where it waits or the branch that took it away.
struct Witness {
  const Warp* warp = nullptr;
  int lane = 0;
  Site site = kNowhere;
  uint64_t detours = 0;
};

class BarrierChecker final : public Checker {
 public:
  BarrierChecker(Findings& findings, BypassLog& bypasses)
      : Checker(findings), bypasses_(bypasses) {}

  void on_barrier(const Block& block) override {
    const Path* first = nullptr;
    Witness waiter;
    bool all_present = true;
    for (const Warp& warp : block.warps) {
      all_present &= warp.live == warp.lanes;
      for (const Path& path : warp.paths) {
        const Witness here{&warp, first_lane(path.mask), path.site()};
        if (first == nullptr) {
          first = &path;
          waiter = here;
        }
        if (here.site != waiter.site) return report_two_barriers(block, waiter, here);
      }
    }
    if (first != nullptr && (bypasses_.take_news(block) || !all_present))
      check_detours(block, *first);
  }

 private:
  void check_detours(const Block& block, const Path& barrier) {
    Witness straightest;  // of those that wait
    Witness most_wayward;
    Witness returned;
    for (const Warp& warp : block.warps) {
      const Detours detours = bypasses_.around(barrier, warp);
      for (const int lane : LanesOf(warp.lanes)) {
        const Witness thread{&warp, lane, detours.last_branch[lane], detours.counts[lane]};
        if (most_wayward.warp == nullptr || thread.detours > most_wayward.detours)
          most_wayward = thread;
        if (!has_lane(warp.live, lane)) {
          if (returned.warp == nullptr) returned = thread;
        } else if (straightest.warp == nullptr || thread.detours < straightest.detours) {
          straightest = thread;
        }
      }
    }
    straightest.site = barrier.site();
    if (most_wayward.detours > straightest.detours)
      report_absent(block, straightest, most_wayward, Severity::kError);
    else if (returned.warp != nullptr)
      report_absent(block, straightest, returned, Severity::kWarning);
  }

  std::string name_of(const Witness& thread) const { return thread_at(*thread.warp, thread.lane); }

  void report_two_barriers(const Block& block, const Witness& a, const Witness& b) {
    findings().report(
        Kind::kBarrierDivergence, Severity::kError, {a.site, b.site}, [&](Finding& finding) {
          finding.message = fmt::format("{} waits at one __syncthreads() while {} waits at another",
                                        name_of(a), name_of(b));
          finding.where = where(block);
          finding.explanation =
              "Each call of __syncthreads() is a barrier of its own, and every thread of the block "
              "must "
              "reach the same one. Move it out of the branch, so that only the work is "
              "conditional.";
          finding.see = sections::kEveryThread;
          cite_with_callers(finding, a.site, b.site);
        });
  }

  // One line reached through different calls is two barriers, and the calls show which.
  void cite_with_callers(Finding& finding, Site a, Site b) const {
    const Context* first = &findings().calls().context_of(a);
    const Context* second = &findings().calls().context_of(b);
    findings().cite(finding, a);
    findings().cite(finding, b);
    for (; finding.sites.size() < 2 && first->caller != nullptr && second->caller != nullptr;
         first = first->caller, second = second->caller) {
      findings().cite(finding, first->caller->first_site + first->call_pc);
      findings().cite(finding, second->caller->first_site + second->call_pc);
    }
  }

  void report_absent(const Block& block, const Witness& waiter, const Witness& absent,
                     Severity severity) {
    findings().report(
        Kind::kBarrierDivergence, severity, {waiter.site, absent.site}, [&](Finding& finding) {
          const bool passed = severity == Severity::kError;
          finding.message = fmt::format("{} waits at a __syncthreads() that {} {}", name_of(waiter),
                                        name_of(absent), passed ? "passes by" : "returns before");
          finding.where = where(block);
          finding.explanation =
              passed ? "Every thread of the block must reach a barrier, and equally often. Move it "
                       "out of "
                       "the branch, or give every thread the same number of rounds of the loop."
                     : "Today's cards do not wait for a thread that has returned, but CUDA asks "
                       "that every "
                       "thread reach the barrier. Let the idle threads stay, and guard only their "
                       "work.";
          finding.see = sections::kEveryThread;
          findings().cite(finding, waiter.site);
          if (absent.site != kNowhere) findings().cite(finding, absent.site);
        });
  }

  BypassLog& bypasses_;
};

}  // namespace

std::unique_ptr<Observer> make_barrier_checker(Findings& findings, BypassLog& bypasses) {
  return std::make_unique<BarrierChecker>(findings, bypasses);
}

}  // namespace warplab::sim
