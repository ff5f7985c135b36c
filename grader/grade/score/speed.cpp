#include "grade/score/speed.hpp"

#include <fmt/core.h>

#include <future>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "grade/report/named_scores.hpp"
#include "grade/run/plan.hpp"
#include "grade/score/points.hpp"

namespace warplab {
namespace {

double floor_seconds(const Problem& problem, double copy_bytes_per_second) {
  return problem.least_work(problem.timed_case(32)).bytes / copy_bytes_per_second;
}

}  // namespace

std::vector<Speed> untimed_speeds(const Part& part) {
  std::vector<Speed> speeds;
  speeds.reserve(part.goals.size());
  for (const SpeedGoal& goal : part.goals) speeds.push_back({.target = goal.target});
  return speeds;
}

Speed modelled_speed(const Answer& answer, const RunResult& timed) {
  const sim::CardProfile& card = *timed.run.card;
  const SpeedGoal& goal = answer.part.goals.at(timed.run.goal);
  Speed speed = compare_times(goal.target,
                              {seconds_at_full_size(answer.problem, timed), goal.baseline_seconds,
                               floor_seconds(answer.problem, card.copy_bytes_per_second)});
  speed.source = SpeedSource::kModelled;
  speed.card = card.name;
  speed.timed_case = describe(answer.problem.timed_case(32));
  if (const Case& test = timed.calls[0].test; test.tier != Tier::kTimed)
    speed.extrapolated_from = describe(test);
  speed.is_sampled = !timed.run.is_judged();
  if (!timed.cost.launches.empty()) {
    speed.limit =
        std::ranges::max(timed.cost.launches, {}, &sim::LaunchCost::modelled_seconds).bottleneck;
  }
  return speed;
}

std::variant<Speed, Finding> measured_speed(const Answer& answer, size_t goal, Builder& builder,
                                            const std::string& source, const Gpu& gpu,
                                            uint64_t seed) {
  const Lab& lab = answer.lab;
  const auto build = [&](const std::string& text) {
    return builder.lab_for_gpu(lab, text, gpu.target);
  };
  auto building = std::async(std::launch::async, [&] {
    return answer.part.has_speed() ? build(to_plain_utf8(read_file(lab.baseline()))) : GpuProgram{};
  });
  const Built<GpuProgram> submission = build(source);
  const Built<GpuProgram> baseline = building.get();
  if (const auto* failure = std::get_if<Finding>(&baseline)) {
    throw LabFault(lab.id, fmt::format("its baseline.cu does not build for the GPU: {}\n{}",
                                       failure->message, failure->output));
  }
  if (const auto* failure = std::get_if<Finding>(&submission)) return *failure;

  const Descriptor lock = lock_gpu(gpu);
  const Measurement measurement = measure_on_gpu(
      gpu, lab, answer.problem,
      {.submission = std::get<GpuProgram>(submission), .baseline = std::get<GpuProgram>(baseline)},
      seed);
  if (has_errors(measurement.findings)) return measurement.findings.front();
  if (!answer.part.has_speed()) return Speed{};
  Speed speed =
      compare_times(answer.part.goals.at(goal).target,
                    {measurement.submission.median_seconds, measurement.baseline.median_seconds,
                     floor_seconds(answer.problem, measurement.copy_bytes_per_second)});
  speed.source = SpeedSource::kMeasured;
  speed.card = gpu.name;
  speed.timed_case = describe(answer.problem.timed_case(gpu.target.warp_size));
  speed.spread = measurement.submission.spread;
  return speed;
}

std::optional<Finding> refuse_if_impossible(const Speed& speed) {
  if (speed.source == SpeedSource::kNone || !is_impossibly_fast(speed)) return std::nullopt;
  return Finding{.kind = Kind::kRule,
                 .message = fmt::format(
                     "the {} time of {:.1f} us is impossible: just moving the data takes {:.1f} us",
                     name_of(speed.source), speed.seconds * 1e6, speed.floor_seconds * 1e6),
                 .explanation = "Every call must do all the work, on the input that it is given."};
}

std::string baseline_microseconds(const LabReport& baseline) {
  std::vector<std::string> times;
  for (const Speed& speed : baseline.each_speed()) {
    if (speed.source != SpeedSource::kModelled) {
      throw Fault(fmt::format(
          "the baseline of {} gets no modelled time, since {}. If it is right but runs for too "
          "long, give the lab a least_work (docs/writing-a-lab.md)",
          full_name_of(baseline),
          baseline.findings.empty() ? "it is too slow" : baseline.findings.front().message));
    }
    times.push_back(fmt::format("{:.1f}", speed.seconds * 1e6));
  }
  return times.size() == 1 ? times.front() : "[" + join_with(times, ", ") + "]";
}

}  // namespace warplab
