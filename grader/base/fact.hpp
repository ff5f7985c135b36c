// The named arguments of a finding's message, such as {"thread", "thread 5"}.
#pragma once

#include <array>
#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace warplab {

// Reports show these names in their JSON, and class results store them.
// clang-format off
inline constexpr auto kFactNames = std::to_array<std::string_view>({
    "absence", "address", "aliases", "alignment", "allocated", "allocated_bytes", "allocator",
    "arrived", "async_copy", "atomic", "barrier", "block_fence", "both_write", "bytes", "call",
    "captured_event", "condition", "count", "counter", "decides_barrier", "declaration", "device",
    "earlier_call", "early_wait", "element", "error", "exceeded", "excess", "expected", "extent",
    "feature", "fences", "first", "first_verb", "fix_acquires", "fix_again", "fix_call", "fix_from",
    "fix_is_partial", "fix_is_wider", "fix_lines", "fix_releases", "fix_to", "fix_waiters", "from",
    "function", "held_up", "in_address", "in_branch", "in_loop", "index", "instruction", "is_flag",
    "kernel", "lane", "lanes", "launch_bounds", "limit", "mask", "mebibytes", "missing", "name",
    "no_place", "no_stream", "not_in_capture", "not_started", "numbered_barriers", "offset",
    "one_atomic", "one_line", "operation", "optimised", "optimised_race", "other", "other_barrier",
    "other_count", "other_mask", "other_operation", "other_order", "polls", "read_came_first",
    "reason", "reordered", "reread", "resident", "scalar", "scope", "second", "second_verb",
    "seconds", "size", "stride", "subject", "thread", "to", "told_from", "told_to", "transfer",
    "unit", "unjoined", "unset", "updates", "upper_half", "use", "uses_default_stream", "verb",
    "volatile", "vote", "warp", "warps", "when", "width", "with_kernel"});
// clang-format on

class Fact {
 public:
  // A name that is not in the list does not compile.
  // NOLINTNEXTLINE(google-explicit-constructor): a fact is written as its name
  consteval Fact(const char* name);

  static constexpr std::optional<Fact> named(std::string_view name);

  constexpr std::string_view name() const { return name_; }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy misreads the generated comparison
  auto operator<=>(const Fact&) const = default;

 private:
  constexpr explicit Fact(const std::string_view* listed) : name_(*listed) {}

  std::string_view name_;
};

constexpr std::optional<Fact> Fact::named(std::string_view name) {
  for (const std::string_view& listed : kFactNames) {
    if (listed == name) return Fact(&listed);
  }
  return std::nullopt;
}

consteval Fact::Fact(const char* name) : name_(named(name).value().name_) {}

// A fact with no text is a flag. Findings with the same cause and the same "subject" are merged.
struct Facts : std::map<Fact, std::string> {
  // Unlike a pair, this can be given a fact's name.
  struct Given {
    Fact fact;
    std::string text;
  };

  Facts() = default;
  Facts(std::initializer_list<Given> given) { insert(given); }
  void insert(std::initializer_list<Given> given) {
    for (const auto& [fact, text] : given) emplace(fact, text);
  }
};

}  // namespace warplab
