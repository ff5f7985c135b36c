// Child processes: limited, watched, and never left behind.
#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "finding/finding.hpp"
#include "system/files.hpp"

namespace warplab {

inline constexpr std::array<int, 4> kSignalsFromOutside = {SIGKILL, SIGTERM, SIGHUP, SIGINT};

// Zero means no limit.
struct ProcessLimits {
  int cpu_seconds = 0;
  int waiting_seconds = 0;  // in all, that the grader waits for the process
  uint64_t memory_bytes = 0;
  uint64_t output_bytes = 0;
  uint64_t file_bytes = 0;
};

struct Command {
  enum Role : uint8_t {
    kTool,           // trusted, and so not confined
    kCompiler,       // works on graded code: confined, but may start processes of its own
    kSimulatorHost,  // student code whose runtime calls go to the simulator
    kGpuHost,        // student code on a real GPU, whose driver reserves vast address ranges
  };

  std::vector<std::string> arguments;
  fs::path folder = {};  // the grader's own if empty; else the one place student code may write
  Role role = kTool;
  ProcessLimits limits = {};
  bool has_channel = false;      // a stream socket to the grader, as descriptor 3
  bool shares_terminal = false;  // the grader's input, output and environment, instead of capture
  std::vector<std::string> environment = {};  // "NAME=value", on top of what the role gets
  std::vector<fs::path> readable = {};  // when confined: beside its folder and installed software

  // A program that the user runs on their own terminal keeps their files and their environment.
  bool is_confined() const { return role != kTool && !shares_terminal; }
};

struct Outcome {
  enum End : uint8_t { kExited, kSignalled, kOutOfTime, kFlooded, kStopped };

  End end = kExited;
  int code = 0;             // the exit status, or the signal
  std::string output;       // stdout and stderr together
  uint64_t peak_bytes = 0;  // resident, in the process or the largest of those that it waited for

  bool succeeded() const { return end == kExited && code == 0; }

  // By the system, a scheduler or a person. Confined code cannot bring this on itself.
  bool was_ended_from_outside() const;
};

// Safe to use from several threads, one Process each. The constructor throws Fault.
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

  // The limit on output starts again. Of more than that in all, the start and the end are kept.
  void renew_output_limit();

  Outcome wait();  // closes the channel, and waits within the limits
  Outcome stop();  // kills it now; a process that has already ended keeps its own outcome

 private:
  struct State;
  std::unique_ptr<State> state_;
};

inline Outcome run(const Command& command) { return Process(command).wait(); }

// Where a program is, by PATH unless its name holds a slash.
std::optional<fs::path> find_program(const std::string& name);

// What to tell the student about a process that ended before its work was done: `crash` or
// `timeout`, with the limit that it passed and the end of its output. Throws Fault if a process
// under limits was ended from outside.
Finding explain_early_end(const Outcome& outcome, const ProcessLimits& limits);

// Makes Ctrl-C, SIGTERM and SIGHUP kill every child and remove the scratch folders before the
// grader ends. Call it first in main().
void clean_up_on_interrupt();

}  // namespace warplab
