#include "cli/check_program.hpp"

#include <fmt/core.h>

#include <chrono>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "course/profile_file.hpp"
#include "grade/fix/subjects.hpp"
#include "grade/report/console.hpp"
#include "grade/report/editor.hpp"
#include "grade/report/json.hpp"

namespace warplab {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kLongRun(10);

// Shows which block is running. The program writes to the same terminal, so the line appears only
// while the program waits for a kernel, and it neither moves the cursor nor erases text before it.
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

// A program whose sizes were chosen for a real card might run on the simulator for hours.
std::string long_run_note(const sim::Progress& progress, sim::Checks checks) {
  return fmt::format(
      "warplab: still running after {} s, in launch {} ({}), with {} of its {} blocks done. The "
      "simulator is thousands of times slower than a card, so try a smaller size or fewer "
      "rounds{}.\n",
      kLongRun.count(), progress.launch, printable(std::string(progress.kernel)),
      progress.blocks_done, progress.blocks,
      checks == sim::Checks::kAll ? ", or --checks none" : "");
}

sim::Limits limits_of(const CheckRequest& request) {
  if (request.program.max_instructions) return {.instructions = *request.program.max_instructions};
  return {.instructions_between_blocks =
              request.checks == sim::Checks::kNone ? 1'000'000'000U : 500'000'000U};
}

}  // namespace

ExitStatus check_program(const CheckRequest& request) {
  check_output_path("--json", request.json);
  if (request.jobs == 0) throw Fault("--jobs must be at least 1");
  const Kit kit = find_kit();
  std::optional<sim::CardProfile> profile;
  // Counting takes far longer than a plain run, so it is done only if the counters are shown.
  if (request.counters || (!request.json.empty() && request.checks == sim::Checks::kAll))
    profile = load_course_profile(kit.root);

  ProgramRun run = {.sources = request.program.sources(request.files),
                    .arguments = request.program.arguments,
                    .warp_size = request.warp_size,
                    .checks = request.checks,
                    .cores = std::min<size_t>(request.jobs.value_or(SIZE_MAX), usable_cores()),
                    .schedule = request.schedule,
                    .seed = request.seed,
                    .limits = limits_of(request),
                    .profile = profile ? &*profile : nullptr};
  ProgressLine line;
  std::optional<Clock::time_point> note_due;
  run.on_progress = [&, shows_line = is_terminal(stderr)](const sim::Progress& progress) {
    const Clock::time_point now = Clock::now();
    if (!note_due) note_due = now + kLongRun;
    if (now >= *note_due) {
      note_due = Clock::time_point::max();
      line.clear();
      print(stderr, long_run_note(progress, request.checks));
    }
    if (shows_line) line.show(progress);
  };
  Builder builder(kit, request.frontend, [](std::string_view note) { print(stderr, note); });
  RunReport report = run_program(builder, run);
  line.clear();
  fix::try_on_program(builder, run, report);

  // Standard output is the program's own.
  print(stdout, report.output);
  if (request.counters) print(stderr, render_counters(report.launches));
  if (request.checks == sim::Checks::kNone)
    print(stderr, "warplab: results only, so races and unset values were not looked for\n");
  print(stderr, request.for_editor ? render_for_editor(report, request.files.front())
                                   : render(report, read_source_or_empty, style_for(stderr)));
  if (!request.json.empty()) write_file(request.json, to_json(report));
  return success_if(report.is_clean());
}

}  // namespace warplab
