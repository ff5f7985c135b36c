#include "grade/fix/fix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <future>
#include <span>

#include "base/text.hpp"
#include "grade/fix/slots.hpp"
#include "simulator/trace/passages.hpp"

namespace warplab::fix {
namespace {

constexpr size_t kMostLines = 4;

double seconds_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

struct Primitive {
  std::string_view call;
  std::string_view ptx;
  bool is_fence = false;
};

constexpr Primitive kWarpBarrier{"__syncwarp()",
                                 "{ .reg .b64 all; mov.b64 all, -1; bar.warp.sync all; }"};
constexpr Primitive kBlockBarrier{"__syncthreads()", "bar.sync 0;"};
constexpr Primitive kBlockFence{"__threadfence_block()", "membar.cta;", true};
constexpr Primitive kDeviceFence{"__threadfence()", "membar.gl;", true};

// What could order the two accesses, from the narrowest up.
std::vector<const Primitive*> primitives_for(const Finding& race) {
  const auto scope = race.facts.find("scope");
  if (scope == race.facts.end()) return {};
  const Primitive* fence = scope->second == "grid" ? &kDeviceFence : &kBlockFence;
  switch (race.cause) {
    case Cause::kLockWithoutFence:
    case Cause::kFlagWithoutFence:
      return {fence};
    case Cause::kRaceDespiteAtomics:
      return {fence, &kWarpBarrier, &kBlockBarrier};
    case Cause::kRaceOnOneElement:
      if (scope->second == "grid" || !race.facts.contains("in_loop")) return {};
      [[fallthrough]];
    case Cause::kRaceInWarp:
    case Cause::kRaceInBlock:
    case Cause::kCopyAwaitedByAnother: {
      std::vector<const Primitive*> primitives = {&kBlockBarrier};
      if (scope->second == "warp") primitives.insert(primitives.begin(), &kWarpBarrier);
      if (race.facts.contains("polls")) primitives.push_back(fence);
      return primitives;
    }
    default:
      return {};
  }
}

bool is_like(const Finding& a, const Finding& b) {
  if (a.kind != b.kind) return false;
  if (a.kind == Kind::kRule) return a.facts == b.facts;
  return a.kind == Kind::kWrongResult || same_fault(a, b) ||
         (a.cause == b.cause && a.severity == Severity::kWarning && !a.is_race());
}

bool has_like(const std::vector<Finding>& findings, const Finding& finding) {
  return std::ranges::any_of(findings, [&](const Finding& any) { return is_like(any, finding); });
}

// From the best to the worst.
enum class Verdict : uint8_t {
  kClean,
  kOtherErrorsRemain,
  kBreaksRule,
  kNewFinding,
  kDiverges,
  kRaceRemains
};

struct Candidate {
  const Primitive* primitive;
  std::vector<const Slot*> slots;
};

std::string marker_of(const Slot& slot) {
  return fmt::format("/* warplab slot {} */", slot.after_line);
}

// Adds each statement to the end of its line, so that findings keep their numbers.
template <class StatementFor>
std::string with_statements(std::string source, std::vector<const Slot*> slots,
                            StatementFor statement_for) {
  std::ranges::sort(slots, std::greater{}, &Slot::offset);
  for (const Slot* slot : slots)
    source.insert(slot->offset, fmt::format(" {};", statement_for(*slot)));
  return source;
}

class Search {
 public:
  Search(const Subject& subject, Finding race)
      : subject_(subject), race_(std::move(race)), slots_(slots_in(subject.source)) {
    for (const Slot& slot : slots_) all_slots_.push_back(&slot);
    std::erase_if(primitives_, [&](const Primitive* any) {
      return any == &kBlockBarrier &&
             subject.reader.forbidden.contains(advice::Technique::kBlockBarriers);
    });
  }

  // Prefers one line that leaves no error, then a few that do, and then one that only ends the
  // race.
  std::optional<std::pair<Candidate, Verdict>> run() {
    if (primitives_.empty() || !survey()) return std::nullopt;
    std::vector<Candidate> partial;
    for (const Primitive* primitive : primitives_) {
      for (const Slot* slot : slots_for(*primitive)) {
        const Candidate one{primitive, {slot}};
        const Verdict verdict = screen(one, Verdict::kClean);
        if (verdict == Verdict::kClean && confirm(one) == verdict) return {{one, verdict}};
        // Putting two writes in order would only hide that both threads got the same element.
        if (verdict == Verdict::kOtherErrorsRemain && !race_.facts.contains("both_write"))
          partial.push_back(one);
        verdicts_.insert(verdict);
      }
    }
    // The smallest case need not show every hazard, as when a loop makes only one round.
    for (const Trial& trial : std::span(subject_.trials).subspan(1)) {
      if (trial.warp_size == width() && has_time()) count_passages(trial);
    }
    for (const Primitive* primitive : primitives_) {
      const std::optional<Candidate> few = fewest_lines(*primitive);
      if (few && screen(*few, Verdict::kClean) == Verdict::kClean &&
          confirm(*few) == Verdict::kClean)
        return {{*few, Verdict::kClean}};
    }
    constexpr Verdict kPartial = Verdict::kOtherErrorsRemain;
    for (const Candidate& one : partial) {
      if (screen(one, kPartial) == kPartial && confirm(one) <= kPartial) return {{one, kPartial}};
    }
    is_exhausted_ = has_time();
    return std::nullopt;
  }

  // What a search that found no fix has learnt, as a fact for the advice.
  std::optional<Fact> lesson() const {
    if (!is_exhausted_) return std::nullopt;
    const Verdict best = verdicts_.empty() ? Verdict::kRaceRemains : *verdicts_.begin();
    if (best == Verdict::kRaceRemains) return Fact("no_place");
    if (best == Verdict::kDiverges) return Fact("in_branch");
    return std::nullopt;
  }

  const sim::Passage& passage_of(const Slot& slot) const {
    return passages_.places.at({subject_.file, slot.after_line});
  }

 private:
  bool has_time() const {
    return seconds_of_this_thread() - start_ + seconds_elsewhere_ < kBudgetSeconds;
  }
  int width() const { return subject_.trials.front().warp_size; }

  // Returns false unless the marked code builds, and still shows the race.
  bool survey() {
    const Built<SimulatorBuild> built = subject_.build(
        with_statements(
            subject_.source, all_slots_,
            [](const Slot& slot) { return fmt::format("asm volatile(\"{}\")", marker_of(slot)); }),
        width());
    if (!std::holds_alternative<SimulatorBuild>(built)) return false;
    marked_ = std::get<SimulatorBuild>(built);
    if (judge(subject_.trials.front(), marked_) != Verdict::kRaceRemains) return false;

    for (const Finding& finding : subject_.shown) {
      if (finding.is_race())
        passages_.racing_lines.insert(finding.sites.begin(), finding.sites.end());
    }
    passages_.follows_flags = std::ranges::any_of(primitives_, &Primitive::is_fence);
    count_passages(subject_.trials.front());
    return true;
  }

  void count_passages(const Trial& trial) {
    seconds_elsewhere_ +=
        trial.run(switched_on({&kBlockFence, all_slots_}), &passages_).host_seconds;
  }

  SimulatorBuild switched_on(const Candidate& candidate) const {
    SimulatorBuild build = marked_;
    for (std::string& ptx : build.ptx) {
      for (const Slot* slot : candidate.slots)
        ptx = replace_all(std::move(ptx), marker_of(*slot), candidate.primitive->ptx);
    }
    return build;
  }

  bool is_reached_by_all(const Primitive& primitive, const Slot& slot) const {
    const sim::Passage& passage = passage_of(slot);
    return primitive.is_fence ||
           (&primitive == &kWarpBarrier ? passage.by_whole_warps : passage.by_whole_blocks);
  }

  // The slots that lie between the accesses, from the best down. Of two that are passed equally
  // often, the better is in fewer loops and branches, and then follows the first access sooner.
  std::vector<const Slot*> slots_for(const Primitive& primitive) const {
    std::vector<const Slot*> slots = all_slots_;
    std::erase_if(slots, [&](const Slot* slot) {
      if (!passages_.places.contains({subject_.file, slot->after_line})) return true;
      const sim::Passage& passage = passage_of(*slot);
      // A fence may speak for other threads, whose accesses lie beyond a barrier.
      return primitive.is_fence ? !passage.follows_access && !passage.precedes_access
                                : !passage.follows_access || !passage.precedes_access;
    });
    std::ranges::stable_sort(slots, {}, [&](const Slot* slot) {
      const sim::Passage& passage = passage_of(*slot);
      return std::tuple(!is_reached_by_all(primitive, *slot), passage.count, slot->depth,
                        passage.distance);
    });
    return slots;
  }

  Verdict verdict_on(const Finding& finding) const {
    if (same_fault(finding, race_)) return Verdict::kRaceRemains;
    if (has_like(subject_.shown, finding) || has_like(subject_.unshown, finding)) {
      const bool matters = finding.severity == Severity::kError && finding.kind != Kind::kRule;
      return matters ? Verdict::kOtherErrorsRemain : Verdict::kClean;
    }
    if (finding.kind == Kind::kRule) return Verdict::kBreaksRule;
    const bool diverges =
        finding.kind == Kind::kBarrierDivergence || finding.kind == Kind::kWarpMask;
    return diverges ? Verdict::kDiverges : Verdict::kNewFinding;
  }

  Verdict judge(const Trial& trial, const SimulatorBuild& build) {
    const TrialResult result = trial.run(build, nullptr);
    seconds_elsewhere_ += result.host_seconds;
    Verdict worst = Verdict::kClean;
    for (const Finding& finding : result.findings) {
      const Verdict own = verdict_on(finding);
      // A barrier that some threads miss leaves their accesses unordered.
      if (own == Verdict::kDiverges) return own;
      worst = std::max(worst, own);
    }
    return worst;
  }

  // Runs the trials of the marked build's width, until one is worse than `wanted`.
  Verdict screen(const Candidate& candidate, Verdict wanted) {
    if (!has_time()) return Verdict::kNewFinding;
    const SimulatorBuild build = switched_on(candidate);
    Verdict worst = Verdict::kClean;
    for (const Trial& trial : subject_.trials) {
      if (trial.warp_size == width() && worst <= wanted)
        worst = std::max(worst, judge(trial, build));
    }
    return worst;
  }

  // Builds the mended source. It gets the first trial again, and those of the other width.
  Verdict confirm(const Candidate& candidate) {
    constexpr double kSecondsToBuild = 0.4;
    const std::string mended = with_statements(
        subject_.source, candidate.slots, [&](const Slot&) { return candidate.primitive->call; });
    std::map<int, std::shared_future<Built<SimulatorBuild>>> builds;
    for (const Trial& trial : subject_.trials) {
      if (builds.contains(trial.warp_size)) continue;
      builds[trial.warp_size] =
          std::async(std::launch::async, subject_.build, mended, trial.warp_size);
      seconds_elsewhere_ += kSecondsToBuild;
    }
    Verdict worst = Verdict::kClean;
    for (const Trial& trial : subject_.trials) {
      if (trial.warp_size == width() && &trial != &subject_.trials.front()) continue;
      const auto* build = std::get_if<SimulatorBuild>(&builds[trial.warp_size].get());
      if (build == nullptr) return Verdict::kNewFinding;
      worst = std::max(worst, judge(trial, *build));
    }
    return worst;
  }

  // Starts with a line in every slot, and takes out those that are not needed, the worst first.
  std::optional<Candidate> fewest_lines(const Primitive& primitive) {
    Candidate kept{&primitive, slots_for(primitive)};
    std::erase_if(kept.slots,
                  [&](const Slot* slot) { return !is_reached_by_all(primitive, *slot); });
    const auto mends = [&](const Candidate& candidate) {
      const Verdict verdict = screen(candidate, Verdict::kClean);
      return verdict == Verdict::kClean || verdict == Verdict::kBreaksRule;
    };
    if (kept.slots.size() < 2 || !mends(kept)) return std::nullopt;
    for (size_t i = kept.slots.size(); i-- > 0;) {
      Candidate fewer = kept;
      fewer.slots.erase(fewer.slots.begin() + static_cast<ptrdiff_t>(i));
      if (mends(fewer)) kept = fewer;
    }
    std::ranges::sort(kept.slots, {}, &Slot::offset);
    return kept.slots.size() <= kMostLines ? std::optional(kept) : std::nullopt;
  }

  const Subject& subject_;
  Finding race_;
  std::vector<const Primitive*> primitives_ = primitives_for(race_);
  std::vector<Slot> slots_;
  std::vector<const Slot*> all_slots_;
  SimulatorBuild marked_;
  sim::Passages passages_;
  std::set<Verdict> verdicts_;  // on single lines
  double start_ = seconds_of_this_thread();
  double seconds_elsewhere_ = 0;
  bool is_exhausted_ = false;
};

// Adds the facts from which the advice says where the fix goes, and why.
void add_fix(Finding& race, const Candidate& fix, const Search& search, const std::string& file) {
  std::string lines;
  for (const Slot* slot : fix.slots) {
    race.fix.push_back(
        {{file, slot->after_line}, fmt::format("{}{};", slot->indent, fix.primitive->call)});
    lines += fmt::format("{}{}",
                         lines.empty()              ? ""
                         : slot == fix.slots.back() ? " and "
                                                    : ", ",
                         slot->after_line);
  }
  race.facts["fix_call"] = fix.primitive->call;
  race.facts["fix_lines"] = (fix.slots.size() == 1 ? "line " : "each of lines ") + lines;
  if (fix.primitive == &kBlockBarrier && race.cause == Cause::kRaceInWarp)
    race.facts["fix_is_wider"];
  const auto& between = search.passage_of(*fix.slots.front()).between;
  if (fix.slots.size() != 1 || !between) return;
  const auto& [from, to] = *between;
  race.facts["fix_from"] = std::to_string(from.line);
  race.facts["fix_to"] = std::to_string(to.line);
  race.facts["fix_again"] = from.line == to.line ? " again" : "";
  if (fix.primitive->is_fence)
    race.facts[to.is_flag ? Fact("fix_releases") : Fact("fix_acquires")];
  else
    race.facts["fix_waiters"] = fix.primitive == &kWarpBarrier ? "lane" : "thread";
}

}  // namespace

bool is_worth_trying(const Finding& finding) { return !primitives_for(finding).empty(); }

void try_fixes(const Subject& subject, std::vector<Finding>& findings, size_t race) {
  Search search(subject, findings[race]);
  const auto found = search.run();
  if (found) add_fix(findings[race], found->first, search, subject.file);
  if (found && found->second != Verdict::kClean) findings[race].facts["fix_is_partial"];
  if (const std::optional<Fact> lesson = search.lesson()) findings[race].facts[*lesson];
  advice::add_advice(findings[race], subject.reader);
  if (!found || found->second != Verdict::kClean || findings[race].severity != Severity::kError)
    return;

  const auto mended = findings.begin() + static_cast<ptrdiff_t>(race);
  std::rotate(findings.begin(), mended, mended + 1);
  for (Finding& other : std::span(findings).subspan(1)) {
    if (other.severity != Severity::kError || other.kind == Kind::kRule ||
        !has_like(subject.shown, other))
      continue;
    other.explanation = "The fix for the first error mends this one too.";
    other.see = {};
  }
}

}  // namespace warplab::fix
