#include "explain/fault_steps.hpp"

#include <fmt/core.h>

#include "explain/labels.hpp"

namespace warplab::explain {
namespace {

using sim::FaultStep;

// What a blamed read gets is left out, since it is garbage or depends on the order.
std::string access_in_words(const sim::Trace& trace, const FaultStep& step) {
  const sim::TracedOperation& operation = step.operation;
  const sim::ThreadEffect& effect = operation.effects.front();
  const std::string element = element_of(trace, operation, effect);
  const std::string value = number_of(trace, operation, effect);
  if (operation.action == sim::TracedOperation::kAtomic)
    return fmt::format("atomic on {} with {}", element, value);
  if (operation.action == sim::TracedOperation::kWrite)
    return fmt::format("writes {} ← {}", element, value);
  return step.is_blamed ? "reads " + element : fmt::format("reads {} = {}", element, value);
}

// For a step that is not an access which took place.
std::string blame_in_words(const Finding& finding, const sim::CitedStep& step, bool is_first) {
  const auto fact = [&](Fact name) {
    return finding.facts.contains(name) ? finding.facts.at(name) : "";
  };
  if (step.is_source) return "the value comes from here";
  if (!fact("use").empty()) return "uses the value " + fact("use");
  if (!is_first) return "is here meanwhile";
  const std::string thread = fact("thread") + " ";
  return finding.message.starts_with(thread) ? finding.message.substr(thread.size())
                                             : finding.message;
}

std::string step_in_words(const sim::Trace& trace, const Finding& finding,
                          const sim::TracedFault& fault, const FaultStep& step) {
  switch (step.kind) {
    case FaultStep::kAccess:
    case FaultStep::kFlag:
      return access_in_words(trace, step) +
             (fault.cited_steps[step.side].is_source ? ", which was never set" : "");
    case FaultStep::kBlockBarrier:
      return "block barrier";
    case FaultStep::kWarpBarrier:
      return "warp barrier";
    case FaultStep::kFence:
      return "fence";
    case FaultStep::kBlockFence:
      return "fence, for its own block only";
    case FaultStep::kGap:
      return "⋮ other barriers, fences or flags";
    default:
      return blame_in_words(finding, fault.cited_steps[step.side], step.side == 0);
  }
}

// Adds a row for what the race lacks. A fence goes beside the access of the thread that needs it.
void add_missing_row(FaultPicture& picture, const Finding& finding) {
  const auto is_blamed = [](const FaultRow& row) { return row.look == "blamed"; };
  const auto first = std::ranges::find_if(picture.rows, is_blamed);
  const auto second = std::find_if(first + 1, picture.rows.end(), is_blamed);
  if (second == picture.rows.end()) return;
  FaultRow row{"missing", std::nullopt, {}, "nothing orders these two accesses"};
  if (!finding.fix.empty())
    row.words = fmt::format("missing: {} after {}", finding.facts.at("fix_call"),
                            finding.facts.at("fix_lines"));
  // A barrier may have to hold back the very access that happened to come first in this run.
  if (finding.facts.contains("fix_waiters")) {
    const auto fits = [&](const FaultRow& from, const FaultRow& to) {
      return std::to_string(from.site.line) == finding.facts.at("fix_from") ||
             std::to_string(to.site.line) == finding.facts.at("fix_to");
    };
    if (second == first + 1 && fits(*second, *first) && !fits(*first, *second))
      std::iter_swap(first, second);
  }
  const bool releases = finding.facts.contains("fix_releases");
  if (releases || finding.facts.contains("fix_acquires"))
    row.column = (releases ? first : second)->column;
  picture.rows.insert(releases ? first + 1 : second, row);
}

}  // namespace

FaultPicture picture_of(const sim::Trace& trace, const Finding& finding) {
  if (!finding.cited_steps || *finding.cited_steps >= trace.faults.size()) return {};
  const sim::TracedFault& fault = trace.faults[*finding.cited_steps];
  if (fault.steps.empty()) return {};
  const sim::CitedStep& first = fault.cited_steps.front();
  const sim::CitedStep& last = fault.cited_steps.back();
  const bool is_one_block = first.block_serial == last.block_serial;
  FaultPicture picture{fault.threads};
  if (is_one_block && first.thread == last.thread) picture.threads.resize(1);

  for (const FaultStep& step : fault.steps) {
    if (!step.is_blamed && !finding.is_race()) continue;
    FaultRow row{step.is_blamed                  ? "blamed"
                 : step.kind == FaultStep::kFlag ? "flag"
                 : step.kind == FaultStep::kGap  ? "gap"
                                                 : "sync",
                 std::min<uint32_t>(step.side, picture.threads.size() - 1),
                 step.kind == FaultStep::kGap ? SourceLine{} : trace.places[step.place],
                 step_in_words(trace, finding, fault, step)};
    if (step.times > 1) row.words += fmt::format(", {} times", step.times);
    if (step.kind == FaultStep::kBlockBarrier && is_one_block) row.column.reset();
    picture.rows.push_back(std::move(row));
  }
  if (finding.is_race()) add_missing_row(picture, finding);
  return picture;
}

}  // namespace warplab::explain
