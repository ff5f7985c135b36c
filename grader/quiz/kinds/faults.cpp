// Questions about a fault that the answer has.
#include <fmt/core.h>

#include "base/regex.hpp"
#include "quiz/call_words.hpp"
#include "quiz/kinds/kinds.hpp"

namespace warplab::quiz {
namespace {

// Asks which threads make a bad access on some statement.
Drawn ask_offenders(const Draw& draw, const std::function<bool(const Action&)>& fits,
                    const std::function<bool(const Turn&)>& is_bad, std::string_view deed) {
  const Action* chosen = draw_action(draw, fits);
  if (chosen == nullptr) return std::nullopt;
  const BlockRun& block = chosen->block;
  std::set<uint64_t> threads;
  for (const Action& action : draw.example.actions) {
    if (!fits(action) || action.statement != chosen->statement ||
        action.block.traced != block.traced)
      continue;
    for (const auto& [thread, turns] : action.turns) {
      for (const Turn& turn : turns) {
        if (turn.effect->address_reads > kMostReads) return std::nullopt;
        if (is_bad(turn)) threads.insert(thread);
      }
    }
  }
  if (threads.empty()) return std::nullopt;
  const bool asks_count = block.is_known() && threads.size() > 1 && draw.dice.percent(50);
  const auto first = static_cast<uint32_t>(*threads.begin());
  for (uint32_t thread = 0; thread < first; ++thread) {
    if (block.path_reads(thread) == sim::kUnknown) return std::nullopt;
  }
  const std::string premise = fmt::format("In {}, at least one thread {} on {}.", block.name(),
                                          deed, chosen->statement->name());
  return Question{
      .text = premise + (asks_count ? " How many threads of that block do?"
                                    : " Which is the lowest-numbered thread that does?"),
      .answer = asks_count ? std::to_string(threads.size()) : block.thread_name(first),
      .reason =
          fmt::format("Nothing keeps {} {} from it{}.", threads.size() == 1 ? "thread" : "threads",
                      ranges_of(threads),
                      block.threads() == block.launch->block.x ? "" : ", counting along x first"),
      .line = chosen->statement->first,
      .has_no_variants = true};
}

Drawn ask_about_bounds(const Draw& draw) {
  return ask_offenders(
      draw, [](const Action& any) { return any.kind == sim::TracedOperation::kRefused; },
      [](const Turn&) { return true; }, "makes an access outside its array");
}

Drawn ask_about_unset(const Draw& draw) {
  if (draw.example.trace.provenance.is_racy) return std::nullopt;
  return ask_offenders(
      draw,
      [](const Action& any) {
        return any.is_shared && any.kind == sim::TracedOperation::kRead && any.block.is_known();
      },
      [](const Turn& turn) { return turn.effect->from_step == sim::kNoStep; },
      "reads shared memory that no thread has written");
}

Drawn ask_about_divergence(const Draw& draw) {
  const std::vector<BlockRun> blocks = blocks_of(draw.example.trace);
  if (blocks.empty()) return std::nullopt;
  const BlockRun& block = draw.dice.among(blocks);
  if (!block.is_known() || block.launch->number > kStatedLaunches) return std::nullopt;
  for (const auto& [line, counts] : barrier_counts(block)) {
    const uint32_t most = std::ranges::max(counts);
    std::set<uint64_t> fewer;
    for (uint32_t thread = 0; thread < counts.size(); ++thread) {
      if (counts[thread] < most) fewer.insert(thread);
    }
    const auto cites = [&, at = line](const Finding& any) {
      return any.kind == Kind::kBarrierDivergence &&
             std::ranges::count(any.sites, SourceLine{"kernel.cu", at}) != 0;
    };
    if (fewer.empty() || std::ranges::none_of(draw.example.result.findings, cites)) continue;
    const auto thread =
        static_cast<uint32_t>(draw.dice.among(std::vector(fewer.begin(), fewer.end())));
    const bool asks_count = counts[thread] == 0;
    return Question{
        .text = fmt::format("The threads of {} do not all come to the barrier on line {} equally "
                            "often. Suppose that none gets stuck. {}",
                            block.name(), line,
                            asks_count ? "How many never come to it?"
                                       : fmt::format("How many times does {} come to it?",
                                                     block.thread_name(thread))),
        .answer = std::to_string(asks_count ? std::ranges::count(counts, 0U) : counts[thread]),
        .reason =
            fmt::format("Some threads come there {}, but a branch takes {} {} past it at "
                        "least once.",
                        times(most), fewer.size() == 1 ? "thread" : "threads", ranges_of(fewer)),
        .line = line,
        .has_no_variants = true};
  }
  return std::nullopt;
}

// A lab's verdict is text. Only that of the kit's own Comparison can be relied on.
Drawn ask_about_result(const Draw& draw) {
  const Example& example = draw.example;
  if (!example.result.wrong || has_errors(example.result.findings) || example.has_race() ||
      !example.trace.provenance.is_all_known)
    return std::nullopt;
  static const Regex verdict(
      R"(^(\w+\[[0-9]+]) (is (-?[0-9]{1,5}|0x000[0-9a-f]{5})|was never written), )"
      "expected (-?[0-9]{1,9}|0x000[0-9a-f]{5})(;.*)?$");
  const std::string& message = example.result.wrong->finding.message;
  const auto parts = verdict.find(message);
  if (!parts) return std::nullopt;
  const std::string value((*parts)[3]);
  return Question{
      .text = fmt::format("After this call, `{}` is wrong. What does your code "
                          "leave there? If it never writes there, answer \"nothing\".",
                          (*parts)[1]),
      .answer = value.empty() ? "nothing" : std::to_string(std::stol(value, nullptr, 0)),
      .reason = "The lab's check of this call says: " + message + ".",
      .has_no_variants = true};
}

struct FaultName {
  Kind kind;
  const char* words;
  bool is_of_an_address;
};

// A fault of one group can lead to others of that group, so the wrong choices are of the other.
constexpr auto kFaultNames = std::to_array<FaultName>({
    {Kind::kOutOfBounds, "an access outside an array", true},
    {Kind::kMisaligned, "a misaligned access", true},
    {Kind::kHostPointer, "a mix-up of host and device pointers", true},
    {Kind::kInvalidLaunch, "a launch that a card would refuse", true},
    {Kind::kBarrierDivergence, "a barrier that not all threads of a block reach alike", false},
    {Kind::kWarpMask, "a warp operation whose mask does not fit its lanes", false},
    {Kind::kDeadlock, "a wait that never ends", false},
    {Kind::kSharedRace, "a race on shared memory", false},
    {Kind::kGlobalRace, "a race on global memory", false},
    {Kind::kUninitialized, "a use of a value that was never set", false},
    {Kind::kLeak, "memory that is never freed", false},
});

}  // namespace

Drawn ask_about_fault(const Draw& draw, Kind fault) {
  switch (fault) {
    case Kind::kSharedRace:
      return ask_about_own_race(draw);
    case Kind::kOutOfBounds:
      return ask_about_bounds(draw);
    case Kind::kUninitialized:
      return ask_about_unset(draw);
    case Kind::kBarrierDivergence:
      return ask_about_divergence(draw);
    case Kind::kWrongResult:
      return ask_about_result(draw);
    default:
      return std::nullopt;
  }
}

Drawn ask_kind_of_fault(const Draw& draw, Kind fault, Audience audience) {
  constexpr size_t kChoices = 4;
  const std::vector<Finding>& findings = draw.example.result.findings;
  const auto* name = std::ranges::find(kFaultNames, fault, &FaultName::kind);
  const auto finding = std::ranges::find(findings, fault, &Finding::kind);
  if (name == kFaultNames.end() || finding == findings.end()) return std::nullopt;
  std::vector<std::string> choices = {name->words};
  for (const FaultName& other : kFaultNames) {
    if (other.is_of_an_address != name->is_of_an_address && !has_kind(findings, other.kind) &&
        choices.size() < kChoices)
      choices.emplace_back(other.words);
  }
  const Statement* statement =
      finding->sites.empty() ? nullptr : draw.subject.source().statement_at(finding->sites[0]);
  Question question{.text = audience == Audience::kPractice
                                ? "Which of these goes wrong in this call?"
                            : statement == nullptr
                                ? "Your code has a fault in this call. What is it?"
                                : fmt::format("Your code has a fault in this call, which shows "
                                              "on {}. What is it?",
                                              statement->name()),
                    .answer = {},
                    .reason = "The checker reports: " + finding->message + "."};
  offer(question, choices, draw.dice);
  return question;
}

}  // namespace warplab::quiz
