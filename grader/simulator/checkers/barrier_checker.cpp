// Every thread of a block must reach the same barrier, through the same calls, equally often.
#include <fmt/core.h>

#include "finding/sections.hpp"
#include "simulator/checkers/skip_counter.hpp"

namespace warplab::sim {
namespace {

// A thread, and where it waits or the branch that took it away.
struct Witness {
  const Warp* warp = nullptr;
  int lane = 0;
  Site site = kNowhere;
  uint64_t skips = 0;
};

class BarrierChecker final : public Checker {
 public:
  BarrierChecker(Findings& findings, SkipCounter& skip_counter)
      : Checker(findings), skip_counter_(skip_counter) {}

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
    if (first == nullptr) return;
    const auto has_skipped = [&](const Warp& warp) {
      return skip_counter_.any_around(*first, warp);
    };
    if ((skip_counter_.take_dirty(block) && std::ranges::any_of(block.warps, has_skipped)) ||
        !all_present)
      check_skips(block, *first);
  }

 private:
  void check_skips(const Block& block, const Path& barrier) {
    Witness least_skipping;  // of those that wait
    Witness most_skipping;
    Witness returned;
    for (const Warp& warp : block.warps) {
      const SkipCounts skips = skip_counter_.around(barrier, warp);
      for (const int lane : LanesOf(warp.lanes)) {
        const Witness thread{&warp, lane, skips.last_branch[lane], skips.counts[lane]};
        if (most_skipping.warp == nullptr || thread.skips > most_skipping.skips)
          most_skipping = thread;
        if (!has_lane(warp.live, lane)) {
          if (returned.warp == nullptr) returned = thread;
        } else if (least_skipping.warp == nullptr || thread.skips < least_skipping.skips) {
          least_skipping = thread;
        }
      }
    }
    least_skipping.site = barrier.site();
    if (most_skipping.skips > least_skipping.skips)
      report_absent(block, least_skipping, most_skipping, Severity::kError);
    else if (returned.warp != nullptr)
      report_absent(block, least_skipping, returned, Severity::kWarning);
  }

  static std::string name_of(const Witness& thread) { return thread_at(*thread.warp, thread.lane); }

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
    const CallFrame* first = &findings().calls().frame_of_site(a);
    const CallFrame* second = &findings().calls().frame_of_site(b);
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

  SkipCounter& skip_counter_;
};

}  // namespace

void add_barrier_checker(Observers& observers, Findings& findings, SkipCounter& skip_counter) {
  observers.emplace<BarrierChecker>(findings, skip_counter);
}

}  // namespace warplab::sim
