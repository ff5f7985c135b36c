// What the commands share: from the user's choices to a grader's options, and where output goes.
#pragma once

#include <cstdio>

#include "cli/commands.hpp"
#include "course/profile_file.hpp"
#include "course/selection.hpp"
#include "course/settings.hpp"
#include "report/terminal.hpp"
#include "score/grader.hpp"

namespace warplab {

enum class Backend : uint8_t { kAuto, kSimulator, kCuda, kHip };

// What every command that grades lets the user choose.
struct GradingChoices {
  std::vector<std::string> labs;
  Backend backend = Backend::kAuto;
  Frontend frontend = Frontend::kAuto;
  std::optional<SpeedPolicy> speed;
  std::optional<uint64_t> seed;
  sim::Schedule schedule = sim::Schedule::kLockstep;
  bool quick = false;
  bool thorough = false;  // only a name for the default
};

Option labs_option(std::vector<std::string>& labs, const std::string& name = "LAB");
Option from_option(std::string& folder);
Option frontend_option(Frontend& frontend);
Option schedule_option(sim::Schedule& schedule);
Option warp_option(int& warp_size);
Option include_option(std::vector<std::string>& folders);
Option macro_option(std::vector<std::string>& macros);
std::vector<Option> grading_options(GradingChoices& choices);  // all but the labs

// The folder that holds a NN-name/kernel.cu for each lab, given --from or "".
fs::path answers_folder(const Kit& kit, const std::string& from);

// Looks for a GPU if the choices allow one. Throws Fault if they demand what the machine lacks.
GradeOptions grade_options(const Kit& kit, const GradingChoices& choices);

bool is_terminal(std::FILE* stream);
Style style_for(std::FILE* stream);
void print(std::FILE* stream, std::string_view text);

// One line on a terminal that says what is going on, and is gone before anything else is printed.
void show_progress(std::string_view text);
void show_case(const Lab& lab, const Case& test);  // for GradeOptions::on_case
void clear_progress();
void clear_screen();  // or, off a terminal, just the progress

// Checked before any work is done, so that a slip cannot cost a source file or a long wait.
void check_output_path(std::string_view option, const std::string& path);

// Short where it can be: relative to the working folder if it lies inside.
fs::path for_display(const fs::path& path);

}  // namespace warplab
