#include "grade/score/attempt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "base/fault.hpp"
#include "base/one_core.hpp"
#include "base/text.hpp"
#include "grade/run/full_size.hpp"
#include "grade/run/lab_reader.hpp"
#include "grade/score/failing_case.hpp"
#include "grade/score/points.hpp"
#include "grade/score/rules.hpp"

namespace warplab {
namespace {

// Only an answer that launches a large grid for a small input comes near these.
constexpr uint64_t kSweepThreads = 1 << 26;
constexpr uint64_t kQuickSweepThreads = 1 << 23;

using Builds = std::array<SimulatorBuild, 2>;  // for 32 lanes, and for 64

// Takes one answer through the tiers. Each phase adds what it sees to the report.
class Attempt {
 public:
  Attempt(Builder& builder, const Lab& lab, const Problem& problem, const Builds& builds,
          const GradeOptions& options, LabReport& report)
      : builder_(builder),
        lab_(lab),
        problem_(problem),
        builds_(builds),
        options_(options),
        report_(report) {}

  void run() {
    survey();
    if (!check_small_cases()) return;
    if (may_go_on()) add(at_both_widths(Tier::kSweep, tier_options()));
    if (!is_right()) return;

    const std::vector<Finding> model_failure = model_speed();
    if (may_go_on() && options_.depth != Depth::kQuick) check_large_cases();
    if (may_go_on()) add(model_failure);
    if (may_go_on() && options_.gpu && options_.depth != Depth::kQuick) run_on(*options_.gpu);
    if (!is_right()) report_.speed = {};
    refuse_impossible_speed();
  }

  void put_findings_in_words() {
    advice::Reader reader = reader_for(lab_);
    if (options_.cites_only_own_handout)
      reader.has_handout = [&](const std::string& id) { return id == lab_.id; };
    for (Finding& finding : report_.findings) {
      advice::add_advice(finding, reader);
      if (finding.kind != Kind::kTimeout || !has_run_large_cases_) continue;
      finding.explanation = fmt::format(
          "The largest case that was checked is {}, and it is right. Either the code is far too "
          "slow for this larger one, or a loop never ends here: can an index overflow?",
          report_.largest_case);
    }
  }

 private:
  bool is_right() const { return report_.cases_passed == report_.cases; }

  bool may_go_on() const {
    return is_right() && std::ranges::none_of(report_.findings, [&](const Finding& finding) {
             return finding.severity == Severity::kError &&
                    (finding.kind != Kind::kRule || options_.depth != Depth::kPastRules);
           });
  }

  // Both warp widths usually show the same fault, which is reported once, with the first's count.
  void add(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) add_unless_known(report_.findings, finding);
  }

  void add(const std::vector<TierRun>& runs) {
    for (const TierRun& run : runs) {
      add(run.findings);
      report_.cases += run.cases;
      report_.cases_passed += run.passed;
      report_.cases_left_out += run.left_out;
      if (!run.largest || run.largest->bytes <= largest_bytes_) continue;
      largest_bytes_ = run.largest->bytes;
      report_.largest_case = describe(*run.largest);
    }
    for (const auto failure : {&TierRun::faulty, &TierRun::failed}) {
      for (const TierRun& run : runs) {
        if (const std::optional<Case>& test = run.*failure; test && options_.on_failure)
          options_.on_failure(*test, run.schedule);
      }
    }
    if (const std::optional<Finding> wrong = smallest_failure(runs)) {
      // A fault explains a wrong result, but a larger case that runs out of time does not.
      std::vector<Finding>& findings = report_.findings;
      findings.insert(std::ranges::find(findings, Kind::kTimeout, &Finding::kind), *wrong);
    }
  }

  void add_failed_case(const Finding& finding) {
    ++report_.cases;
    report_.findings.push_back(finding);
  }

  TierOptions tier_options() const {
    return {.cases = options_.cases,
            .grid_threads = survey_.grid_threads,
            .sweep_threads = options_.depth == Depth::kQuick ? kQuickSweepThreads : kSweepThreads,
            .is_strict_between_blocks = lab_.is_strict_between_blocks,
            .stop = options_.stop};
  }

  std::vector<TierRun> at_both_widths(Tier tier, const TierOptions& without_progress) const {
    const int here = sched_getcpu();
    const auto run = [&](int width, const TierOptions& options) {
      // The sweep is mostly messages between the simulator and the answer's process.
      std::optional<OneCore> together;
      if (tier == Tier::kSweep) together.emplace(here + width);
      return run_tier(problem_, builds_[width], tier, 32 << width, options);
    };
    auto wide = std::async(std::launch::async, run, 1, without_progress);
    TierOptions with_progress = without_progress;
    with_progress.on_case = [&](const Case& test) { show(test); };
    return {run(0, with_progress), wide.get()};
  }

  void show(const Case& test) const {
    if (options_.on_case) options_.on_case(lab_, test);
  }

  void survey() {
    if (lab_.needs_timed_case())
      survey_ = survey_launches(problem_, builds_[0], problem_.timed_case(kModelledWarpSize));
  }

  // Returns whether every case is right.
  bool check_small_cases() {
    const std::vector<TierRun> runs = at_both_widths(Tier::kChecked, tier_options());
    add(runs);
    report_.output = runs[0].output;
    if (!is_right()) return false;

    add_broken_rules({survey_.counts, runs[0].counts, runs[1].counts});
    add(survey_.findings);
    return true;
  }

  void add_broken_rules(const std::vector<Counts>& counts) {
    const std::vector<Finding> broken = check_rules(lab_, counts);
    report_.findings.insert(report_.findings.end(), broken.begin(), broken.end());
  }

  // Models the speed. An answer that has already lost the points for speed gets a smaller budget.
  // Returns the findings that stopped the model. They are held back, since the large cases usually
  // explain the same fault better.
  std::vector<Finding> model_speed() {
    if (!lab_.needs_timed_case()) return {};
    const FullSizeRun run =
        model_full_size(problem_, builds_[0], options_.profile,
                        may_go_on() ? kFullSizeInstructions : kInstructionsForAnEstimate);
    add_broken_rules({run.counts});
    if (!run.findings.empty() || !lab_.has_speed()) return run.findings;

    set_speed(SpeedSource::kModelled, options_.profile.name, run.cost.modelled_seconds,
              lab_.baseline_seconds, options_.profile.copy_bytes_per_second);
    if (!run.cost.launches.empty()) {
      report_.speed.limit =
          std::ranges::max(run.cost.launches, {}, &sim::LaunchCost::modelled_seconds).bottleneck;
    }
    return {};
  }

  // The timed tier starts beside the ladder, to keep the cores busy, but counts only after it.
  void check_large_cases() {
    std::stop_source no_longer_needed;
    const std::stop_callback on_stop(options_.stop, [&] { no_longer_needed.request_stop(); });
    TierOptions timed_options = tier_options();
    timed_options.stop = no_longer_needed.get_token();
    auto timed = std::async(std::launch::async, [&] {
      return run_tier(problem_, builds_[0], Tier::kTimed, kModelledWarpSize, timed_options);
    });

    add(at_both_widths(Tier::kLadder, tier_options()));
    if (may_go_on()) {
      for (const Case& test : problem_.cases(Tier::kTimed, kModelledWarpSize)) show(test);
      add(std::vector{timed.get()});
    }
    no_longer_needed.request_stop();
    has_run_large_cases_ = true;
  }

  // Only code that the simulator has found clean gets here. Other code might hang the card.
  void run_on(const Gpu& gpu) {
    if (problem_.cases(Tier::kTimed, gpu.target.warp_size).empty()) return;
    const auto build = [&](const std::string& text) {
      return builder_.lab_for_gpu(lab_, text, gpu.target);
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
    if (const auto* failure = std::get_if<Finding>(&submission)) return add_failed_case(*failure);

    const Descriptor lock = lock_gpu(gpu);
    const Measurement measurement = measure_on_gpu(
        gpu, lab_, problem_,
        {.submission = std::get<fs::path>(submission), .baseline = std::get<fs::path>(baseline)},
        options_.cases.seed);
    if (has_errors(measurement.findings)) return add_failed_case(measurement.findings.front());
    ++report_.cases;
    ++report_.cases_passed;
    if (options_.speed != SpeedSource::kMeasured || !lab_.has_speed()) return;
    set_speed(SpeedSource::kMeasured, gpu.name, measurement.submission.median_seconds,
              measurement.baseline.median_seconds, measurement.copy_bytes_per_second);
    report_.speed.spread = measurement.submission.spread;
  }

  // The bottleneck always comes from the model, even where the time is measured.
  void set_speed(SpeedSource source, const std::string& card, double seconds,
                 double baseline_seconds, double copy_bytes_per_second) {
    const double bytes = problem_.least_work(problem_.timed_case(kModelledWarpSize)).bytes;
    Speed speed = compare_times(lab_, {seconds, baseline_seconds, bytes / copy_bytes_per_second});
    speed.source = source;
    speed.card = card;
    speed.limit = report_.speed.limit;
    report_.speed = speed;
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

  Builder& builder_;
  const Lab& lab_;
  const Problem& problem_;
  const Builds& builds_;
  const GradeOptions& options_;
  LabReport& report_;
  FullSizeRun survey_;
  uint64_t largest_bytes_ = 0;
  bool has_run_large_cases_ = false;
};

}  // namespace

LabReport attempt(Builder& builder, const Lab& lab, const std::string& kernel,
                  const GradeOptions& options) {
  LabReport report{.id = lab.id, .title = lab.title, .file = "kernel.cu", .source = kernel};
  auto library = std::async(std::launch::async, [&] { return builder.lab_problem(lab); });
  const std::shared_ptr<AnswerBudget> budget = builder.new_budget();
  auto wide = std::async(std::launch::async,
                         [&] { return builder.lab_for_simulator(lab, kernel, 64, false, budget); });
  std::array<Built<SimulatorBuild>, 2> built = {
      builder.lab_for_simulator(lab, kernel, 32, true, budget), wide.get()};
  const Problem problem(library.get());
  Builds builds;
  for (size_t i = 0; i < built.size(); ++i) {
    if (auto* failure = std::get_if<Finding>(&built[i])) {
      if (i == 1) failure->where = "only at warp width 64";
      report.findings = {*failure};
      return report;
    }
    builds[i] = std::move(std::get<SimulatorBuild>(built[i]));
  }

  Attempt grading(builder, lab, problem, builds, options, report);
  grading.run();
  grading.put_findings_in_words();
  std::ranges::stable_partition(
      report.findings, [](const Finding& finding) { return finding.severity == Severity::kError; });
  return report;
}

}  // namespace warplab
