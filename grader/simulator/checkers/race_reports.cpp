#include "simulator/checkers/race_reports.hpp"

#include <fmt/core.h>

namespace warplab::sim {
namespace {

const char* verb_of(AccessClass access_class) {
  if (!is_atomic(access_class)) return writes(access_class) ? "writes" : "reads";
  return writes(access_class) ? "atomically updates" : "polls";
}

const char* verb_of(const RangeAccess& range) { return range.writes ? "writes" : "reads"; }

uint32_t thread_of(const ThreadAccess& access) { return access.record.thread % kCopyThreadOffset; }

uint64_t block_of(const ThreadAccess& access) {
  return access.launch.order.block_at(access.record.serial() - access.launch.first_serial);
}

CitedStep step_of(const ThreadAccess& access, const RacePlace& place) {
  return {access.record.serial(), thread_of(access), access.record.site, place.region.address,
          place.offset};
}

const Instruction& instruction_of(const Findings& findings, const ThreadAccess& access) {
  return findings.calls().instruction_at(access.record.site);
}

// Names the thread as fully as `distance` requires. `named` is a kernel that the message has
// already named.
std::string actor_name(const Findings& findings, const ThreadAccess& access, Distance distance,
                       const Kernel* named = nullptr) {
  std::string name = thread_name(access.launch, thread_of(access));
  if (instruction_of(findings, access).is_async_copy) name = "an asynchronous copy by " + name;
  if (distance >= Distance::kLaunch) name += " of " + block_name(access.launch, block_of(access));
  if (distance != Distance::kOtherLaunch) return name;
  return name + (access.launch.kernel == named ? " of another launch of " : " of ") +
         access.launch.kernel->function->name;
}

Distance distance_between(const ThreadAccess& a, const ThreadAccess& b, int width) {
  if (a.launch.first_serial != b.launch.first_serial) return Distance::kOtherLaunch;
  if (a.record.serial() != b.record.serial()) return Distance::kLaunch;
  return thread_of(a) / width == thread_of(b) / width ? Distance::kWarp : Distance::kBlock;
}

// Adds the facts about the element, and about the access that the message names first.
void add_first_side(Finding& finding, const Findings& findings, const RacePlace& place,
                    const ThreadAccess& access, Distance distance) {
  const uint32_t unit = instruction_of(findings, access).type.bytes;
  const NamedArray array = findings.array_at(&access.launch, place.region, place.offset);
  finding.facts.insert(
      {{"first", actor_name(findings, access, distance)},
       {"first_verb", verb_of(access.access_class)},
       {"element", array.element_at(place.region.address + place.offset / unit * unit, unit)}});
  if (array.is_scalar) finding.facts["scalar"];
  if (const std::optional<std::string> declaration = array.declaration())
    finding.facts["declaration"] = *declaration;
  findings.cite(finding, access.record.site);
}

bool is_one_store(const ThreadAccess& a, const ThreadAccess& b) {
  return a.record.site == b.record.site && is_plain_write(a.access_class);
}

Cause cause_at(Distance distance, const ThreadAccess& earlier, const ThreadAccess& later) {
  if (distance == Distance::kOtherLaunch) return Cause::kRaceBetweenKernels;
  if (is_atomic(earlier.access_class) && is_atomic(later.access_class))
    return Cause::kAtomicScopeTooNarrow;
  const Kernel& kernel = *later.launch.kernel;
  // Only a lock could let two blocks make the same store. A ticket should have kept them apart.
  if (distance == Distance::kLaunch &&
      (kernel.waits_on_memory || (kernel.depends_on_order && !is_one_store(earlier, later))))
    return Cause::kRaceDespiteAtomics;
  if (is_one_store(earlier, later)) return Cause::kRaceOnOneElement;
  if (distance == Distance::kLaunch) return Cause::kRaceAcrossBlocks;
  return distance == Distance::kWarp ? Cause::kRaceInWarp : Cause::kRaceInBlock;
}

// Of several races between the same two sites, the one of the highest rank is shown. Fixing the
// race between the furthest threads fixes it for the nearer ones too. A race that no barrier can
// fix ranks higher: one within a single store, and above all a missing wait or fence.
uint8_t rank_of(Cause cause, Distance distance, const ThreadAccess& earlier,
                const ThreadAccess& later) {
  if (cause == Cause::kCopyNotAwaited || cause == Cause::kLockWithoutFence) return UINT8_MAX;
  return 2 * static_cast<uint8_t>(distance) + (is_one_store(earlier, later) ? 1 : 0);
}

// Whether the site can run more than once in a thread.
bool is_in_loop(const CallTree& calls, Site site) {
  const CallFrame& frame = calls.frame_of_site(site);
  return calls.instruction_at(site).in_loop ||
         (frame.caller != nullptr && is_in_loop(calls, frame.caller->first_site + frame.call_pc));
}

// "`in` and `out`", if the launch was given the same address in this region for both.
std::optional<std::string> aliases_of(const Launch& launch, const Region& region) {
  for (size_t second = 0; second < launch.pointers.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (launch.pointers[first] != launch.pointers[second] ||
          !region.holds(launch.pointers[first], 1))
        continue;
      return fmt::format("`{}` and `{}`", launch.kernel->pointers[first].name,
                         launch.kernel->pointers[second].name);
    }
  }
  return std::nullopt;
}

// A wait for an event that was not yet recorded is the likeliest cause of a race between streams.
void add_early_wait(Finding& finding, const Findings& findings) {
  if (!findings.early_wait()) return;
  for (const SourceLine& line : findings.lines_of(*findings.early_wait())) {
    finding.facts["early_wait"] = std::to_string(line.line);
    finding.add_site(line);
  }
}

void add_block_fence(Finding& finding, const Findings& findings, const Launch& launch) {
  const std::optional<Site> fence = findings.block_fence_in(*launch.kernel);
  if (fence) finding.facts["block_fence"] = std::to_string(findings.calls().line_of(*fence).line);
}

// Adds the facts that choose among the sentences of the advice.
void add_advice_facts(Facts& facts, const Findings& findings, const ThreadAccess& a,
                      const ThreadAccess& b) {
  const auto note = [&](Fact fact, bool holds) {
    if (holds) facts[fact];
  };
  const auto [low, high] =
      std::minmax({thread_of(a) / findings.warp_size(), thread_of(b) / findings.warp_size()});
  facts["warp"] = std::to_string(low);
  facts["warps"] = fmt::format("{} and {}", low, high);
  note("one_line", findings.lines_of(a.record.site) == findings.lines_of(b.record.site));
  note("in_loop", is_in_loop(findings.calls(), a.record.site));
  note("both_write", writes(a.access_class) && writes(b.access_class));
  note("polls", a.launch.kernel->waits_on_memory);
  note("one_atomic", is_atomic(a.access_class) != is_atomic(b.access_class));
  note("fences", a.launch.kernel->features.orders_by_atomics);
  note("numbered_barriers", a.launch.kernel->features.syncs_parts_of_blocks());
  for (const ThreadAccess* access : {&a, &b}) {
    const Instruction& instruction = instruction_of(findings, *access);
    note("volatile", instruction.ordering.is_volatile);
    note("async_copy", instruction.is_async_copy);
    note("decides_barrier", instruction.op == Op::kLoad && findings.calls()
                                                               .frame_of_site(access->record.site)
                                                               .uses_of(instruction)
                                                               .decides_barrier);
  }
}

// Adds the facts about a side that is a copy or a fill.
void add_transfer_side(Facts& facts, const RangeAccess& range) {
  if (range.agent == Transfer::kHost) return;
  facts["transfer"] = range.name;
  if (range.agent == Transfer::kDefaultStream) facts["no_stream"];
}

}  // namespace

void report_race(Findings& findings, const RacePlace& place, const ThreadAccess& earlier,
                 const ThreadAccess& later, Cause cause, Site last_read) {
  const Kind kind = place.region.space == Space::kShared ? Kind::kSharedRace : Kind::kGlobalRace;
  const Distance distance = distance_between(earlier, later, findings.warp_size());
  const auto describe = [&](Finding& finding) {
    const bool reader_first = !writes(earlier.access_class);
    const ThreadAccess& first = reader_first ? earlier : later;
    const ThreadAccess& second = reader_first ? later : earlier;
    finding.cause = cause != Cause::kNone ? cause : cause_at(distance, earlier, later);
    if (distance <= Distance::kBlock && cause == Cause::kNone &&
        instruction_of(findings, earlier).is_async_copy && !writes(later.access_class))
      finding.cause = Cause::kCopyAwaitedByAnother;
    constexpr std::array kScopes = {"warp", "block", "grid", "device"};
    finding.facts["scope"] = kScopes.at(static_cast<size_t>(distance));
    if (last_read != kNowhere &&
        (distance == Distance::kLaunch ||
         findings.lines_of(last_read) == findings.lines_of(later.record.site)))
      finding.facts["updates"];
    if (reader_first) finding.facts["read_came_first"];
    if (const auto aliases = aliases_of(later.launch, place.region))
      finding.facts["aliases"] = *aliases;
    if (distance == Distance::kLaunch) add_block_fence(finding, findings, later.launch);
    add_first_side(finding, findings, place, first, distance);
    finding.facts.insert({{"second", actor_name(findings, second, distance, first.launch.kernel)},
                          {"second_verb", verb_of(second.access_class)}});
    add_advice_facts(finding.facts, findings, first, second);
    finding.where = distance <= Distance::kBlock
                        ? findings.in_block(later.launch, block_of(later))
                        : fmt::format("warp width {}", findings.warp_size());
    findings.cite(finding, second.record.site);
    if (distance == Distance::kOtherLaunch) {
      findings.cite(finding, first.launch.call);
      findings.cite(finding, second.launch.call);
      add_early_wait(finding, findings);
    }
    findings.cite_step(finding, step_of(earlier, place));
    findings.cite_step(finding, step_of(later, place));
    if (findings.severities().is_fault(kind, finding.cause)) findings.note_race(place.region);
  };
  findings.report(kind, {earlier.record.site, later.record.site, is_benign(cause)}, describe,
                  rank_of(cause, distance, earlier, later));
}

void report_race(Findings& findings, const RacePlace& place, const ThreadAccess& thread,
                 const RangeAccess& range) {
  const bool with_host = range.agent == Transfer::kHost;
  const bool may_be_atomic = with_host && instruction_of(findings, thread).ordering.includes_host;
  findings.report(Kind::kGlobalRace, {thread.record.site, key_of(range.call), may_be_atomic},
                  [&](Finding& finding) {
                    finding.cause = may_be_atomic ? Cause::kSystemAtomicBesideHost
                                    : with_host   ? Cause::kRaceWithHost
                                                  : Cause::kRaceWithTransfer;
                    finding.facts = {{"second", std::string(range.name)},
                                     {"second_verb", verb_of(range)},
                                     {"with_kernel", ""}};
                    add_first_side(finding, findings, place, thread, Distance::kOtherLaunch);
                    add_transfer_side(finding.facts, range);
                    findings.cite(finding, range.call);
                    findings.cite(finding, thread.launch.call);
                    if (!with_host) add_early_wait(finding, findings);
                    findings.cite_step(finding, step_of(thread, place));
                    if (!may_be_atomic) findings.note_race(place.region);
                  });
}

void report_race(Findings& findings, const RacePlace& place, const RangeAccess& earlier,
                 const RangeAccess& later) {
  findings.report(
      Kind::kGlobalRace, {key_of(earlier.call), key_of(later.call)}, [&](Finding& finding) {
        const bool with_host = earlier.agent == Transfer::kHost || later.agent == Transfer::kHost;
        finding.cause = with_host ? Cause::kRaceWithHost : Cause::kRaceWithTransfer;
        finding.facts = {
            {"first", std::string(later.name)},
            {"first_verb", verb_of(later)},
            {"element", fmt::format("byte {} of {}", place.offset, findings.name_of(place.region))},
            {"second", std::string(earlier.name)},
            {"second_verb", verb_of(earlier)}};
        add_transfer_side(finding.facts, later);
        add_transfer_side(finding.facts, earlier);
        findings.cite(finding, later.call);
        findings.cite(finding, earlier.call);
        if (!with_host) add_early_wait(finding, findings);
        findings.note_race(place.region);
      });
}

}  // namespace warplab::sim
