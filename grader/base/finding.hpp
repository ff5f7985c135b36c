// A finding is one thing that is wrong with a program, reported like a compiler's diagnostic.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <warplab/section.hpp>
#include "base/cause.hpp"
#include "base/fact.hpp"

namespace warplab {

// The category that a report shows, as in error[shared-race]. finding.cpp names them in this order.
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
  kLeak,
};

// A deduction is shown as a warning, and costs the points that the lab has fixed for its kind.
enum class Severity : uint8_t { kError, kDeduction, kWarning };

struct SourceLine {
  std::string file;
  int line = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison
  auto operator<=>(const SourceLine&) const = default;
};

// A whole line to add to a source file.
struct Insertion {
  SourceLine after;
  std::string text;
};

// The simulator gives only a cause and facts. grader/grade/advice makes the message, the
// explanation and the link to a handout from those.
struct Finding {
  Kind kind = Kind::kCrash;
  Severity severity = Severity::kError;
  std::string message = {};
  std::vector<SourceLine> sites = {};
  std::string explanation = {};
  Section see = {};
  std::string where = {};   // the circumstances, such as "block 0, warp width 32"
  std::string output = {};  // what the compiler or the program printed, if that helps
  uint64_t count = 1;
  Cause cause = Cause::kNone;
  Facts facts = {};
  std::optional<uint32_t> cited_steps = {};  // an index into Findings::cited_steps_by_fault()
  size_t call = 0;                  // which of a run's calls of a lab's code showed it first
  std::string input = {};           // what that call was given, in words, if it can be put briefly
  std::string repeat = {};          // the value of --case that shows it again
  std::vector<Insertion> fix = {};  // the simulator has run the code with all of these

  bool is_race() const { return kind == Kind::kSharedRace || kind == Kind::kGlobalRace; }
  bool shares_a_line_with(const Finding& other) const;
  void add_site(const SourceLine& site);  // unless it is there already
};

std::string name_of(const SourceLine& line);  // "kernel.cu:12"
std::string_view name_of(Kind kind);
std::string_view name_of(Severity severity);
std::optional<Kind> kind_named(std::string_view name);

bool has_errors(const std::vector<Finding>& findings);
bool has_kind(const std::vector<Finding>& findings, Kind kind);

// Whether one change to the code would mend both.
bool same_fault(const Finding& a, const Finding& b);

// Adds `finding`, or only its count and its lines if one is already there for the same fault.
void merge_into(std::vector<Finding>& findings, const Finding& finding);

// Adds `finding` unless one is already there for the same fault.
void add_unless_known(std::vector<Finding>& findings, const Finding& finding);

}  // namespace warplab
