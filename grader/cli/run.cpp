// warplab run
#include <fmt/core.h>

#include <chrono>

#include "cli/setup.hpp"
#include "report/json.hpp"
#include "run/program.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kLongRun(10);

struct RunArguments {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;
  std::vector<std::string> program_arguments;
  int warp_size = 32;
  Frontend frontend = Frontend::kAuto;
  sim::Schedule schedule = sim::Schedule::kLockstep;
  uint64_t seed = 0;
  sim::Checks checks = sim::Checks::kAll;
  std::optional<uint64_t> jobs;
  std::optional<uint64_t> max_instructions;
  bool counters = false;
  std::string json;
};

// The program writes to the same terminal. So this shows only while a kernel runs and the program
// waits, and it leaves the cursor, and whatever is before it, as they were.
class ProgressLine {
 public:
  void show(const sim::Progress& progress) {
    using namespace std::chrono_literals;
    if (progress.blocks_done == progress.blocks) return clear();
    const auto now = Clock::now();
    if (!start_) start_ = now;
    if (now - *start_ < 2s || (is_shown_ && now - drawn_ < 100ms)) return;
    const std::string text = fmt::format("warplab: launch {}, {:.24}, block {} of {}",
                                         progress.launch, printable(std::string(progress.kernel)),
                                         progress.blocks_done + 1, progress.blocks);
    print(stderr, fmt::format("{}\033[?7l{}\033[K\033[?7h{}", kSaveCursor, text, kRestoreCursor));
    is_shown_ = true;
    drawn_ = now;
  }

  void clear() {
    if (std::exchange(is_shown_, false)) print(stderr, "\033[K");
  }

 private:
  static constexpr std::string_view kSaveCursor = "\0337";
  static constexpr std::string_view kRestoreCursor = "\0338";

  std::optional<Clock::time_point> start_;
  Clock::time_point drawn_;
  bool is_shown_ = false;
};

// For a program whose sizes were chosen for a card, which might run here for hours.
std::string long_run_note(const sim::Progress& progress, sim::Checks checks) {
  return fmt::format(
      "warplab: still running after {} s, in launch {} ({}), with {} of its {} blocks done. The "
      "simulator is thousands of times slower than a card, so try a smaller size or fewer "
      "rounds{}.\n",
      kLongRun.count(), progress.launch, printable(std::string(progress.kernel)),
      progress.blocks_done, progress.blocks,
      checks == sim::Checks::kAll ? ", or --checks none" : "");
}

sim::Limits limits_of(const RunArguments& arguments) {
  if (arguments.max_instructions) return {.instructions = *arguments.max_instructions};
  return {.instructions_between_blocks =
              arguments.checks == sim::Checks::kNone ? 1'000'000'000U : 500'000'000U};
}

int run_files(const RunArguments& arguments) {
  check_output_path("--json", arguments.json);
  if (arguments.jobs == 0) throw Fault("--jobs must be at least 1");
  const Kit kit = find_kit();
  std::optional<sim::CardProfile> profile;
  // Counting takes far longer than running for the results.
  if (arguments.counters || (!arguments.json.empty() && arguments.checks == sim::Checks::kAll))
    profile = load_course_profile(kit.root);

  ProgramRun request = {
      .sources = {{arguments.files.begin(), arguments.files.end()},
                  {arguments.include_folders.begin(), arguments.include_folders.end()},
                  arguments.macros},
      .arguments = arguments.program_arguments,
      .warp_size = arguments.warp_size,
      .checks = arguments.checks,
      .cores = std::min<size_t>(arguments.jobs.value_or(SIZE_MAX), usable_cores()),
      .schedule = arguments.schedule,
      .seed = arguments.seed,
      .limits = limits_of(arguments),
      .profile = profile ? &*profile : nullptr};
  ProgressLine line;
  std::optional<Clock::time_point> note_due;
  request.on_progress = [&, shows_line = is_terminal(stderr)](const sim::Progress& progress) {
    const Clock::time_point now = Clock::now();
    if (!note_due) note_due = now + kLongRun;
    if (now >= *note_due) {
      note_due = Clock::time_point::max();
      line.clear();
      print(stderr, long_run_note(progress, arguments.checks));
    }
    if (shows_line) line.show(progress);
  };
  Builder builder(kit, arguments.frontend, [](std::string_view note) { print(stderr, note); });
  const RunReport report = run_program(builder, request);
  line.clear();

  // Standard output is the program's own.
  print(stdout, report.output);
  if (arguments.counters) print(stderr, render_counters(report.launches));
  if (arguments.checks == sim::Checks::kNone)
    print(stderr, "warplab: results only, so races and unset values were not looked for\n");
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
                  {"--checks",
                   one_of<sim::Checks>(own->checks,
                                       {{"all", sim::Checks::kAll}, {"none", sim::Checks::kNone}}),
                   "With none, give results only, within bounds, on all cores (default: all)"},
                  {"--jobs", &own->jobs, "Use at most this many cores (default: all)"},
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
