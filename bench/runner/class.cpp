// warplab bench class: the time and the memory to grade a class, and a class a tenth of its size.
// warplab bench second-run: the time of a run that grades nothing, for a class and for ten times
// it.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <random>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "benchmarks.hpp"
#include "classroom/class_run.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "grade/score/answer_file.hpp"
#include "grade/score/verify.hpp"

namespace warplab {
namespace {

using Texts = std::vector<std::string>;

// Of every ten students, five are right, three make a shipped mistake, one hands in the baseline,
// and one has code that does not build. Each file also gets a function of its own, so that no two
// share a build or a result.
void write_class(const fs::path& folder, size_t students, const Kit& kit, const Lab& lab) {
  Texts right;
  Texts wrong;
  for (const ShippedAnswer& shipped_answer : find_shipped_answers(lab, kit.root / "solutions")) {
    if (shipped_answer.role == ShippedAnswer::kValid)
      right.push_back(read_answer(shipped_answer.file));
    if (shipped_answer.role == ShippedAnswer::kMistake)
      wrong.push_back(read_answer(shipped_answer.file));
  }
  // The model answer takes its turn after the alternatives.
  std::rotate(right.begin(), right.begin() + 1, right.end());
  const Texts slow = {read_file(lab.folder / "baseline.cu")};
  const Texts broken = {right.back() + "int unfinished(\n"};
  if (wrong.empty()) wrong = slow;

  const std::array<const Texts*, 10> mix = {&right, &wrong, &right, &slow,  &right,
                                            &wrong, &right, &wrong, &right, &broken};
  std::map<const Texts*, size_t> turns;
  std::random_device random;
  for (size_t i = 0; i < students; ++i) {
    const Texts* texts = mix[i % mix.size()];
    const fs::path file = folder / fmt::format("student{:03}", i) / "labs" / lab.id / "kernel.cu";
    make_folders(file.parent_path());
    write_file(file, fmt::format("__device__ unsigned own_{}(unsigned x) {{ return x ^ {}u; }}\n{}",
                                 i, random(), (*texts)[turns[texts]++ % texts->size()]));
  }
}

classroom::GraderSetup setup_for(const Kit& kit) {
  return {.kit = kit,
          .tools =
              [kit](const std::vector<Lab>& labs, size_t cores) {
                return classroom::tools_for(
                    kit, {.backend = Backend::kSimulator, .speed = SpeedPolicy::kModelled}, labs,
                    cores);
              },
          .say = [](const std::string& line) { print(stderr, line + "\n"); },
          .progress =
              [](size_t done, size_t total) {
                show_progress(fmt::format("graded {} of {}...", done, total));
              }};
}

// Returns processor time, which other work on the machine hardly affects. The first run is not
// timed, so it gives every file the same report and builds nothing.
double seconds_of_second_run(size_t students, const Kit& kit, const Lab& lab,
                             const LabReport& report) {
  const ScratchFolder scratch;
  write_class(scratch.path() / "in", students, kit, lab);
  classroom::ClassRequest request{scratch.path() / "in", scratch.path() / "out", {lab}};
  for (size_t i = 0; i < students; ++i) {
    request.roster.entries.push_back({{.name = fmt::format("Student {}", i),
                                       .login = fmt::format("student{:03}", i),
                                       .email = fmt::format("{}@example.edu", i)}});
  }
  classroom::GraderSetup setup = setup_for(kit);
  setup.tools = [&](const std::vector<Lab>&, size_t cores) {
    return classroom::GradingTools{
        {},
        [&](uint64_t) { return [&](const Lab&, const std::string&, bool) { return report; }; },
        cores};
  };
  grade_class(request, setup);
  clear_progress();
  std::vector<double> seconds;
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    grade_class(request, setup);
    seconds.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return median_of(seconds);
}

// Returns the peak resident memory of this process, in which the simulator runs.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024 / 1e6;
}

}  // namespace

ExitStatus bench_class(const ClassSize& size) {
  if (size.students < 2) throw Fault("--students must be at least 2");
  Kit kit = find_kit();
  const Lab lab = select_labs(kit.root, size.lab.empty() ? Texts{} : Texts{size.lab}).front();
  print(stdout,
        fmt::format("{}, {} cores, {}, on the simulator\n\n"
                    "| students | full marks | seconds | the grader's peak MB |\n"
                    "|--:|--:|--:|--:|\n",
                    lab.id, usable_cores(), Builder(kit, Frontend::kAuto).frontend_description()));

  // The smaller class comes first, since a process's peak only ever rises.
  for (const size_t students : {std::max<size_t>(size.students / 10, 1), size.students}) {
    const ScratchFolder scratch;
    kit.cache = scratch.path() / "cache";
    write_class(scratch.path() / "in", students, kit, lab);
    classroom::ClassOutcome outcome;
    const double seconds = seconds_of([&] {
      outcome = grade_class({scratch.path() / "in", scratch.path() / "out", {lab}}, setup_for(kit));
    });
    clear_progress();
    if (outcome.graded != students)
      throw Fault(fmt::format("only {} of {} were graded", outcome.graded, students));
    print(stdout, fmt::format("| {} | {} | {:.1f} | {:.0f} |\n", students, outcome.full_marks,
                              seconds, peak_megabytes()));
  }
  return ExitStatus::kSuccess;
}

ExitStatus bench_second_run(const ClassSize& size) {
  constexpr double kMostRatio = 12;
  const Kit kit = find_kit();
  const Lab lab = select_labs(kit.root, size.lab.empty() ? Texts{} : Texts{size.lab}).front();
  const LabReport report = classroom::tools_for(kit, {.quick = true}, {lab}, 1)
                               .grader_for(1)(lab, read_file(lab.folder / "baseline.cu"), false);
  const double small = seconds_of_second_run(size.students, kit, lab, report);
  const double large = seconds_of_second_run(10 * size.students, kit, lab, report);
  print(stdout,
        fmt::format("A second run takes {:.2f} s of processor time for {} students, and {:.2f} s "
                    "for {}: {:.1f} "
                    "times as long, where the goal is at most {}.\n",
                    small, size.students, large, 10 * size.students, large / small, kMostRatio));
  return success_if(large <= kMostRatio * small);
}

}  // namespace warplab
