// warplab bench class: the time and the memory to grade a class, and a class a tenth of its size.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "base/fault.hpp"
#include "base/parallel.hpp"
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
    const classroom::GraderSetup grader_setup{
        .kit = kit,
        .options =
            [&](uint64_t seed) {
              return grade_options(
                  kit,
                  {.backend = Backend::kSimulator, .speed = SpeedPolicy::kModelled, .seed = seed});
            },
        .say = [](const std::string& line) { print(stderr, line + "\n"); },
        .progress =
            [](size_t done, size_t total) {
              show_progress(fmt::format("graded {} of {}...", done, total));
            }};

    classroom::ClassOutcome outcome;
    const double seconds = seconds_of([&] {
      outcome = grade_class({scratch.path() / "in", scratch.path() / "out", {lab}}, grader_setup);
    });
    clear_progress();
    if (outcome.graded != students)
      throw Fault(
          fmt::format("only {} of {} were graded. {}", outcome.graded, students, outcome.fault));
    const auto full = std::count_if(
        outcome.book.rows.begin(), outcome.book.rows.end(),
        [&](const auto& row) { return outcome.book.total(row) == outcome.book.max_total(); });
    print(stdout, fmt::format("| {} | {} | {:.1f} | {:.0f} |\n", students, full, seconds,
                              peak_megabytes()));
  }
  return ExitStatus::kSuccess;
}

}  // namespace warplab
