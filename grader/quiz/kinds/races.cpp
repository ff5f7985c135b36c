// Questions about races: those that a barrier or a fence prevents, and those that the code has.
#include <fmt/core.h>

#include "quiz/call_words.hpp"
#include "quiz/conflicts.hpp"
#include "quiz/kinds/kinds.hpp"

namespace warplab::quiz {
namespace {

constexpr int kNoLine = 0;

std::set<SourceLine> racing_lines(const RunResult& result) {
  std::set<SourceLine> lines;
  for (const Finding& finding : result.findings) {
    if (finding.is_race()) lines.insert(finding.sites.begin(), finding.sites.end());
  }
  return lines;
}

const Finding* first_race(const RunResult& result) {
  const auto race = std::ranges::find_if(result.findings, [](const Finding& any) {
    return any.is_race() && any.severity != Severity::kWarning;
  });
  return race == result.findings.end() ? nullptr : &*race;
}

std::string lines_name(const std::set<int>& lines) {
  std::vector<std::string> numbers;
  numbers.reserve(lines.size());
  for (const int line : lines) numbers.push_back(std::to_string(line));
  return lines.empty() ? "none" : (lines.size() == 1 ? "line " : "lines ") + listed(numbers);
}

std::string conflict_in_words(const BlockRun& block, const Conflict& conflict) {
  const auto side = [&](const SharedAccess& access) {
    const bool reads = access.turn.operation->action == sim::TracedOperation::kRead;
    return fmt::format("{}'s {} on line {}{}", block.thread_name(access.thread),
                       reads ? "read" : "write", access.line->line,
                       access.line->file == "kernel.cu" ? "" : " of the lab's code");
  };
  const std::optional<std::string> element = element_of(*block.trace, conflict.write.turn);
  return fmt::format("{} and {}, both of {}", side(conflict.write), side(conflict.other),
                     element ? "`" + *element + "`" : "one element");
}

// If a value that is raced for could steer a later access, which lines race would depend on the
// schedule. Such a block is not known here.
std::vector<BlockRun> racy_blocks(const Draw& draw) {
  return blocks_of(draw.subject.trace_as_if_racy(draw.example));
}

// The example with one barrier taken out, or with none.
struct Variant {
  int removed = kNoLine;
  const RunResult* result = nullptr;

  std::string premise() const {
    return removed == kNoLine
               ? "Your code has a race in this call."
               : fmt::format("Suppose that the barrier on line {} is removed.", removed);
  }
};

std::optional<Variant> without_a_barrier(const Draw& draw) {
  if (!draw.example.is_clean() || !draw.subject.source().can_change_any()) return std::nullopt;
  const std::vector<BlockRun> blocks = racy_blocks(draw);
  if (blocks.empty()) return std::nullopt;
  const BlockRun& block = draw.dice.among(blocks);
  const auto barriers = barrier_counts(block);
  if (barriers.empty() || block.launch->number > kStatedLaunches) return std::nullopt;
  // Something else orders the accesses if some seem to race even now.
  if (const auto now = conflicts_in(block, kNoLine); !now || !now->empty()) return std::nullopt;
  const int line =
      std::next(barriers.begin(), draw.dice.between(0, std::ssize(barriers) - 1))->first;
  const RunResult* result = draw.subject.run_changed(draw.example, line, Change::kRemoved);
  return result != nullptr ? std::optional(Variant{line, result}) : std::nullopt;
}

Drawn lines_question(const Draw& draw, const Variant& variant) {
  constexpr size_t kMostLines = 4;
  std::set<SourceLine> lines;
  std::string reason = "No two threads use one element between the barriers on either side of it.";
  for (const BlockRun& block : racy_blocks(draw)) {
    const auto conflicts = conflicts_in(block, variant.removed);
    if (!conflicts) return std::nullopt;
    if (lines.empty() && !conflicts->empty()) {
      reason = fmt::format("For example, in {} no barrier lies between {}.", block.name(),
                           conflict_in_words(block, conflicts->front()));
    }
    for (const auto& [write, other] : *conflicts) {
      lines.insert(*write.line);
      lines.insert(*other.line);
    }
  }
  const bool is_harmless = !has_errors(variant.result->findings) && variant.result->got_through() &&
                           draw.example.trace.provenance.is_all_known;
  if (lines != racing_lines(*variant.result) || lines.size() > kMostLines ||
      (lines.empty() && !is_harmless))
    return std::nullopt;
  std::set<int> numbers;
  for (const SourceLine& line : lines) {
    const Statement* statement = draw.subject.source().statement_at(line);
    if (statement == nullptr || statement->first != statement->last) return std::nullopt;
    numbers.insert(line.line);
  }
  return Question{
      .text = fmt::format("{} Which lines {}have an access to shared memory that takes part in a "
                          "race? Name each one{}.",
                          variant.premise(), variant.removed == kNoLine ? "" : "then ",
                          variant.removed == kNoLine ? "" : ", or write \"none\""),
      .answer = lines_name(numbers),
      .reason = reason,
      .line = variant.removed,
      .is_list = true,
      .has_no_variants = true};
}

Drawn threads_question(const Draw& draw, const Variant& variant) {
  constexpr size_t kMostRivals = 4;
  const std::vector<BlockRun> blocks = racy_blocks(draw);
  if (blocks.empty()) return std::nullopt;
  const BlockRun& block = draw.dice.among(blocks);
  const auto conflicts = conflicts_in(block, variant.removed);
  if (!conflicts || conflicts->empty() || block.launch->number > kStatedLaunches)
    return std::nullopt;
  const std::set<SourceLine> confirmed = racing_lines(*variant.result);
  const Conflict& chosen = draw.dice.among(*conflicts);
  const SharedAccess& own = chosen.other;
  const Statement* statement = draw.subject.source().statement_at(*own.line);
  if (statement == nullptr || own.turn.operation->action != sim::TracedOperation::kRead ||
      !confirmed.contains(*own.line) || !confirmed.contains(*chosen.write.line))
    return std::nullopt;
  std::set<uint32_t> rivals;
  for (const auto& [write, other] : *conflicts) {
    if (other.thread != own.thread || other.turn.operation->action != sim::TracedOperation::kRead ||
        draw.subject.source().statement_at(*other.line) != statement)
      continue;
    if (std::max(write.turn.effect->address_reads, other.turn.effect->address_reads) > 0)
      return std::nullopt;
    rivals.insert(write.thread);
  }
  if (rivals.size() > kMostRivals) return std::nullopt;
  return Question{
      .text = fmt::format("{} Consider every read of shared memory that {} of {} makes on {}. "
                          "Which other threads have a write that races with one of those reads? "
                          "Name each one.",
                          variant.premise(), block.thread_name(own.thread), block.name(),
                          statement->name()),
      .answer = block.threads_name(rivals),
      .reason = fmt::format("No barrier lies between {}{}.", conflict_in_words(block, chosen),
                            rivals.size() == 1 ? "" : ", and likewise for the others"),
      .line = variant.removed,
      .is_list = true,
      .is_weak = rivals == std::set<uint32_t>{0}};
}

// Whether the statement cannot race with `stem` in any order of the threads: it uses other arrays,
// or only updates other words atomically.
bool is_apart(const Example& example, const Statement* statement, const Statement* stem) {
  std::map<uint32_t, std::set<uint64_t>> used;  // by `stem`: its offsets in each buffer
  const auto for_each_turn = [&](const Statement* wanted, const auto& visit) {
    for (const Action& action : example.actions) {
      if (action.statement != wanted || !action.accesses_memory()) continue;
      for (const auto& [thread, turns] : action.turns) std::ranges::for_each(turns, visit);
    }
  };
  for_each_turn(
      stem, [&](const Turn& turn) { used[turn.operation->buffer].insert(turn.effect->offset); });
  bool is_apart = !used.empty();
  for_each_turn(statement, [&](const Turn& turn) {
    const auto offsets = used.find(turn.operation->buffer);
    is_apart &= offsets == used.end() || (turn.operation->action == sim::TracedOperation::kAtomic &&
                                          !offsets->second.contains(turn.effect->offset));
  });
  return is_apart;
}

// Other orders may show further races, so the wrong choices are lines that can have no part in it.
Drawn partner_question(const Draw& draw, const RunResult& result, const std::string& premise) {
  constexpr size_t kMostChoices = 4;
  const Finding* race = first_race(result);
  if (race == nullptr || !race->facts.contains("scope")) return std::nullopt;
  const bool is_on_one_line = race->facts.contains("one_line");
  if (race->sites.size() < (is_on_one_line ? 1U : 2U)) return std::nullopt;
  const Source& source = draw.subject.source();
  const Statement* stem = source.statement_at(race->sites[0]);
  const Statement* partner = source.statement_at(race->sites[is_on_one_line ? 0 : 1]);
  if (stem == nullptr || partner == nullptr) return std::nullopt;

  std::set<const Statement*> seen = {stem, partner};
  for (const SourceLine& line : racing_lines(result)) seen.insert(source.statement_at(line));
  std::vector<std::string> choices;
  for (const Action& action : draw.example.actions) {
    if (action.accesses_memory() && action.is_visible && seen.insert(action.statement).second &&
        is_apart(draw.example, action.statement, stem))
      choices.push_back(action.statement->name());
  }
  if (choices.size() < 2) return std::nullopt;
  choices = shuffled(choices, draw.dice);
  choices.insert(choices.begin(), partner->name());
  choices.resize(std::min(choices.size(), kMostChoices));
  Question question{
      .text = fmt::format(
          "{} An access on {} can race with an access by another thread. On which "
          "of these is that other access? Give the line that makes it, and not a caller.",
          premise, stem->name()),
      .answer = {},
      .reason = fmt::format("Both lines use `{}`, and nothing orders the two accesses.",
                            race->facts.at("element")),
      .has_no_variants = true};
  offer(question, choices, draw.dice);
  return question;
}

}  // namespace

Drawn ask_racing_lines(const Draw& draw) {
  const std::optional<Variant> variant = without_a_barrier(draw);
  return variant ? lines_question(draw, *variant) : std::nullopt;
}

Drawn ask_racing_threads(const Draw& draw) {
  const std::optional<Variant> variant = without_a_barrier(draw);
  return variant ? threads_question(draw, *variant) : std::nullopt;
}

Drawn ask_about_own_race(const Draw& draw) {
  const Variant as_it_is{kNoLine, &draw.example.result};
  return draw.dice.percent(70) ? threads_question(draw, as_it_is) : lines_question(draw, as_it_is);
}

Drawn ask_race_partner(const Draw& draw) {
  return partner_question(draw, draw.example.result, Variant{}.premise());
}

Drawn ask_warp_barrier(const Draw& draw) {
  constexpr size_t kMostBarriers = 4;
  const sim::Trace& trace = draw.example.trace;
  if (!draw.example.is_clean() || !trace.provenance.is_all_known) return std::nullopt;
  std::set<int> barriers;
  for (const BlockRun& block : blocks_of(trace)) {
    for (const sim::TracedStep& step : block.traced->warps.front().steps) {
      const SourceLine& line = trace.places[step.place];
      if (step.kind == sim::TracedStep::kBlockBarrier && line.file == "kernel.cu" &&
          draw.subject.source().can_change(line.line))
        barriers.insert(line.line);
    }
  }
  if (barriers.size() < 2 || barriers.size() > kMostBarriers) return std::nullopt;
  std::set<int> could;
  std::vector<std::string> reasons;
  for (const int line : barriers) {
    const RunResult* result = draw.subject.run_changed(draw.example, line, Change::kToWarpBarrier);
    if (result == nullptr) return std::nullopt;
    if (const Finding* race = first_race(*result)) {
      reasons.push_back(
          fmt::format("line {} keeps two warps apart at `{}`", line, race->facts.at("element")));
      continue;
    }
    if (!result->got_through() || !racing_lines(*result).empty() || has_errors(result->findings))
      return std::nullopt;
    could.insert(line);
    reasons.push_back(fmt::format("no warp depends on another across line {} alone", line));
  }
  return Question{
      .text = fmt::format("Take the barriers on {} one at a time, and leave the others as they "
                          "are. Which of them could be a `__syncwarp()`, without a race in this "
                          "call? Name each one, or write \"none\".",
                          lines_name(barriers)),
      .answer = lines_name(could),
      .reason = "In this call, " + listed(reasons) + ".",
      .is_list = true,
      .is_weak = could.empty(),
      .has_no_variants = true};
}

Drawn ask_fence(const Draw& draw) {
  const std::vector<int> fences = draw.subject.source().fences();
  if (fences.empty() || !draw.example.is_clean()) return std::nullopt;
  const int line = draw.dice.among(fences);
  const RunResult* result = draw.subject.run_changed(draw.example, line, Change::kRemoved);
  if (result == nullptr) return std::nullopt;
  Drawn question = partner_question(
      draw, *result, fmt::format("Suppose that the fence on line {} is removed.", line));
  if (question) question->line = line;
  return question;
}

}  // namespace warplab::quiz
