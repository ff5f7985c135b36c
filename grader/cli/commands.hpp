// Declares the commands to CLI11. Each command fills in a request, and hands it to a library.
#pragma once

#include <CLI/CLI.hpp>

#include <string>
#include <vector>

namespace warplab {

// `after_dashes` holds the words that follow "--" on the command line.
void add_student_commands(CLI::App& app, const std::vector<std::string>& after_dashes);
void add_instructor_commands(CLI::App& app);

// Adds the hidden command that the scripts in completions/ call. It reads the other commands from
// `app`. The last of the `words` is the one to complete.
void add_complete_command(CLI::App& app, const std::vector<std::string>& words);

}  // namespace warplab
