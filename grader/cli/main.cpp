// The program: it parses the command line, runs one command, and turns faults into exit status 2.
#include <algorithm>
#include <cstdio>
#include <string_view>

#include "base/exit_status.hpp"
#include "base/sandbox/process.hpp"
#include "cli/commands.hpp"

namespace warplab {
namespace {

constexpr int kFaultStatus = static_cast<int>(ExitStatus::kFault);

// For the commands that pass words on, this takes "--" and all after it off the command line. CLI11
// would add those words to the command's own positional arguments.
std::vector<std::string> take_words_after_dashes(int& argc, char** argv) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command != "run" && command != "explain" && command != "complete") return {};
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  if (dashes == end) return {};
  argc = static_cast<int>(dashes - argv);
  return std::vector<std::string>(dashes + 1, end);
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("Labs in GPU synchronisation, graded with or without a GPU.", "warplab");
  app.set_version_flag("--version", "warplab " WARPLAB_VERSION);
  app.require_subcommand(1);
  const std::vector<std::string> after_dashes = take_words_after_dashes(argc, argv);
  add_student_commands(app, after_dashes);
  add_instructor_commands(app);
  add_complete_command(app, after_dashes);

  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::RuntimeError& finished) {
    return finished.get_exit_code();  // from exit_with
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() && error.get_exit_code() != 0) {
      std::fputs(app.help().c_str(), stderr);
      return kFaultStatus;
    }
    // --help and --version also arrive here, with the code 0.
    return app.exit(error) == 0 ? 0 : kFaultStatus;
  }
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  try {
    warplab::clean_up_on_interrupt();
    return warplab::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warplab: %s\n", error.what());
    return warplab::kFaultStatus;
  }
}
