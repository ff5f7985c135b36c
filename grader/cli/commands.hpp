// The commands, one to a file.
#pragma once

#include "cli/command_line.hpp"

namespace warplab {

constexpr int kSuccess = 0;  // full marks, or a clean run
constexpr int kAnythingLess = 1;
constexpr int kFault = 2;  // of the call or the machine, never of the student

// The student's.
Subcommand grade_command();
Subcommand watch_command();
Subcommand hint_command();
Subcommand explain_command();
Subcommand run_command();
Subcommand doctor_command();

// The instructor's.
Subcommand release_command();
Subcommand handouts_command();
Subcommand package_command();
Subcommand class_command();
Subcommand autograde_command();
Subcommand new_lab_command();
Subcommand verify_command();
Subcommand calibrate_command();
Subcommand bench_command();

// The shell's.
Subcommand complete_command();

// All of them, in the order of the help.
std::vector<Subcommand> all_commands();

}  // namespace warplab
