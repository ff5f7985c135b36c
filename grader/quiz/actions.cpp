#include "quiz/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "quiz/call_words.hpp"

namespace warplab::quiz {
namespace {

using sim::TracedOperation;

const sim::TracedArray::Field* field_of(const sim::Trace& trace, const Turn& turn) {
  const sim::TracedArray& array = trace.arrays[turn.operation->array];
  if (array.element_bytes == 0 || turn.effect->offset < array.start) return nullptr;
  const auto field =
      std::ranges::find(array.fields, (turn.effect->offset - array.start) % array.element_bytes,
                        &sim::TracedArray::Field::offset);
  const bool fits = field != array.fields.end() && field->type.bytes == turn.operation->type.bytes;
  return fits ? &*field : nullptr;
}

bool shows_access(const Statement& statement, const sim::TracedArray& array) {
  const auto has = [&](std::string_view token) { return statement.tokens.contains(token); };
  return has("[") || has("*") || has("->") || statement.has_word_with("atomic") ||
         (array.is_scalar && has(array.name)) ||
         std::ranges::any_of(array.fields, [&](const sim::TracedArray::Field& field) {
           return !field.path.empty() && has(std::string_view(field.path).substr(1));
         });
}

// Gathers the actions of one block.
class ActionSorter {
 public:
  ActionSorter(const BlockRun& block, const Source& source) : block_(block), source_(source) {}

  void add(const sim::TracedStep& step, uint32_t index, const TracedOperation& operation) {
    const Statement* statement = source_.statement_at(block_.trace->places[step.place]);
    if (statement == nullptr) return;
    const bool accesses = operation.action <= TracedOperation::kAtomic;
    const sim::TracedArray* array = accesses ? &block_.trace->arrays[operation.array] : nullptr;
    const auto [entry, is_new] =
        entries_.try_emplace({statement->first, operation.action, accesses ? array->name : ""},
                             Entry{{block_, statement, operation.action}, operation.array});
    Entry& own = entry->second;
    if (is_new && accesses) describe(own.action, *array);
    // A statement has a place for each chain of calls that leads to it. A piece of a number is part
    // of a copy that the compiler has made up.
    own.action.is_countable &=
        own.sites.try_emplace(step.place, operation.site).first->second == operation.site &&
        own.array == operation.array &&
        (!accesses || array->fields.size() != 1 || operation.type.bytes >= array->element_bytes);
    for (const sim::ThreadEffect& effect : operation.effects) {
      std::vector<Turn>& turns = own.action.turns[effect.thread];
      if (turns.empty() || turns.back().operation != &operation)
        turns.push_back({&operation, &effect, index});
    }
  }

  // A refused access is missing from its action, so nothing can be counted on its statement.
  void finish(std::vector<Action>& actions) {
    for (auto& [key, entry] : entries_) {
      const Action& action = entry.action;
      const bool is_spoilt =
          action.accesses_memory() &&
          ((action.array.empty() && !action.is_shared) ||
           entries_.contains({action.statement->first, TracedOperation::kRefused, ""}));
      if (!is_spoilt) actions.push_back(std::move(entry.action));
    }
  }

 private:
  struct Entry {
    Action action;
    uint32_t array;
    std::map<uint32_t, uint32_t> sites = {};  // by place
  };

  void describe(Action& action, const sim::TracedArray& array) const {
    action.is_shared = block_.trace->buffers[array.buffer].shared;
    action.is_visible = shows_access(*action.statement, array);
    const bool is_dynamic = action.is_shared && array.element_bytes == 0;
    if (!is_dynamic && array.name.find(' ') == std::string::npos) action.array = array.name;
  }

  BlockRun block_;
  const Source& source_;
  std::map<std::tuple<int, TracedOperation::Action, std::string>, Entry> entries_;
};

}  // namespace

sim::Reads BlockRun::path_reads(uint32_t thread) const {
  const sim::TracedWarp& warp = warp_of(thread);
  return warp.cut_short || warp.path_reads.empty() ? sim::kUnknown
                                                   : warp.path_reads[thread % width()];
}

bool BlockRun::is_known() const {
  for (uint32_t thread = 0; thread < threads(); ++thread) {
    if (path_reads(thread) == sim::kUnknown) return false;
  }
  return true;
}

std::string BlockRun::name() const {
  return sim::position_name("block", launch->grid, index) +
         (trace->launch_count == 1 ? "" : fmt::format(" of launch {}", launch->number));
}

std::string BlockRun::thread_name(uint32_t thread) const {
  return sim::position_name("thread", launch->block, thread);
}

std::string BlockRun::threads_name(const std::set<uint32_t>& threads) const {
  std::vector<std::string> positions;
  positions.reserve(threads.size());
  for (const uint32_t thread : threads)
    positions.push_back(sim::position_name("", launch->block, thread).substr(1));
  return (threads.size() == 1 ? "thread " : "threads ") + listed(positions);
}

std::string BlockRun::warp_name(uint32_t warp) const {
  return fmt::format("warp {} of {}", warp, name());
}

const Turn* Action::turn_of(uint32_t thread, size_t turn) const {
  const auto own = turns.find(thread);
  if (!is_countable || own == turns.end() || own->second.size() <= turn) return nullptr;
  const auto can_follow = [](const Turn& any) { return any.effect->address_reads <= kMostReads; };
  return std::ranges::all_of(std::span(own->second).first(turn + 1), can_follow)
             ? &own->second[turn]
             : nullptr;
}

std::string Action::target() const {
  return array.empty() ? "the `extern __shared__` array" : "`" + array + "`";
}

std::string Action::verb(bool is_plural) const {
  constexpr std::array kVerbs = {"read{} {}", "store{} to {}", "update{} {} atomically"};
  return fmt::format(fmt::runtime(kVerbs.at(kind)), is_plural ? "" : "s", target()) + " on " +
         statement->name();
}

std::string Action::turn_name(size_t turn) const {
  constexpr std::array kOrdinals = {"first ", "second ", "third ", "fourth ", "fifth "};
  constexpr std::array kNouns = {"read of ", "store to ", "atomic update of ", "shuffle", "vote"};
  return fmt::format("{}{}{} on {}", kOrdinals.at(turn), kNouns.at(kind),
                     accesses_memory() ? target() : "", statement->name());
}

std::vector<BlockRun> blocks_of(const sim::Trace& trace) {
  std::vector<BlockRun> blocks;
  for (const sim::TracedLaunch& launch : trace.launches) {
    for (const auto& [index, traced] : launch.blocks)
      blocks.push_back({&trace, &launch, index, &traced});
  }
  return blocks;
}

std::vector<Action> actions_of(const sim::Trace& trace, const Source& source) {
  std::vector<Action> actions;
  for (const BlockRun& block : blocks_of(trace)) {
    if (block.launch->number > kStatedLaunches) break;
    ActionSorter sorter(block, source);
    for (const sim::TracedWarp& warp : block.traced->warps) {
      for (uint32_t i = 0; i < warp.steps.size(); ++i) {
        for (const TracedOperation& operation : warp.steps[i].operations)
          sorter.add(warp.steps[i], i, operation);
      }
    }
    sorter.finish(actions);
  }
  return actions;
}

bool moves_a_vector(const TracedOperation& operation) {
  return operation.effects.size() > 1 && operation.effects[0].thread == operation.effects[1].thread;
}

std::optional<std::string> element_of(const sim::Trace& trace, const Turn& turn) {
  const sim::TracedArray::Field* field = field_of(trace, turn);
  if (field == nullptr || moves_a_vector(*turn.operation)) return std::nullopt;
  const sim::TracedArray& array = trace.arrays[turn.operation->array];
  std::string name = array.name;
  uint64_t offset = turn.effect->offset - array.start;
  for (const uint64_t stride : array.strides) {
    name += fmt::format("[{}]", offset / stride);
    offset %= stride;
  }
  if (!array.is_scalar) name += fmt::format("[{}]", offset / array.element_bytes);
  return name + field->path;
}

std::optional<int> small_value_of(const sim::Trace& trace, const Turn& turn) {
  constexpr double kLimit = 1000;
  const TracedOperation& operation = *turn.operation;
  const uint64_t bits = turn.effect->bits;
  const sim::TracedArray::Field* field =
      operation.action <= TracedOperation::kAtomic ? field_of(trace, turn) : nullptr;
  // A shuffle moves only bits. Those of a small integer are no float's, and the other way round.
  const ptx::Type guess{bits < kLimit ? ptx::Type::kUnsigned : ptx::Type::kFloat,
                        operation.type.bytes};
  const std::optional<double> value = number_in(bits, field != nullptr ? field->type : guess);
  if (!value || std::abs(*value) >= kLimit || *value != std::floor(*value)) return std::nullopt;
  return static_cast<int>(*value);
}

}  // namespace warplab::quiz
