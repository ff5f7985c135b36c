#include "simulator/checkers/race_reports.hpp"

#include <fmt/core.h>

#include "finding/sections.hpp"

namespace warplab::sim {
namespace {

constexpr std::string_view kStreamsDoNotLook =
    "Work in different streams can overlap, and CUDA does not look at which addresses it touches. "
    "Put both in one stream, or order them with an event or a wait on the host.";

std::string_view verb_of(AccessClass access_class) {
  if (!is_atomic(access_class)) return writes(access_class) ? "writes" : "reads";
  return writes(access_class) ? "atomically updates" : "polls";
}

std::string_view verb_of(const RangeAccess& range) { return range.writes ? "writes" : "reads"; }

uint64_t block_of(const ThreadAccess& access) {
  return access.launch.order.block_at(access.record.serial() - access.launch.first_serial);
}

RaceWitness::Side side_of(const ThreadAccess& access) {
  return {access.record.serial(), access.record.thread, access.record.site};
}

// `named` is a kernel that the message has already named.
std::string who(const ThreadAccess& access, Distance distance, const Kernel* named = nullptr) {
  std::string name = thread_name(access.launch, access.record.thread);
  if (distance >= Distance::kLaunch) name += " of " + block_name(access.launch, block_of(access));
  if (distance != Distance::kOtherLaunch) return name;
  return name + (access.launch.kernel == named ? " of another launch of " : " of ") +
         access.launch.kernel->function->name;
}

Distance distance_between(const ThreadAccess& a, const ThreadAccess& b, int width) {
  if (a.launch.first_serial != b.launch.first_serial) return Distance::kOtherLaunch;
  if (a.record.serial() != b.record.serial()) return Distance::kLaunch;
  return a.record.thread / width == b.record.thread / width ? Distance::kWarp : Distance::kBlock;
}

std::string element_of(const Findings& findings, const RacePlace& place,
                       const ThreadAccess& access) {
  const uint32_t bytes = findings.calls().instruction_at(access.record.site).type.bytes;
  return findings.element_of(place.region, static_cast<int64_t>(place.offset / bytes * bytes),
                             bytes);
}

void explain_across_blocks(Finding& finding, const ThreadAccess& a, const ThreadAccess& b) {
  const bool same_line = finding.sites.size() == 1;
  finding.see = sections::kBlocks;
  if (is_atomic(a.access_class) && is_atomic(b.access_class)) {
    finding.explanation = "An atomic of block scope is atomic only among the threads of one block.";
    finding.see = sections::kFences;
    return;
  }
  finding.explanation =
      "They are in different blocks. Blocks run in any order, and __syncthreads() waits only for "
      "the threads of its own block.";
  if (a.launch.kernel->features.orders_by_atomics) {
    finding.explanation +=
        " No chain links the two accesses: it would take the first, then __threadfence(), then an "
        "atomic write that the other block reads, and then a fence there.";
    finding.see = sections::kFences;
  } else if (same_line || (is_plain_write(a.access_class) && is_plain_write(b.access_class))) {
    finding.explanation += " Give each block a place of its own, or combine with an atomic.";
    finding.see = sections::kAtomics;
  } else {
    finding.explanation +=
        " To use another block's result, wait for the end of the launch. (An atomic counter orders "
        "nothing else without a __threadfence() on each side.)";
  }
}

void explain(Finding& finding, const Findings& findings, const ThreadAccess& a,
             const ThreadAccess& b) {
  const int width = findings.warp_size();
  switch (distance_between(a, b, width)) {
    case Distance::kWarp:
      finding.explanation = fmt::format(
          "Both are in warp {}, but lanes of a warp need not run in lockstep, and no __syncwarp() "
          "that names both lies between the two accesses.",
          a.record.thread / width);
      finding.see = sections::kLockstep;
      break;
    case Distance::kBlock:
      finding.explanation = fmt::format(
          "They are in different warps ({} and {}), which run at their own pace, and no "
          "__syncthreads() lies between the two accesses.",
          b.record.thread / width, a.record.thread / width);
      finding.see = sections::kBarriers;
      break;
    case Distance::kLaunch:
      explain_across_blocks(finding, a, b);
      break;
    case Distance::kOtherLaunch:
      finding.explanation = kStreamsDoNotLook;
      finding.see = sections::kStreams;
      findings.cite(finding, b.launch.call);
      findings.cite(finding, a.launch.call);
      break;
  }
  if (is_atomic(a.access_class) != is_atomic(b.access_class)) {
    finding.explanation += " An atomic is safe only against other atomics.";
  }
  if (findings.calls().instruction_at(b.record.site).ordering.is_volatile) {
    finding.explanation += " `volatile` does not order the accesses of two threads.";
  }
}

void explain_benign(Finding& finding, BenignReason reason) {
  if (reason == BenignReason::kSameValue) {
    finding.explanation =
        "Both store the same value, so on today's cards the order does not matter. It is still a "
        "race: one thread, or an atomic, could do the job.";
    finding.see = sections::kAtomics;
  } else {
    finding.explanation =
        "The first thread has a fence before its atomic, but the second has none after its own. "
        "That works on today's cards, yet only a fence on each side is promised to.";
    finding.see = sections::kFences;
  }
}

void explain_streams(Finding& finding, const RangeAccess& range) {
  finding.explanation = range.name == "the host"
                            ? "A launch returns before its kernel has run. Wait for it, with "
                              "cudaDeviceSynchronize() for one, before the host touches its memory."
                            : kStreamsDoNotLook;
  finding.see = sections::kStreams;
}

}  // namespace

void report_race(Findings& findings, const RacePlace& place, const ThreadAccess& earlier,
                 const ThreadAccess& later, BenignReason reason) {
  const Kind kind = place.region.space == Space::kShared ? Kind::kSharedRace : Kind::kGlobalRace;
  const Severity severity = reason == BenignReason::kNone ? Severity::kError : Severity::kWarning;
  const Distance distance = distance_between(earlier, later, findings.warp_size());
  const auto describe = [&](Finding& finding) {
    const bool reader_first = !writes(earlier.access_class);
    const ThreadAccess& first = reader_first ? earlier : later;
    const ThreadAccess& second = reader_first ? later : earlier;
    finding.message =
        fmt::format("{} {} {} while {} {} it", who(first, distance), verb_of(first.access_class),
                    element_of(findings, place, first), who(second, distance, first.launch.kernel),
                    verb_of(second.access_class));
    finding.where = distance <= Distance::kBlock
                        ? findings.in_block(later.launch, block_of(later))
                        : fmt::format("warp width {}", findings.warp_size());
    findings.cite(finding, first.record.site);
    findings.cite(finding, second.record.site);
    findings.add_witness(
        {finding, place.region.address, place.offset, {side_of(earlier), side_of(later)}});
    if (reason != BenignReason::kNone) return explain_benign(finding, reason);
    explain(finding, findings, second, first);
    findings.note_race(findings.name_of(place.region));
  };
  // What mends the race between the furthest threads mends it for the nearer ones too.
  findings.report(kind, severity, {earlier.record.site, later.record.site}, describe,
                  static_cast<uint8_t>(distance));
}

void report_race(Findings& findings, const RacePlace& place, const ThreadAccess& thread,
                 const RangeAccess& range) {
  findings.report(
      Kind::kGlobalRace, Severity::kError, {thread.record.site, key_of(range.call)},
      [&](Finding& finding) {
        finding.message =
            fmt::format("{} {} {} while {} {} it", who(thread, Distance::kOtherLaunch),
                        verb_of(thread.access_class), element_of(findings, place, thread),
                        range.name, verb_of(range));
        findings.cite(finding, thread.record.site);
        findings.cite(finding, range.call);
        findings.cite(finding, thread.launch.call);
        findings.add_witness({finding, place.region.address, place.offset, {side_of(thread)}});
        explain_streams(finding, range);
        findings.note_race(findings.name_of(place.region));
      });
}

void report_race(Findings& findings, const RacePlace& place, const RangeAccess& earlier,
                 const RangeAccess& later) {
  findings.report(Kind::kGlobalRace, Severity::kError, {key_of(earlier.call), key_of(later.call)},
                  [&](Finding& finding) {
                    finding.message =
                        fmt::format("{} {} byte {} of {} while {} {} it", later.name,
                                    verb_of(later), place.offset, findings.name_of(place.region),
                                    earlier.name, verb_of(earlier));
                    findings.cite(finding, later.call);
                    findings.cite(finding, earlier.call);
                    explain_streams(finding, later);
                    findings.note_race(findings.name_of(place.region));
                  });
}

}  // namespace warplab::sim
