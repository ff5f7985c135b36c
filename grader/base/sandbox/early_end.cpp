// Explains to a student why their program ended early.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/fault.hpp"
#include "base/sandbox/process.hpp"
#include "base/sections.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

std::string describe_bytes(uint64_t bytes) {
  if (bytes >= 1 << 30 && bytes % (1 << 30) == 0) return fmt::format("{} GiB", bytes >> 30);
  if (bytes >= 1 << 20) return fmt::format("{} MiB", bytes >> 20);
  if (bytes >= 1 << 10) return fmt::format("{} KiB", bytes >> 10);
  return fmt::format("{} bytes", bytes);
}

std::string tail_of(std::string_view output) {
  constexpr size_t kMostBytes = 2000;
  constexpr size_t kMostLines = 10;
  const std::vector<std::string_view> lines =
      split_lines(output.substr(output.size() - std::min(output.size(), kMostBytes)));
  std::string text;
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), kMostLines))) {
    text.append(printable(line)).push_back('\n');
  }
  return text;
}

Finding explain_timeout(const Outcome& outcome, const ProcessLimits& limits) {
  Finding finding{
      .kind = Kind::kTimeout,
      .explanation =
          "Look for a loop that never ends, or a wait for something that never happens."};
  if (outcome.end == Outcome::kOutOfSharedTime) {
    finding.message = fmt::format(
        "the answer passed its limit of {} s of processor time, for its compilers and its host "
        "code together",
        limits.shared_time->seconds());
  } else if (outcome.code == SIGXCPU) {
    finding.message =
        fmt::format("the program passed its limit of {} s of processor time", limits.cpu_seconds);
  } else {
    finding.message =
        fmt::format("the program did not finish within its limit of {} s", limits.waiting_seconds);
    return finding;
  }
  finding.facts = {{kExceededFact, "processor time"}};
  return finding;
}

Finding explain_memory(const ProcessLimits& limits) {
  return {.message = limits.usable_bytes() == 0
                         ? "the program ran out of memory"
                         : fmt::format("the program ran out of memory (its limit is {})",
                                       describe_bytes(limits.usable_bytes())),
          .explanation = "Check the size of each allocation, and look for one inside a loop.",
          .facts = {{kExceededFact, "memory"}}};
}

Finding explain_signal(const Outcome& outcome, const ProcessLimits& limits) {
  switch (outcome.code) {
    case SIGSEGV:
    case SIGBUS:
      return {.message = "the host code crashed on a bad address (segmentation fault)",
              .explanation =
                  "The usual causes: reading device memory from the host, a null "
                  "pointer (malloc returns one when asked for too much), an index "
                  "outside an array, or endless recursion.",
              .see = sections::kMemory};
    case SIGABRT:
      if (outcome.output.find("std::bad_alloc") != std::string::npos) return explain_memory(limits);
      return {.message = "the program aborted",
              .explanation = "A failed assert, an uncaught exception or abort() does this."};
    case SIGFPE:
      return {.message = "the host code divided an integer by zero"};
    case SIGILL:
    case SIGTRAP:
      return {.message = "the host code reached a trap",
              .explanation = "Does a function end without returning the value that it promises?"};
    case SIGXFSZ:
      return {.message = fmt::format("the program wrote a file of more than {}, its limit",
                                     describe_bytes(limits.file_bytes))};
    case SIGKILL:
      return {.message = "the program was killed",
              .explanation = "The system does this when it runs out of memory."};
    default:
      return {.message = fmt::format("the program was ended by signal {} ({})", outcome.code,
                                     strsignal(outcome.code))};
  }
}

Finding explain(const Outcome& outcome, const ProcessLimits& limits) {
  switch (outcome.end) {
    case Outcome::kExited:
      return {.message = fmt::format("the program exited with status {} before its work was done",
                                     outcome.code),
              .explanation =
                  "Your code must return to its caller. exit() ends the whole program, "
                  "and so does a GPU_CHECK that fails."};
    case Outcome::kSignalled:
      return explain_signal(outcome, limits);
    case Outcome::kOutOfTime:
    case Outcome::kOutOfSharedTime:
      return explain_timeout(outcome, limits);
    case Outcome::kOutOfMemory:
      return explain_memory(limits);
    case Outcome::kStalled:
      throw Fault(fmt::format(
          "this machine did not let the answer's process run for {} s; is it overloaded?",
          limits.waiting_seconds));
    case Outcome::kFlooded:
      return {.message = fmt::format("the program printed more than its limit of {} of output",
                                     describe_bytes(limits.output_bytes)),
              .explanation = "Remove the printf, or keep it to one thread and a small case."};
    case Outcome::kStopped:
      break;
  }
  return {.message = "the program stopped answering the grader",
          .explanation =
              "Host code that writes outside an array, or closes a file that it did not "
              "open, can do this."};
}

}  // namespace

bool Outcome::was_ended_from_outside() const {
  return end == kSignalled &&
         std::count(kSignalsFromOutside.begin(), kSignalsFromOutside.end(), code) > 0;
}

Finding explain_early_end(const Outcome& outcome, const ProcessLimits& limits) {
  if (outcome.was_ended_from_outside() && limits.memory_bytes != 0) {
    throw Fault(fmt::format(
        "something on this machine ended the answer's process ({}); is it short of memory?",
        strsignal(outcome.code)));
  }
  Finding finding = explain(outcome, limits);
  finding.output = tail_of(outcome.output);
  return finding;
}

}  // namespace warplab
