// Runs child processes under limits and in a sandbox, and makes sure that none outlives the grader.
#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/finding.hpp"
#include "base/sandbox/time_budget.hpp"

namespace warplab {

// The signals with which the system, a scheduler or a person ends a process.
inline constexpr std::array<int, 4> kSignalsFromOutside = {SIGKILL, SIGTERM, SIGHUP, SIGINT};

// Zero means no limit.
struct ProcessLimits {
  int cpu_seconds = 0;
  int waiting_seconds = 0;      // the total time that the grader spends waiting for it
  uint64_t memory_bytes = 0;    // of address space; beyond it, allocations fail
  uint64_t resident_bytes = 0;  // with its descendants; beyond it, the process is killed
  uint64_t output_bytes = 0;
  uint64_t file_bytes = 0;
  TimeBudget* shared_time = nullptr;  // is charged for its processor time, and its descendants'

  // The limit to name when the process has run out of memory.
  uint64_t usable_bytes() const { return resident_bytes != 0 ? resident_bytes : memory_bytes; }
};

struct Command {
  enum Role : uint8_t {
    kTool,           // trusted, and so not confined
    kCompiler,       // works on graded code: confined, but may start processes of its own
    kSimulatorHost,  // student code whose runtime calls go over its channel
    kGpuHost,        // has a real GPU, whose driver reserves vast address ranges
  };

  std::vector<std::string> arguments;
  // The working directory, and the only place where confined code may write. If it is empty, the
  // child keeps the grader's working directory.
  fs::path folder = {};
  Role role = kTool;
  ProcessLimits limits = {};
  bool has_channel = false;      // a stream socket to the grader, as descriptor 3
  bool shares_terminal = false;  // the grader's input, output and environment, instead of capture
  std::vector<std::string> environment = {};  // "NAME=value", on top of what the role gets
  // What a confined child may read, in addition to its folder and installed software.
  std::vector<fs::path> readable = {};

  // A program that the user runs on their own terminal keeps their files and their environment.
  bool is_confined() const { return role != kTool && !shares_terminal; }
};

struct Outcome {
  enum End : uint8_t {
    kExited,
    kSignalled,
    kOutOfTime,
    kOutOfSharedTime,
    kOutOfMemory,
    kFlooded,
    kStopped,  // by the grader
    kStalled,  // the machine did not let it run; known only under a limit on resident memory
  };

  End end = kExited;
  int code = 0;             // the exit status, or the signal
  std::string output;       // stdout and stderr together
  uint64_t peak_bytes = 0;  // the peak resident size of the process, or of its largest child

  bool succeeded() const { return end == kExited && code == 0; }

  // Whether one of kSignalsFromOutside ended it. Confined code cannot send itself those.
  bool was_ended_from_outside() const;
};

// A running child. Several threads may each have their own. The constructor throws Fault.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // These move whole buffers over the channel, capturing output meanwhile. They return false once
  // the process has closed it, ended, or passed a limit.
  bool receive(std::span<std::byte> bytes);
  bool send(std::span<const std::byte> bytes, int descriptor_to_pass = -1);
  int channel() const;  // its descriptor, for passing on

  // Starts counting against the output limit from zero again. If the total output exceeds the
  // limit, only its start and its end are kept.
  void renew_output_limit();

  Outcome wait();  // closes the channel, and waits within the limits
  Outcome stop();  // kills it now; a process that has already ended keeps its own outcome

 private:
  struct State;
  std::unique_ptr<State> state_;
};

inline Outcome run(const Command& command) { return Process(command).wait(); }

// Finds a program on PATH, unless its name contains a slash.
std::optional<fs::path> find_program(const std::string& name);

// Returns a `crash` or `timeout` finding for a process that ended before its work was done, with
// the limit that it exceeded and the end of its output. Throws Fault if the process was stalled, or
// was under a memory limit and was ended from outside.
Finding explain_early_end(const Outcome& outcome, const ProcessLimits& limits);

// A finding has this fact if a process used too much of something, such as "memory". Unlike a long
// wait, that would happen again on an idle machine.
inline constexpr Fact kExceededFact = "exceeded";

// Makes Ctrl-C, SIGTERM and SIGHUP kill every child and remove the scratch folders before the
// grader ends. Call it first in main().
void clean_up_on_interrupt();

}  // namespace warplab
