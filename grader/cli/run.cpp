// warplab run
#include "build/compilers.hpp"
#include "build/diagnostics.hpp"
#include "cli/setup.hpp"
#include "report/json.hpp"
#include "run/program.hpp"

namespace warplab {
namespace {

struct RunArguments {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;
  std::vector<std::string> program_arguments;
  int warp_size = 32;
  Frontend frontend = Frontend::kAuto;
  sim::Schedule schedule = sim::Schedule::kLockstep;
  uint64_t seed = 0;
  uint64_t max_instructions = sim::Limits{}.instructions;
  bool counters = false;
  std::string json;
};

int run_files(const RunArguments& arguments) {
  check_output_path("--json", arguments.json);
  const Kit kit = find_kit();
  std::optional<sim::CardProfile> profile;
  if (arguments.counters || !arguments.json.empty())
    profile = sim::load_profile(load_course_settings(kit.root).profile);

  const ProgramRun request = {
      .sources = {{arguments.files.begin(), arguments.files.end()},
                  {arguments.include_folders.begin(), arguments.include_folders.end()},
                  arguments.macros},
      .arguments = arguments.program_arguments,
      .warp_size = arguments.warp_size,
      .schedule = arguments.schedule,
      .seed = arguments.seed,
      .limits = {.instructions = arguments.max_instructions},
      .profile = profile ? &*profile : nullptr};
  Builder builder(kit, arguments.frontend);
  RunReport report = run_program(builder, request);
  if (arguments.frontend == Frontend::kAuto && !report.findings.empty() &&
      needs_nvcc(report.findings[0]) && find_nvcc()) {
    print(stderr, "warplab: " + report.findings[0].message + ", so building with that\n");
    Builder with_toolkit(kit, Frontend::kNvcc);
    report = run_program(with_toolkit, request);
  }

  // Standard output is the program's own.
  print(stdout, report.output);
  if (arguments.counters) print(stderr, render_counters(report.launches));
  print(stderr, render(report, text_to_quote, style_for(stderr)));
  if (!arguments.json.empty()) write_file(arguments.json, to_json(report));
  return report.is_clean() ? kSuccess : kAnythingLess;
}

}  // namespace

Subcommand run_command() {
  const auto own = std::make_shared<RunArguments>();
  return {
      .name = "run",
      .help = "Run a CUDA or HIP program on the checking simulator",
      .options = {{.name = "FILE",
                   .destination = &own->files,
                   .help = "Its source files",
                   .names = Option::kFile,
                   .required = true,
                   .must_exist = true},
                  warp_option(own->warp_size),
                  include_option(own->include_folders),
                  macro_option(own->macros),
                  frontend_option(own->frontend),
                  schedule_option(own->schedule),
                  {"--seed", &own->seed, "For --schedule random"},
                  {"--max-instructions", &own->max_instructions,
                   "Stop a launch after this many warp instructions"},
                  {"--counters", &own->counters, "Show each launch's counters and modelled time"},
                  {"--json", &own->json, "Also write findings and counters as JSON",
                   Option::kFile}},
      .run = [own] { return run_files(*own); },
      .footer = "Whatever follows -- goes to the program.",
      .after_dashes = &own->program_arguments};
}

}  // namespace warplab
