// warplab watch
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "cli/setup.hpp"
#include "system/fault.hpp"
#include "system/file_watch.hpp"

namespace warplab {
namespace {

constexpr std::chrono::milliseconds kPollInterval{150};

struct WatchArguments {
  GradingChoices choices;
  std::string from;
};

// The lab that the student is most likely working on.
size_t last_saved(const std::vector<fs::path>& files) {
  const auto saved_at = [](const fs::path& file) {
    std::error_code error;
    return fs::last_write_time(file, error);
  };
  const auto newest =
      std::max_element(files.begin(), files.end(),
                       [&](const auto& a, const auto& b) { return saved_at(a) < saved_at(b); });
  // In a fresh checkout, all the files were written at about the same time.
  const bool stands_out = saved_at(*newest) > saved_at(files.front()) + std::chrono::seconds(5);
  return stands_out ? newest - files.begin() : 0;
}

// One seed serves throughout, so that only the student's edits change the outcome.
[[noreturn]] void watch(const WatchArguments& arguments) {
  const Kit kit = find_kit();
  const std::vector<Lab> labs = select_labs(kit.root, arguments.choices.labs);
  const fs::path answers = answers_folder(kit, arguments.from);
  std::vector<fs::path> files;
  files.reserve(labs.size());
  for (const Lab& lab : labs) files.push_back(answers / lab.id / "kernel.cu");

  const GradeOptions options = grade_options(kit, arguments.choices);
  Builder builder(kit, arguments.choices.frontend);
  Grader grader(builder, options);
  const std::string watched =
      files.size() == 1 ? files[0].string() : fmt::format("{} labs", files.size());

  const auto regrade = [&](const std::vector<size_t>& changed) {
    Report report{.seed = options.cases.seed};
    for (const size_t index : changed) {
      show_progress(fmt::format("grading {}...", labs[index].id));
      report.labs.push_back(grader.grade_file(labs[index], files[index]));
    }
    clear_screen();
    for (const LabReport& lab : report.labs) print(stdout, render(lab, style_for(stdout)));
    print(stdout, render_summary(report, style_for(stdout)));
    print(stdout, fmt::format("\nWatching {}. Save to grade again; Ctrl-C stops.\n", watched));
  };

  FileWatch saves(files);
  regrade({last_saved(files)});
  while (true) {
    std::this_thread::sleep_for(kPollInterval);
    if (const std::vector<size_t> changed = saves.poll(); !changed.empty()) regrade(changed);
  }
}

}  // namespace

Subcommand watch_command() {
  const auto own = std::make_shared<WatchArguments>();
  return {"watch", "Grade a lab again whenever you save it",
          std::vector{labs_option(own->choices.labs), from_option(own->from)} +
              grading_options(own->choices),
          [own]() -> int { watch(*own); }};
}

}  // namespace warplab
