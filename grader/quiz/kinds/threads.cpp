// Questions about what one thread does.
#include <fmt/core.h>

#include "base/cpp_tokens.hpp"
#include "base/text.hpp"
#include "quiz/call_words.hpp"
#include "quiz/kinds/kinds.hpp"

namespace warplab::quiz {
namespace {

using Operation = sim::TracedOperation;

// "read 3 from `in[5]` and got 4 from lane 21". It goes back from `last` until it has accounted for
// a value that takes `reads`.
std::string lead_up(const BlockRun& block, uint32_t thread, const Turn& last, int reads) {
  constexpr size_t kMostTold = 6;
  const sim::Trace& trace = *block.trace;
  std::vector<Turn> gains;
  for (const sim::TracedStep& step : std::span(block.warp_of(thread).steps).first(last.step + 1)) {
    for (const Operation& operation : step.operations) {
      if (&operation == last.operation) break;
      if (operation.action != Operation::kShuffle && operation.action != Operation::kRead) continue;
      for (const sim::ThreadEffect& effect : operation.effects) {
        if (effect.thread == thread && effect.value_reads != sim::kUnknown)
          gains.push_back({&operation, &effect});
      }
    }
  }
  std::vector<std::string> told;
  for (; !gains.empty() && reads > 0 && told.size() < kMostTold; gains.pop_back()) {
    const Turn& gain = gains.back();
    reads -= gain.effect->value_reads;
    const std::optional<int> value = small_value_of(trace, gain);
    const std::string what = value ? std::to_string(*value) : "a value";
    const uint32_t source = gain.effect->from_thread;
    if (gain.operation->action == Operation::kRead) {
      const std::string& array = trace.arrays[gain.operation->array].name;
      told.push_back(
          fmt::format("read {} from `{}`", what, element_of(trace, gain).value_or(array)));
    } else {
      told.push_back(source == thread
                         ? fmt::format("got its own {} back", what)
                         : fmt::format("got {} from lane {}", what, source % block.width()));
    }
  }
  std::ranges::reverse(told);
  return listed(told);
}

// The step in which another thread stored what this turn read, if it was by a plain store.
const sim::TracedStep* store_behind(const BlockRun& block, const Turn& turn) {
  const sim::ThreadEffect& effect = *turn.effect;
  if (effect.value_reads == sim::kUnknown || effect.from_step == sim::kNoStep) return nullptr;
  const sim::TracedStep& step = block.warp_of(effect.from_thread).steps[effect.from_step];
  const auto is_atomic = [](const Operation& any) { return any.action == Operation::kAtomic; };
  return std::ranges::any_of(step.operations, is_atomic) ? nullptr : &step;
}

std::string origin_of(const BlockRun& block, const Turn& turn) {
  const SourceLine& line = block.trace->places[store_behind(block, turn)->place];
  const std::optional<std::string> element = element_of(*block.trace, turn);
  return fmt::format("{}, which {} stored{}",
                     element ? "`" + *element + "`" : fmt::format("byte {}", turn.effect->offset),
                     block.thread_name(turn.effect->from_thread),
                     line.file == "kernel.cu" ? fmt::format(" on line {}", line.line) : "");
}

// Whether the number could just be copied from the code or from the call.
bool is_stated(const Draw& draw, uint32_t number) {
  const std::string digits = std::to_string(number);
  const std::string call = describe(draw.example.call.test);
  return draw.subject.source().has_token(digits) ||
         std::ranges::count(cpp_tokens(call), digits) != 0;
}

bool reads_shared(const Action& action) {
  return action.kind == Operation::kRead && action.is_shared;
}

// For a statement with several reads of one array, whose order C++ leaves open.
Drawn ask_all_writers(const Draw& draw) {
  constexpr size_t kMostTurns = 8;
  constexpr size_t kMostWriters = 4;
  const Action* action =
      draw_action(draw, [](const Action& any) { return reads_shared(any) && !any.is_countable; });
  if (action == nullptr) return std::nullopt;
  const BlockRun& block = action->block;
  const auto& [thread, turns] =
      *std::next(action->turns.begin(), draw.dice.between(0, std::ssize(action->turns) - 1));
  if (turns.size() > kMostTurns || block.path_reads(thread) > kMostReads) return std::nullopt;
  std::set<uint32_t> writers;
  std::vector<std::string> origins;
  for (const Turn& turn : turns) {
    if (store_behind(block, turn) == nullptr || !element_of(*block.trace, turn) ||
        turn.effect->address_reads > kMostReads)
      return std::nullopt;
    if (turn.effect->from_thread != thread && writers.insert(turn.effect->from_thread).second)
      origins.push_back(origin_of(block, turn));
  }
  if (writers.empty() || writers.size() > kMostWriters) return std::nullopt;
  Question question = DrawnTurn{*action, thread, 0, turns[0]}.question(
      fmt::format("Consider every time that {} of {} {}. Which other threads stored the values "
                  "that it gets? Name each one.",
                  block.thread_name(thread), block.name(), action->verb(false)),
      block.threads_name(writers), "It reads " + join_with(origins, "; ") + ".");
  question.is_list = true;
  return question;
}

}  // namespace

Drawn ask_element(const Draw& draw) {
  const sim::Trace& trace = draw.example.trace;
  const auto drawn = draw_turn(
      draw, [](const Action& any) { return any.accesses_memory() && !any.array.empty(); });
  const std::optional<std::string> element = drawn ? element_of(trace, drawn->turn) : std::nullopt;
  if (!element || trace.arrays[drawn->turn.operation->array].is_scalar) return std::nullopt;
  const Action& action = drawn->action;

  std::vector<std::string> others;
  for (const Turn& turn : std::span(action.turns.at(drawn->thread)).first(drawn->number))
    others.push_back("`" + element_of(trace, turn).value_or("?") + "`");
  std::string reason = fmt::format("It comes there after {}.", listed(others));
  if (others.empty()) {
    const uint32_t first = action.turns.begin()->first;
    const Turn* start = action.turn_of(first, 0);
    if (start == nullptr || first == drawn->thread) return std::nullopt;
    reason = fmt::format("That is the index for this thread; {} of the block starts at `{}`.",
                         action.block.thread_name(first), element_of(trace, *start).value_or("?"));
  }
  Question question = drawn->question(
      fmt::format(
          "Which element does {} access in its {}? Write it as the code would, with numbers.",
          drawn->thread_name(), drawn->name()),
      "`" + *element + "`", reason);
  // The thread's own position, its warp's, the block's or the turn's would be anybody's guess.
  const sim::Dim3 at = action.block.launch->block.position_of(drawn->thread);
  for (const std::string& guess :
       {fmt::format("[{}]", at.x), fmt::format("[{}][{}]", at.y, at.x),
        fmt::format("[{}]", drawn->number), std::string("[0]"),
        fmt::format("[{}]", drawn->thread / action.block.width()),
        fmt::format("[{}]", action.block.index),
        fmt::format("[{}]", action.block.index * action.block.threads() + drawn->thread)})
    question.is_weak |= *element == action.array + guess;
  return question;
}

Drawn ask_value(const Draw& draw) {
  const auto drawn = draw_turn(draw, [](const Action& any) {
    return any.kind == Operation::kWrite || reads_shared(any) ||
           (any.kind == Operation::kShuffle && any.statement->has_word_with("shfl"));
  });
  if (!drawn || drawn->turn.effect->value_reads > kMostReads) return std::nullopt;
  const Action& action = drawn->action;
  const sim::ThreadEffect& effect = *drawn->turn.effect;
  const std::optional<int> value = small_value_of(draw.example.trace, drawn->turn);
  if (!value || moves_a_vector(*drawn->turn.operation)) return std::nullopt;

  std::string reason;
  if (action.kind == Operation::kWrite) {
    const std::string before =
        lead_up(action.block, drawn->thread, drawn->turn, effect.value_reads);
    reason = before.empty() ? "That follows from the code alone." : "It has just " + before + ".";
  } else if (action.kind == Operation::kShuffle) {
    const std::string before =
        lead_up(action.block, effect.from_thread, drawn->turn, effect.value_reads - 1);
    reason =
        fmt::format("The value comes from lane {}{}.", effect.from_thread % action.block.width(),
                    before.empty() ? "" : ", which has " + before);
  } else if (store_behind(action.block, drawn->turn) != nullptr) {
    const std::string before = lead_up(action.block, effect.from_thread, {.step = effect.from_step},
                                       effect.value_reads - 1);
    reason = fmt::format("It reads {}{}.", origin_of(action.block, drawn->turn),
                         before.empty() ? "" : ", having " + before);
  } else {
    reason = "That is the sum of the block's atomic updates of that element.";
  }
  Question question = drawn->question(
      fmt::format("What value does {} {} in its {}?", drawn->thread_name(),
                  action.kind == Operation::kWrite ? "write" : "get", drawn->name()),
      std::to_string(*value), reason);
  // One read is just looked up, and many take too long to follow.
  question.is_weak |= effect.value_reads < 2 || effect.value_reads > kMostReads / 2 || *value == 0;
  return question;
}

Drawn ask_writer(const Draw& draw) {
  if (draw.dice.percent(50)) return ask_all_writers(draw);
  const auto drawn = draw_turn(draw, reads_shared);
  if (!drawn || store_behind(drawn->action.block, drawn->turn) == nullptr) return std::nullopt;
  const BlockRun& block = drawn->action.block;
  const uint32_t writer = drawn->turn.effect->from_thread;
  Question question =
      drawn->question(fmt::format("Which thread stored the value that {} gets in its {}?",
                                  drawn->thread_name(), drawn->name()),
                      block.thread_name(writer), "It reads " + origin_of(block, drawn->turn) + ".");
  question.is_weak |= writer == drawn->thread || writer == 0 || writer == drawn->number;
  return question;
}

Drawn ask_shuffle(const Draw& draw) {
  const auto drawn = draw_turn(draw, [](const Action& any) {
    return any.kind == Operation::kShuffle && any.statement->has_word_with("shfl");
  });
  if (!drawn || !draw.example.is_clean()) return std::nullopt;
  const BlockRun& block = drawn->action.block;
  const uint32_t source = drawn->turn.effect->from_thread;
  const uint32_t lane = drawn->thread % block.width();
  Question question = drawn->question(
      fmt::format("Which thread's value does {} get in its {}?", drawn->thread_name(),
                  drawn->name()),
      block.thread_name(source),
      source == drawn->thread
          ? fmt::format("It is lane {}, and that shuffle names no other lane for it, so it keeps "
                        "its own value.",
                        lane)
          : fmt::format("It is lane {} of warp {}, and that shuffle takes from lane {}.", lane,
                        source / block.width(), source % block.width()));
  // What a lane gets at the edge of the warp is worth knowing in any round.
  const Statement& statement = *drawn->action.statement;
  const bool shifts = statement.has_word_with("shfl_up") || statement.has_word_with("shfl_down");
  question.is_weak |= source == drawn->thread ? !shifts : drawn->number == 0;
  return question;
}

Drawn ask_vote(const Draw& draw) {
  constexpr sim::Reads kMostForAWarp = 64;
  const auto drawn = draw_turn(draw, [](const Action& any) {
    return any.kind == Operation::kVote && any.statement->has_word_with("ballot");
  });
  if (!drawn || drawn->turn.effect->value_reads > kMostForAWarp) return std::nullopt;
  const sim::Mask votes = drawn->turn.effect->bits;
  const int count = std::popcount(votes);
  Question question = drawn->question(
      fmt::format("How many bits are set in the mask that {} gets from its {}?",
                  drawn->thread_name(), drawn->name()),
      std::to_string(count),
      count == 0 ? "No lane of its warp votes yes."
                 : fmt::format("In its warp, the yes comes from {}.", lanes_in_words(votes)));
  question.is_weak |= count == 0 || std::cmp_equal(count, drawn->action.block.width());
  return question;
}

Drawn ask_barrier_count(const Draw& draw) {
  constexpr uint32_t kMostCounted = 40;
  const std::vector<BlockRun> blocks = blocks_of(draw.example.trace);
  if (blocks.empty() || !draw.example.is_clean()) return std::nullopt;
  const BlockRun& block = draw.dice.among(blocks);
  const auto thread = static_cast<uint32_t>(draw.dice.between(0, block.threads() - 1));
  if (block.launch->number > kStatedLaunches || block.path_reads(thread) > kMostReads)
    return std::nullopt;
  for (const auto& [line, counts] : barrier_counts(block)) {
    if (counts[thread] == 0 || counts[thread] > kMostCounted || draw.dice.percent(50) ||
        !draw.subject.source().can_change(line))
      continue;
    return Question{
        .text = fmt::format("How many times does {} of {} come to the barrier on line {}?",
                            block.thread_name(thread), block.name(), line),
        .answer = std::to_string(counts[thread]),
        .reason = fmt::format("The loops and calls around that line bring it there {}.",
                              times(counts[thread])),
        .line = line,
        .is_weak = counts[thread] == 1 || is_stated(draw, counts[thread])};
  }
  return std::nullopt;
}

}  // namespace warplab::quiz
