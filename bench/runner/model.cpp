// warplab bench model: the speed model's error against times that were measured on a GPU.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "base/fault.hpp"
#include "base/paths.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "benchmarks.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/score/answer_times.hpp"
#include "grade/score/points.hpp"
#include "toolchain/compilers.hpp"

namespace warplab {
namespace {

constexpr double kMedianGoal = 0.05;
constexpr double kWorstGoal = 0.20;
constexpr int kPointsGoal = 4;
constexpr const char* kRecordFile = "bench/variants/h100.txt";
constexpr const char* kCopyEntry = "copy-of-one-gigabyte";

// Measured microseconds, by an answer's name.
using RecordedTimes = std::map<std::string, double>;

RecordedTimes read_record(const fs::path& file) {
  RecordedTimes record;
  const std::string text = read_file(file);
  for (const std::string_view line : split_lines(text)) {
    std::istringstream fields{std::string(line)};
    std::string name;
    double microseconds = 0;
    if (!line.starts_with('#') && fields >> name >> microseconds) record[name] = microseconds;
  }
  return record;
}

void write_record(const fs::path& file, const RecordedTimes& record, const Gpu& gpu,
                  const std::string& compiler) {
  std::string text = fmt::format(
      "# Microseconds, measured by `warplab bench model` on an {} with {}.\n", gpu.name, compiler);
  for (const auto& [name, microseconds] : record)
    text += fmt::format("{} {:.1f}\n", name, microseconds);
  write_file(file, text);
}

double recorded_seconds(const RecordedTimes& record, const std::string& name) {
  const auto found = record.find(name);
  if (found == record.end())
    throw Fault(fmt::format("{} has no time for {}: measure it on a GPU", kRecordFile, name));
  return found->second * 1e-6;
}

struct ModelErrors {
  std::vector<double> of_speedups;
  int most_points_apart = 0;
};

struct Accuracy {
  ModelErrors fitted;
  ModelErrors held_out;
};

// The time to move the lab's bytes as fast as the card can copy them.
struct Floors {
  double measured_seconds;
  double modelled_seconds;
};

// The modelled speedup is over the baseline that lab.toml records, as it is in a grade.
void compare(const Lab& lab, const std::vector<TimedAnswer>& answers, const Floors& floors,
             Accuracy& accuracy) {
  for (const TimedAnswer& answer : answers) {
    const Speed measured = compare_times(
        lab.first_target(),
        {answer.measured_seconds, answers[0].measured_seconds, floors.measured_seconds});
    const Speed modelled = compare_times(
        lab.first_target(),
        {answer.modelled_seconds, lab.goals().front().baseline_seconds, floors.modelled_seconds});
    const double error = modelled.speedup / measured.speedup - 1;
    const int points =
        speed_points(lab.points().speed, modelled) - speed_points(lab.points().speed, measured);
    fmt::print("{:>9.1f} {:>9.1f} {:>8.2f} {:>8.2f} {:>+5.0f}% {:>+6}  {}\n",
               measured.seconds * 1e6, modelled.seconds * 1e6, measured.speedup, modelled.speedup,
               100 * error, points, answer.name);
    if (answer.role == TimedAnswer::kBaseline) continue;  // its speedup is 1 by definition
    ModelErrors& errors =
        answer.role == TimedAnswer::kHeldOut ? accuracy.held_out : accuracy.fitted;
    errors.of_speedups.push_back(std::abs(error));
    errors.most_points_apart = std::max(errors.most_points_apart, std::abs(points));
  }
  std::fflush(stdout);
}

// Prints the errors, and returns whether they meet the goals.
bool summarise(std::string_view group, const ModelErrors& errors) {
  if (errors.of_speedups.empty()) return true;
  const double median = median_of(errors.of_speedups);
  const double worst = std::ranges::max(errors.of_speedups);
  fmt::print("{} {}: {:.1f}% off at the median, {:.1f}% at worst, and at most {} points apart\n",
             errors.of_speedups.size(), group, 100 * median, 100 * worst, errors.most_points_apart);
  return median <= kMedianGoal && worst <= kWorstGoal && errors.most_points_apart <= kPointsGoal;
}

}  // namespace

std::vector<TimedAnswer> all_answers(const Kit& kit, const Lab& lab) {
  std::vector<TimedAnswer> answers = shipped_answers(kit, lab);
  const fs::path variants = kit.root / "bench/variants" / lab.id;
  add_answers(answers, kit, variants, TimedAnswer::kVariant);
  add_answers(answers, kit, variants / "held-out", TimedAnswer::kHeldOut);
  return answers;
}

ExitStatus bench_model(Frontend frontend, const std::vector<std::string>& labs,
                       bool only_held_out) {
  const Kit kit = find_kit();
  const GradeOptions options = grade_options(kit, {});
  Builder builder(kit, frontend == Frontend::kAuto && find_nvcc() ? Frontend::kNvcc : frontend);
  const std::string compiler = builder.frontend_description();
  RecordedTimes record = options.gpu ? RecordedTimes{} : read_record(kit.root / kRecordFile);
  fmt::print("Modelled for an {} from the PTX of {}; measured {}.\n", options.profile.name,
             compiler,
             options.gpu ? "now, on an " + options.gpu->name
                         : fmt::format("earlier, as recorded in {}", kRecordFile));
  fmt::print("{:>19} {:>17}\n{:>9} {:>9} {:>8} {:>8} {:>6} {:>6}\n", "microseconds", "speedup",
             "measured", "modelled", "measured", "modelled", "error", "points");

  Accuracy accuracy;
  for (const Lab& lab :
       timed_labs(labs.empty() ? all_labs(kit.root) : select_labs(kit.root, labs))) {
    std::vector<TimedAnswer> answers = all_answers(kit, lab);
    std::erase_if(answers, [&](const TimedAnswer& any) {
      return only_held_out && any.role != TimedAnswer::kBaseline &&
             any.role != TimedAnswer::kHeldOut;
    });
    if (options.gpu) {
      record[kCopyEntry] = 1e9 / measure_answers(answers, builder, lab, *options.gpu) * 1e6;
      for (const TimedAnswer& answer : answers) record[answer.name] = answer.measured_seconds * 1e6;
    }
    for (TimedAnswer& answer : answers)
      answer.measured_seconds = recorded_seconds(record, answer.name);
    model_answers(answers, builder, lab, options.profile);
    const Problem problem(builder.lab_problem(lab));
    const double bytes = problem.least_work(problem.timed_case(32)).bytes;
    compare(lab, answers,
            {bytes / 1e9 * recorded_seconds(record, kCopyEntry),
             bytes / options.profile.copy_bytes_per_second},
            accuracy);
  }

  summarise("used in fitting", accuracy.fitted);
  const bool goals_hold = summarise("held out", accuracy.held_out);
  fmt::print("The goals for those held out are {:.0f}%, {:.0f}% and {} points\n", 100 * kMedianGoal,
             100 * kWorstGoal, kPointsGoal);
  if (options.gpu) {
    const fs::path file = kit.cache / "measured.txt";
    write_record(file, record, *options.gpu, compiler);
    fmt::print("The measured times are in {}, in the form of {}\n", for_display(file).string(),
               kRecordFile);
  }
  return success_if(goals_hold);
}

}  // namespace warplab
