// A warp operation's mask must name its caller, and every live lane that it names must make the
// same kind of call with the same mask. (A value from an absent lane is the unset checker's job.)
#include <fmt/core.h>

#include <algorithm>

#include "finding/sections.hpp"
#include "simulator/checkers/skip_counter.hpp"

namespace warplab::sim {
namespace {

std::string_view operation_of(const Instruction& instruction) {
  switch (instruction.warp_operation()) {
    case WarpOperation::kSync:
      return "__syncwarp()";
    case WarpOperation::kShuffle:
      return "a shuffle";
    default:
      return "a warp vote or reduction";
  }
}

class WarpMaskChecker final : public Checker {
 public:
  WarpMaskChecker(Findings& findings, SkipCounter& skip_counter)
      : Checker(findings), skip_counter_(skip_counter) {}

  void on_block_start(Block& block) override {
    for (std::vector<PartialCall>& calls : partial_calls_.start(block)) calls.clear();
  }

  void on_collective(Warp& warp, const WarpCollective& collective) override {
    const Mask absent = collective.named & warp.lanes & ~collective.present;
    if (const Mask unnamed = collective.present & ~collective.named; unnamed != 0) {
      report_unnamed(warp, collective, unnamed);
    } else if ((absent & warp.live) != 0) {
      report_stuck(warp, collective, absent & warp.live);
    } else if (absent != 0) {
      check_exited(warp, collective, absent);
    }
    if ((warp.lanes & ~collective.named) != 0) remember(warp, collective);
  }

 private:
  struct PartialCall {
    Site site;
    Mask named;
    Mask present;
  };
  static constexpr size_t kMostRemembered = 256;

  static const Path& path_of(const WarpCollective& collective) {
    return collective.path_of(first_lane(collective.present));
  }

  void remember(const Warp& warp, const WarpCollective& collective) {
    const Site site = path_of(collective).site();
    std::vector<PartialCall>& calls = partial_calls_[warp];
    std::erase_if(calls, [&](const PartialCall& call) {
      return call.site == site && (call.present & collective.present) != 0;
    });
    if (calls.size() == kMostRemembered) calls.erase(calls.begin());
    calls.push_back({site, collective.named, collective.present});
  }

  // Lanes may return before the call; they may not go around it, or make it with another mask.
  void check_exited(const Warp& warp, const WarpCollective& collective, Mask exited) {
    const Path& path = path_of(collective);
    for (const PartialCall& call : partial_calls_[warp]) {
      if (call.site == path.site() && (call.present & exited) != 0 &&
          (call.named & collective.present) == 0) {
        return report_absent(warp, collective, call.present & exited, call.site,
                             fmt::format("made the call with the mask {:#x}", call.named));
      }
    }
    const SkipCounts skips = skip_counter_.around(path, warp);
    Mask skipping = 0;
    for (const int lane : LanesOf(exited)) {
      if (skips.counts[lane] > skips.counts[first_lane(collective.present)])
        skipping |= lane_bit(lane);
    }
    if (skipping != 0)
      report_absent(warp, collective, skipping, skips.last_branch[first_lane(skipping)],
                    "passed it by");
  }

  void report_stuck(const Warp& warp, const WarpCollective& collective, Mask missing) {
    const int lane = first_lane(missing);
    const auto other = std::find_if(warp.paths.begin(), warp.paths.end(),
                                    [&](const Path& path) { return has_lane(path.mask, lane); });
    const Instruction& elsewhere = other->instruction();
    const std::string what =
        other->state == Path::kAtBarrier
            ? "went on to a __syncthreads()"
            : fmt::format("called {} with the mask {:#x} instead", operation_of(elsewhere),
                          warp.mask_named(*other, lane));
    report_absent(warp, collective, missing & other->mask, other->site(), what);
  }

  void report_absent(const Warp& warp, const WarpCollective& collective, Mask absent, Site other,
                     const std::string& what) {
    const Site site = path_of(collective).site();
    findings().report(Kind::kWarpMask, Severity::kError, {site, other}, [&](Finding& finding) {
      finding.message = fmt::format("{} calls {} with the mask {:#x}, but {} of its warp {}",
                                    thread_at(warp, first_lane(collective.present)),
                                    operation_of(*collective.instruction), collective.named,
                                    lanes_name(absent), what);
      finding.where = where(*warp.block);
      finding.explanation =
          "A mask is a promise that all the lanes it names will make the call, with that same "
          "mask. "
          "Move the call out of the branch, or take the mask from __ballot_sync() before "
          "branching.";
      finding.see = sections::kMasks;
      if (absent == ~low_bits(32)) {
        finding.explanation +=
            " These are just the lanes from 32 up: does a 32 in the code stand for WARP_SIZE?";
        finding.see = sections::kWidths;
      }
      findings().cite(finding, site);
      if (other != kNowhere) findings().cite(finding, other);
    });
  }

  void report_unnamed(const Warp& warp, const WarpCollective& collective, Mask unnamed) {
    const int lane = first_lane(unnamed);
    const Site site = collective.path_of(lane).site();
    findings().report(Kind::kWarpMask, Severity::kError, {site, site}, [&](Finding& finding) {
      finding.message = fmt::format(
          "{} (lane {}) calls {} with the mask {:#x}, which leaves it out", thread_at(warp, lane),
          lane, operation_of(*collective.instruction), collective.named);
      finding.where = where(*warp.block);
      const bool assumes_32 = lane >= 32 && collective.named <= UINT32_MAX;
      finding.explanation =
          assumes_32 ? "This mask assumes 32 lanes, but here a warp has 64. Use FULL_MASK, "
                       "LaneMask and WARP_SIZE in place of 0xffffffff, unsigned and 32."
                     : "Every lane that makes the call must be named in its mask.";
      finding.see = assumes_32 ? sections::kWidths : sections::kMasks;
      findings().cite(finding, site);
    });
  }

  SkipCounter& skip_counter_;
  PerWarp<std::vector<PartialCall>> partial_calls_;
};

}  // namespace

void add_warp_mask_checker(Observers& observers, Findings& findings, SkipCounter& skip_counter) {
  observers.emplace<WarpMaskChecker>(findings, skip_counter);
}

}  // namespace warplab::sim
