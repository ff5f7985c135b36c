// Traces a lab's kernel or a whole program, and draws what it does: `warplab explain`.
#pragma once

#include "base/exit_status.hpp"
#include "cli/program_choices.hpp"
#include "explain/views.hpp"

namespace warplab {

struct ExplainRequest {
  std::vector<std::string> subjects;  // a lab's name, an answer's file, or a program's files
  std::string output;                 // a .html page or a .svg figure; by default explain-NAME.html
  std::string title;
  explain::ViewRequest selection;  // the view, launch, block and thread to show
  int warp_size = 0;               // 0 means that of a failing case, or else 32
  Frontend frontend = Frontend::kAuto;
  sim::Schedule schedule = sim::Schedule::kLockstep;
  std::optional<uint64_t> seed;  // of a listed case's inputs, and of a random schedule

  // These are for a lab only.
  bool solution = false;
  bool baseline = false;
  std::string from;  // as answers_folder takes it
  std::optional<uint64_t> size;
  std::string only_case;  // as parse_cases takes it

  // This is for a whole program only.
  ProgramChoices program;
};

// Succeeds if the code runs with no error other than a broken rule. Throws Fault.
ExitStatus explain_code(const ExplainRequest& request);

}  // namespace warplab
