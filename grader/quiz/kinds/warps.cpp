// Questions about what the threads of a warp or a block do together.
#include <fmt/core.h>

#include <utility>

#include "quiz/kinds/kinds.hpp"

namespace warplab::quiz {
namespace {

constexpr uint64_t kBankWordBytes = 4;
constexpr uint64_t kSharedBanks = 32;

struct ThreadRange {
  uint32_t first = 0;
  uint32_t end = 0;
};

ThreadRange warp_around(const BlockRun& block, uint32_t thread) {
  const uint32_t first = thread / block.width() * block.width();
  return {first, std::min(first + block.width(), block.threads())};
}

// Whether a reader can tell which way each of these threads goes.
bool can_follow(const BlockRun& block, ThreadRange threads) {
  constexpr int kMostInAll = 128;
  int reads = 0;
  for (uint32_t thread = threads.first; thread < threads.end; ++thread)
    reads += block.path_reads(thread);
  return reads <= kMostInAll;
}

// The threads that do something at least so often. Returns nothing if that is too hard to tell.
struct Busy {
  const Action& action;
  size_t least;
  ThreadRange among;
  std::set<uint64_t> threads;

  std::string how_often() const { return " at least " + times(least); }
};

std::optional<Busy> draw_busy(const Draw& draw) {
  const Action* action = draw_action(draw, &Action::accesses_memory);
  if (action == nullptr) return std::nullopt;
  const BlockRun& block = action->block;
  const auto [some, turn] = draw_thread_and_turn(*action, draw.dice);
  Busy busy{*action, turn + 1, {0, block.threads()}, {}};
  if (!can_follow(block, busy.among)) busy.among = warp_around(block, some);
  if (!can_follow(block, busy.among)) return std::nullopt;
  for (const auto& [thread, own] : action->turns) {
    if (thread >= busy.among.first && thread < busy.among.end && own.size() >= busy.least)
      busy.threads.insert(thread);
  }
  return busy;
}

std::string busy_reason(const Busy& busy) {
  const sim::Dim3& shape = busy.action.block.launch->block;
  return fmt::format("That is done by {} {}{}", busy.threads.size() == 1 ? "thread" : "threads",
                     ranges_of(busy.threads),
                     shape.count() == shape.x ? "" : ", counting along x first");
}

// A turn of one thread, if its whole warp made that same turn in that one operation.
std::optional<DrawnTurn> draw_whole_warp(const Draw& draw,
                                         const std::function<bool(const Action&)>& fits) {
  std::optional<DrawnTurn> drawn = draw_turn(draw, fits);
  if (!drawn) return std::nullopt;
  const Action& action = drawn->action;
  const ThreadRange warp = warp_around(action.block, drawn->thread);
  std::set<uint32_t> lanes;
  for (const sim::ThreadEffect& effect : drawn->turn.operation->effects)
    lanes.insert(effect.thread);
  for (uint32_t thread = warp.first; thread < warp.end; ++thread) {
    const Turn* turn = action.turn_of(thread, drawn->number);
    const bool makes_none =
        action.block.path_reads(thread) <= kMostReads &&
        (!action.turns.contains(thread) || action.turns.at(thread).size() <= drawn->number);
    if (lanes.contains(thread) ? turn == nullptr || turn->operation != drawn->turn.operation
                               : !makes_none)
      return std::nullopt;
  }
  return drawn;
}

std::string warp_access_name(const DrawnTurn& drawn) {
  const BlockRun& block = drawn.action.block;
  return fmt::format("In {}, take the {} by each lane that makes one.",
                     block.warp_name(drawn.thread / block.width()), drawn.name());
}

}  // namespace

Drawn ask_busy_warps(const Draw& draw) {
  const std::optional<Busy> busy = draw_busy(draw);
  if (!busy || busy->among.end - busy->among.first != busy->action.block.threads())
    return std::nullopt;
  const Action& action = busy->action;
  std::set<uint64_t> warps;
  for (const uint64_t thread : busy->threads) warps.insert(thread / action.block.width());
  if (warps.size() == action.block.traced->warps.size()) return std::nullopt;
  return Question{.text = fmt::format("How many warps of {} have a thread that {}{}?",
                                      action.block.name(), action.verb(false), busy->how_often()),
                  .answer = std::to_string(warps.size()),
                  .reason = fmt::format("{}, in {} {}.", busy_reason(*busy),
                                        warps.size() == 1 ? "warp" : "warps", ranges_of(warps)),
                  .line = action.statement->first,
                  .is_weak = !action.is_visible || warps == std::set<uint64_t>{0}};
}

Drawn ask_busy_threads(const Draw& draw) {
  const std::optional<Busy> busy = draw_busy(draw);
  if (!busy) return std::nullopt;
  const Action& action = busy->action;
  const BlockRun& block = action.block;
  const size_t among = busy->among.end - busy->among.first;
  // Threads that are in ranges of several lengths take too long to count.
  std::set<size_t> lengths;
  size_t length = 0;
  for (const uint64_t thread : busy->threads) {
    ++length;
    if (!busy->threads.contains(thread + 1)) lengths.insert(std::exchange(length, 0));
  }
  if (lengths.size() > 1) return std::nullopt;
  return Question{
      .text =
          fmt::format("How many threads of {} {}{}?",
                      among == block.threads() ? block.name()
                                               : block.warp_name(busy->among.first / block.width()),
                      action.verb(true), busy->how_often()),
      .answer = std::to_string(busy->threads.size()),
      .reason = busy_reason(*busy) + ".",
      .line = action.statement->first,
      .is_weak = !action.is_visible || busy->threads.size() == 1 || busy->threads.size() == among};
}

Drawn ask_sectors(const Draw& draw) {
  const auto drawn = draw_whole_warp(
      draw, [](const Action& any) { return any.accesses_memory() && !any.is_shared; });
  if (!drawn) return std::nullopt;
  const sim::TracedOperation& operation = *drawn->turn.operation;
  const sim::Trace& trace = draw.example.trace;
  // A reader is told where an allocation starts, but not where a variable does.
  if (operation.sectors == 0 || trace.buffers[operation.buffer].is_variable) return std::nullopt;
  std::set<uint64_t> bytes;
  for (const sim::ThreadEffect& effect : operation.effects) {
    for (uint64_t at = 0; at < operation.type.bytes; ++at) bytes.insert(effect.offset + at);
  }
  Question question = drawn->question(
      warp_access_name(*drawn) + " How many 32-byte sectors do those accesses touch in all?",
      std::to_string(operation.sectors),
      fmt::format("They cover bytes {} of the allocation, and a sector starts at each multiple of "
                  "32.",
                  ranges_of(bytes)));
  // Everybody learns by heart that a warp's 128 bytes in a row make four.
  question.is_weak |=
      operation.effects.size() == 1 || (bytes.size() == 128 && operation.sectors == 4);
  return question;
}

Drawn ask_banks(const Draw& draw) {
  const auto drawn = draw_whole_warp(draw, [](const Action& any) {
    return any.is_shared && any.kind != sim::TracedOperation::kAtomic && any.block.width() == 32;
  });
  if (!drawn || drawn->turn.operation->type.bytes != kBankWordBytes) return std::nullopt;
  const sim::TracedOperation& operation = *drawn->turn.operation;
  std::set<uint64_t> words;
  std::set<uint64_t> banks;
  std::set<uint32_t> lanes;
  for (const sim::ThreadEffect& effect : operation.effects) {
    if (!lanes.insert(effect.thread).second) return std::nullopt;
    words.insert(effect.offset / kBankWordBytes);
    banks.insert(effect.offset / kBankWordBytes % kSharedBanks);
  }
  Question question = drawn->question(
      warp_access_name(*drawn) +
          " Shared memory has 32 banks, over which its 4-byte words are dealt in turn. How many "
          "different banks do those accesses use, and how many different words does the busiest "
          "bank serve?",
      fmt::format("{} and {}", banks.size(), operation.passes.needed),
      fmt::format("They access {} {} of the array, and a word's bank goes by its number modulo "
                  "32.",
                  words.size() == 1 ? "word" : "words", ranges_of(words)));
  question.is_weak |= *words.rbegin() - *words.begin() + 1 == lanes.size();
  return question;
}

Drawn ask_collisions(const Draw& draw) {
  const auto drawn = draw_whole_warp(
      draw, [](const Action& any) { return any.kind == sim::TracedOperation::kAtomic; });
  if (!drawn) return std::nullopt;
  const std::vector<sim::ThreadEffect>& effects = drawn->turn.operation->effects;
  const BlockRun& block = drawn->action.block;
  sim::Mask rivals = 0;
  for (const sim::ThreadEffect& effect : effects) {
    if (effect.offset == drawn->turn.effect->offset)
      rivals |= sim::lane_bit(static_cast<int>(effect.thread % block.width()));
  }
  const size_t count = std::popcount(rivals);
  const std::optional<std::string> element = element_of(*block.trace, drawn->turn);
  Question question = drawn->question(
      fmt::format("{} How many of those updates go to the same element as that of {}, counting "
                  "its own?",
                  warp_access_name(*drawn), block.thread_name(drawn->thread)),
      std::to_string(count),
      fmt::format("{} is updated by {}.", element ? "`" + *element + "`" : "That element",
                  lanes_in_words(rivals)));
  question.is_weak |= count == 1 || count == block.width();
  return question;
}

}  // namespace warplab::quiz
