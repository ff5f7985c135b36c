// The environment variables that a child starts with.
#pragma once

#include "base/sandbox/process.hpp"

namespace warplab {

// Tools, and programs that share the terminal, get the grader's own. Graded code gets only what it
// needs to run, since a grader's environment may hold secrets.
std::vector<std::string> environment_for(const Command& command);

// Splits a variable such as PATH at its colons, and drops the empty entries.
std::vector<fs::path> folders_in_variable(const char* name, std::string_view if_unset = "");

}  // namespace warplab
