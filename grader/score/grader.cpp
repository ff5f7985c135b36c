#include "score/grader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "run/timed_code.hpp"
#include "score/failing_case.hpp"
#include "score/points.hpp"
#include "score/rules.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

constexpr uintmax_t kLargestSource = 1 << 20;
constexpr uint64_t kInstructionsForAnEstimate = 40'000'000;

bool is_error(const Finding& finding) { return finding.severity == Severity::kError; }

std::optional<std::string> objection_to(const fs::path& file) {
  std::error_code error;
  if (!fs::exists(file, error)) return "there is no such file";
  if (!fs::is_regular_file(file, error)) return "it is not a plain file";
  if (fs::file_size(file, error) > kLargestSource)
    return fmt::format("it is larger than {} MiB", kLargestSource >> 20);
  return std::nullopt;
}

}  // namespace

// The grading of one answer, phase by phase. Each phase adds to the report.
class Grader::Attempt {
 public:
  Attempt(Grader& grader, const Lab& lab, const std::string& kernel)
      : grader_(grader),
        options_(grader.options_),
        lab_(lab),
        report_{.id = lab.id, .title = lab.title, .file = "kernel.cu", .source = kernel} {}

  LabReport run() {
    if (build() && check_cases()) {
      check_rules_and_full_size();
      model_speed();
      if (options_.gpu) run_on_gpu();
      refuse_impossible_speed();
    }
    std::stable_partition(report_.findings.begin(), report_.findings.end(), is_error);
    award_points(lab_, report_);
    return std::move(report_);
  }

 private:
  // The two widths see the same faults, and their counts do not add up to anything.
  void add(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) add_unless_known(report_.findings, finding);
  }

  void add_failed_case(const Finding& finding) {
    ++report_.cases;
    report_.findings.push_back(finding);
  }

  bool build() {
    Builder& builder = grader_.builder_;
    auto wide = std::async(std::launch::async, [&] {
      return builder.lab_for_simulator(lab_, report_.source, 64, false);
    });
    auto reference = std::async(std::launch::async, [&] { return builder.lab_reference(lab_); });
    std::array<Built<SimulatorBuild>, 2> built = {
        builder.lab_for_simulator(lab_, report_.source, 32, true), wide.get()};
    reference_.emplace(reference.get());
    for (size_t i = 0; i < built.size(); ++i) {
      if (auto* failure = std::get_if<Finding>(&built[i])) {
        if (i == 1) failure->where = "only at warp width 64";
        report_.findings = {*failure};
        return false;
      }
      builds_[i] = std::move(std::get<SimulatorBuild>(built[i]));
    }
    return true;
  }

  // Returns whether every case is right.
  bool check_cases() {
    auto wide = std::async(std::launch::async, [&] {
      return run_checked_cases(lab_, builds_[1], reference(), 64, options_.cases);
    });
    runs_ = {run_checked_cases(lab_, builds_[0], reference(), 32, options_.cases), wide.get()};
    for (const CheckedRun& run : runs_) {
      add(run.findings);
      report_.cases += static_cast<int>(run.cases.size());
      for (const CaseResult& result : run.cases) report_.cases_passed += result.passed ? 1 : 0;
    }
    if (const std::optional<Finding> wrong = smallest_failure(runs_)) {
      // A fault explains a wrong result, but a larger case that runs out of time does not.
      std::vector<Finding>& findings = report_.findings;
      const auto is_timeout = [](const Finding& finding) { return finding.kind == Kind::kTimeout; };
      findings.insert(std::find_if(findings.begin(), findings.end(), is_timeout), *wrong);
    }
    report_.output = runs_[0].output;
    return report_.cases_passed == report_.cases;
  }

  void check_rules_and_full_size() {
    const std::vector<Finding> broken = check_rules(lab_, runs_);
    report_.findings.insert(report_.findings.end(), broken.begin(), broken.end());
    for (const CheckedRun& run : runs_) add(run.full_size_findings);
  }

  // An answer that has lost these points already gets an estimate, if one comes cheaply.
  void model_speed() {
    const bool counts = !has_errors(report_.findings);
    const FullSizeRun run =
        model_full_size(lab_, builds_[0], reference(), options_.profile,
                        counts ? kFullSizeInstructions : kInstructionsForAnEstimate);
    if (has_errors(run.findings)) {
      may_hang_ = true;
      if (counts) add(run.findings);
      return;
    }
    if (counts) {
      const Reach reach = options_.gpu                                     ? Reach::kOneCase
                          : options_.thorough || run.drops_partial_results ? Reach::kFullSize
                                                                           : Reach::kEveryLine;
      const std::optional<Finding> fault = check_timed_code(
          lab_, builds_[0], reference(),
          {options_.profile, run.cost, options_.cases.seed, runs_[0].unchecked_size, reach});
      if (fault) return add_failed_case(*fault);
    }

    set_speed(SpeedSource::kModelled, options_.profile.name, run.cost.modelled_seconds,
              lab_.baseline_seconds, options_.profile.copy_bytes_per_second);
    const auto slowest = std::max_element(
        run.cost.launches.begin(), run.cost.launches.end(),
        [](const auto& a, const auto& b) { return a.modelled_seconds < b.modelled_seconds; });
    if (slowest != run.cost.launches.end()) report_.speed.limit = slowest->bottleneck;
  }

  // Code with a race or a bad barrier may hang a card, and its result there would be luck.
  void run_on_gpu() {
    const bool measured_counts = options_.speed == SpeedSource::kMeasured;
    const std::optional<sim::Bottleneck> limit = report_.speed.limit;
    if (measured_counts) report_.speed = {};
    const bool sound = std::all_of(
        report_.findings.begin(), report_.findings.end(),
        [](const Finding& finding) { return !is_error(finding) || finding.kind == Kind::kRule; });
    if (!sound || may_hang_) return;

    const std::optional<Measurement> measurement = measure();
    if (!measurement) return;
    if (has_errors(measurement->findings)) return add_failed_case(measurement->findings.front());
    ++report_.cases;
    ++report_.cases_passed;
    if (!measured_counts) return;
    set_speed(SpeedSource::kMeasured, gpu().name, measurement->submission.median_seconds,
              measurement->baseline.median_seconds, measurement->copy_bytes_per_second);
    report_.speed.spread = measurement->submission.spread;
    report_.speed.limit = limit;
  }

  std::optional<Measurement> measure() {
    const auto build = [&](const std::string& text) {
      return grader_.builder_.lab_for_gpu(lab_, text, gpu().target);
    };
    auto building = std::async(std::launch::async, build,
                               to_plain_utf8(read_file(lab_.folder / "baseline.cu")));
    const Built<fs::path> submission = build(report_.source);
    const Built<fs::path> baseline = building.get();
    if (const auto* failure = std::get_if<Finding>(&baseline)) {
      throw Fault(fmt::format("{} does not build for the GPU: {}\n{}",
                              (lab_.folder / "baseline.cu").string(), failure->message,
                              failure->output));
    }
    if (const auto* failure = std::get_if<Finding>(&submission)) {
      add_failed_case(*failure);
      return std::nullopt;
    }
    const Descriptor turn = wait_for_turn(gpu());
    return measure_on_gpu(lab_, reference(),
                          {.submission = std::get<fs::path>(submission),
                           .baseline = std::get<fs::path>(baseline),
                           .warp_size = gpu().target.warp_size},
                          options_.cases.seed);
  }

  void set_speed(SpeedSource source, const std::string& card, double seconds,
                 double baseline_seconds, double copy_bytes_per_second) {
    const auto bytes =
        static_cast<double>(bytes_needed(reference().buffers(full_size_case(lab_, 32))));
    report_.speed = compare_times(lab_, {seconds, baseline_seconds, bytes / copy_bytes_per_second});
    report_.speed.source = source;
    report_.speed.card = card;
  }

  void refuse_impossible_speed() {
    const Speed speed = report_.speed;
    if (speed.source == SpeedSource::kNone || !is_impossibly_fast(speed)) return;
    report_.speed = {};
    report_.findings.push_back(
        {.kind = Kind::kRule,
         .message = fmt::format(
             "the {} time of {:.1f} us is impossible: just moving the data takes {:.1f} us",
             name_of(speed.source), speed.seconds * 1e6, speed.floor_seconds * 1e6),
         .explanation = "Every call must do all the work, on the input that it is given."});
  }

  // Both are there by the time that they are asked for.
  // NOLINTBEGIN(bugprone-unchecked-optional-access)
  const Reference& reference() const { return *reference_; }
  const Gpu& gpu() const { return *options_.gpu; }
  // NOLINTEND(bugprone-unchecked-optional-access)

  Grader& grader_;
  const GradeOptions& options_;
  const Lab& lab_;
  LabReport report_;
  std::optional<Reference> reference_;
  std::array<SimulatorBuild, 2> builds_;  // for 32 lanes, and for 64
  std::array<CheckedRun, 2> runs_;
  bool may_hang_ = false;
};

LabReport Grader::grade_text(const Lab& lab, const std::string& kernel) {
  LabReport report = Attempt(*this, lab, kernel).run();
  if (report.speed.source == SpeedSource::kNone) report.speed.target = lab.target;
  return report;
}

LabReport Grader::grade_file(const Lab& lab, const fs::path& kernel_file) {
  if (const auto objection = objection_to(kernel_file))
    return refusal(lab, kernel_file, *objection);
  LabReport report = grade_text(lab, to_plain_utf8(read_file(kernel_file)));
  report.file = kernel_file.string();
  return report;
}

LabReport refusal(const Lab& lab, const fs::path& kernel_file, const std::string& reason) {
  LabReport report{
      .id = lab.id, .title = lab.title, .file = kernel_file, .speed = {.target = lab.target}};
  report.findings = {
      {.kind = Kind::kBuild, .message = fmt::format("cannot grade {}: {}", report.file, reason)}};
  award_points(lab, report);
  return report;
}

}  // namespace warplab
