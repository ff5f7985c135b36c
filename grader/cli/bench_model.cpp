// warplab bench model, and warplab bench repeat (ten measured gradings of one submission)
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "build/compilers.hpp"
#include "cli/answer_times.hpp"
#include "cli/benchmarks.hpp"
#include "cli/setup.hpp"
#include "score/points.hpp"
#include "system/fault.hpp"
#include "system/statistics.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

constexpr double kMedianErrorGoal = 0.15;
constexpr double kWorstErrorGoal = 0.35;
constexpr double kNearTarget = 0.10;  // no verdict is expected of the model this close to a target
constexpr double kRepeatGoal = 0.03;
constexpr int kGradings = 10;
constexpr const char* kRecordFile = "bench/variants/h100.txt";
constexpr const char* kCopyEntry = "copy-of-one-gigabyte";

// Measured microseconds, by an answer's name.
using Record = std::map<std::string, double>;

Record read_record(const fs::path& file) {
  Record record;
  const std::string text = read_file(file);
  for (const std::string_view line : split_lines(text)) {
    std::istringstream fields{std::string(line)};
    std::string name;
    double microseconds = 0;
    if (!line.starts_with('#') && fields >> name >> microseconds) record[name] = microseconds;
  }
  return record;
}

void write_record(const fs::path& file, const Record& record, const Gpu& gpu,
                  const std::string& compiler) {
  std::string text = fmt::format(
      "# Microseconds, measured by `warplab bench model` on an {} with {}.\n", gpu.name, compiler);
  for (const auto& [name, microseconds] : record)
    text += fmt::format("{} {:.1f}\n", name, microseconds);
  write_file(file, text);
}

double recorded_seconds(const Record& record, const std::string& name) {
  const auto found = record.find(name);
  if (found == record.end())
    throw Fault(fmt::format("{} has no time for {}: measure it on a GPU", kRecordFile, name));
  return found->second * 1e-6;
}

std::vector<Answer> all_answers(const Kit& kit, const Lab& lab) {
  std::vector<Answer> answers = shipped_answers(kit, lab);
  const fs::path variants = kit.root / "bench/variants" / lab.id;
  add_answers(answers, kit, variants, Answer::kVariant);
  add_answers(answers, kit, variants / "held-out", Answer::kHeldOut);
  return answers;
}

struct Accuracy {
  std::vector<double> fitted_errors;
  std::vector<double> held_out_errors;
  int verdicts = 0;
  int same_verdicts = 0;
};

struct Floors {
  double measured_seconds;
  double modelled_seconds;
};

// The modelled speedup is over the baseline that lab.toml records, as it is in a grade.
void compare(const Lab& lab, const std::vector<Answer>& answers, const Floors& floors,
             Accuracy& accuracy) {
  for (const Answer& answer : answers) {
    const Speed measured = compare_times(
        lab, {answer.measured_seconds, answers[0].measured_seconds, floors.measured_seconds});
    const Speed modelled = compare_times(
        lab, {answer.modelled_seconds, lab.baseline_seconds, floors.modelled_seconds});
    const double error = modelled.speedup / measured.speedup - 1;
    const bool is_clear = std::abs(measured.speedup / measured.target - 1) > kNearTarget;
    const bool agrees =
        (measured.speedup >= measured.target) == (modelled.speedup >= modelled.target);
    fmt::print("{:<72} {:>9.1f} {:>9.1f} {:>8.2f} {:>8.2f} {:>+5.0f}%{}\n", answer.name,
               measured.seconds * 1e6, modelled.seconds * 1e6, measured.speedup, modelled.speedup,
               100 * error, is_clear && !agrees ? "  other verdict" : "");
    if (answer.role == Answer::kBaseline) continue;  // its speedup is 1 by definition
    (answer.role == Answer::kHeldOut ? accuracy.held_out_errors : accuracy.fitted_errors)
        .push_back(std::abs(error));
    accuracy.verdicts += is_clear ? 1 : 0;
    accuracy.same_verdicts += is_clear && agrees ? 1 : 0;
  }
  std::fflush(stdout);
}

// Returns whether the goals hold.
bool summarise(std::string_view group, std::vector<double> errors) {
  if (errors.empty()) return true;
  std::ranges::sort(errors);
  const double median = median_of(errors);
  fmt::print(
      "{} {}: error of the speedup {:.1f}% at the median, {:.1f}% at worst (goals {:.0f}% and "
      "{:.0f}%)\n",
      errors.size(), group, 100 * median, 100 * errors.back(), 100 * kMedianErrorGoal,
      100 * kWorstErrorGoal);
  return median <= kMedianErrorGoal && errors.back() <= kWorstErrorGoal;
}

}  // namespace

int bench_model() {
  const Kit kit = find_kit();
  const GradeOptions options = grade_options(kit, {});
  Builder builder(kit, find_nvcc() ? Frontend::kNvcc : Frontend::kAuto);
  const std::string compiler = builder.frontend_description();
  Record record = options.gpu ? Record{} : read_record(kit.root / kRecordFile);
  fmt::print("Modelled for an {} from the PTX of {}; measured {}.\n", options.profile.name,
             compiler,
             options.gpu ? "now, on an " + options.gpu->name
                         : fmt::format("earlier, as recorded in {}", kRecordFile));
  fmt::print("{:<72} {:>19} {:>17}\n{:<72} {:>9} {:>9} {:>8} {:>8} {:>6}\n", "", "microseconds",
             "speedup", "", "measured", "modelled", "measured", "modelled", "error");

  Accuracy accuracy;
  for (const Lab& lab : timed_labs(kit)) {
    std::vector<Answer> answers = all_answers(kit, lab);
    if (options.gpu) {
      record[kCopyEntry] = 1e9 / measure_answers(answers, builder, lab, *options.gpu) * 1e6;
      for (const Answer& answer : answers) record[answer.name] = answer.measured_seconds * 1e6;
    }
    for (Answer& answer : answers) answer.measured_seconds = recorded_seconds(record, answer.name);
    model_answers(answers, builder, lab, options.profile);
    const Problem problem(builder.lab_problem(lab));
    const double bytes = problem.least_work(problem.timed_case(32)).bytes;
    compare(lab, answers,
            {bytes / 1e9 * recorded_seconds(record, kCopyEntry),
             bytes / options.profile.copy_bytes_per_second},
            accuracy);
  }

  const bool fitted_hold = summarise("used in fitting", accuracy.fitted_errors);
  const bool held_out_hold = summarise("held out", accuracy.held_out_errors);
  fmt::print("The same verdict on {} of the {} that are over {:.0f}% from their target\n",
             accuracy.same_verdicts, accuracy.verdicts, 100 * kNearTarget);
  if (options.gpu) {
    const fs::path file = kit.cache / "measured.txt";
    write_record(file, record, *options.gpu, compiler);
    fmt::print("The measured times are in {}, in the form of {}\n", for_display(file).string(),
               kRecordFile);
  }
  return fitted_hold && held_out_hold && accuracy.same_verdicts == accuracy.verdicts
             ? kSuccess
             : kAnythingLess;
}

// The answer is the model solution with the shortest time, on which noise tells most.
int bench_repeat() {
  const Kit kit = find_kit();
  const GradeOptions options =
      grade_options(kit, {.backend = Backend::kCuda, .speed = SpeedPolicy::kMeasured});
  const Lab lab = std::ranges::min(
      timed_labs(kit), {}, [](const Lab& each) { return each.baseline_seconds / each.target; });
  const Answer answer = shipped_answers(kit, lab)[1];
  Builder builder(kit, Frontend::kAuto);
  Grader grader(builder, options);

  std::vector<double> speedups;
  for (int grading = 0; grading < kGradings; ++grading) {
    const Speed speed = grader.grade_text(lab, answer.source).speed;
    if (speed.source != SpeedSource::kMeasured)
      throw Fault(answer.name + " gets no measured speed");
    fmt::print("{}: {:.1f} us, {:.3f}x, measured on an {}\n", answer.name, speed.seconds * 1e6,
               speed.speedup, speed.card);
    speedups.push_back(speed.speedup);
  }
  const double range = std::ranges::max(speedups) / std::ranges::min(speedups) - 1;
  fmt::print("{} gradings lie within {:.2f}% of each other (goal {:.0f}%)\n", kGradings,
             100 * range, 100 * kRepeatGoal);
  return range <= kRepeatGoal ? kSuccess : kAnythingLess;
}

}  // namespace warplab
