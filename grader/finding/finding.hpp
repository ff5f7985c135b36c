// A finding: one thing wrong with a program, told the way a compiler tells an error.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <warplab/section.hpp>

namespace warplab {

enum class Kind : uint8_t {
  kSharedRace,
  kGlobalRace,
  kBarrierDivergence,
  kWarpMask,
  kUninitialized,
  kOutOfBounds,
  kMisaligned,
  kHostPointer,
  kDeadlock,
  kInvalidLaunch,
  kWrongResult,
  kRule,
  kBuild,
  kCrash,
  kTimeout,
  kUnsupported,
};

enum class Severity : uint8_t { kError, kWarning };

struct SourceLine {
  std::string file;
  int line = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison
  auto operator<=>(const SourceLine&) const = default;
};

struct Finding {
  Kind kind = Kind::kCrash;
  Severity severity = Severity::kError;
  std::string message;
  std::vector<SourceLine> sites = {};
  std::string explanation = {};
  Section see = {};
  std::string where = {};   // the circumstances, such as "block 0, warp width 32"
  std::string output = {};  // what the compiler or the program printed, if that helps
  uint64_t count = 1;
};

std::string_view name_of(Kind kind);
std::string_view name_of(Severity severity);
std::optional<Kind> kind_named(std::string_view name);

bool has_errors(const std::vector<Finding>& findings);
bool has_kind(const std::vector<Finding>& findings, Kind kind);

// Adds `finding`, or only its count if one of its kind is already there for the same lines.
void merge_into(std::vector<Finding>& findings, const Finding& finding);

// The same, but a known finding keeps its count.
void add_unless_known(std::vector<Finding>& findings, const Finding& finding);

}  // namespace warplab
