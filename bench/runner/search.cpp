// warplab bench search: counts how many of the subtly wrong answers in bench/wrong/ get an error.
#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "benchmarks.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "grade/score/answer_file.hpp"

namespace warplab {

ExitStatus bench_search() {
  const Kit kit = find_kit();
  Builder builder(kit, Frontend::kAuto);
  GradeOptions options = grade_options(kit, {.backend = Backend::kSimulator, .seed = 1});
  options.depth = Depth::kFirstError;
  const std::vector<fs::path> files = answer_files_in(kit.root / "bench/wrong");
  size_t caught = 0;
  for (const fs::path& file : files) {
    const std::string name = file.stem();
    const Lab lab = select_labs(kit.root, {name.substr(0, name.find('-'))}).front();
    const LabReport report = Grader(builder, options).grade_text(lab, read_answer(file));
    if (report.cases == 0) throw Fault(name + " does not build");
    const auto error = std::ranges::find(report.findings, Severity::kError, &Finding::severity);
    const bool is_caught = error != report.findings.end();
    caught += is_caught ? 1 : 0;
    print(stdout, fmt::format("{}: {}\n", name, is_caught ? name_of(error->kind) : "no error"));
  }
  print(stdout, fmt::format("{} of {} get an error\n", caught, files.size()));
  return success_if(caught == files.size());
}

}  // namespace warplab
