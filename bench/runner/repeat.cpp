// warplab bench repeat: how much the measured speedup of one answer varies between gradings.
#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "benchmarks.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/score/answer_times.hpp"

namespace warplab {

// The answer is the model solution with the shortest time, since noise affects that one most.
ExitStatus bench_repeat() {
  constexpr int kGradings = 10;
  constexpr double kRepeatGoal = 0.02;

  const Kit kit = find_kit();
  const GradeOptions options =
      grade_options(kit, {.backend = Backend::kCuda, .speed = SpeedPolicy::kMeasured});
  const Lab lab = std::ranges::min(timed_labs(select_labs(kit.root, {})), {}, [](const Lab& each) {
    return each.goals().front().baseline_seconds / each.first_target();
  });
  const TimedAnswer answer = shipped_answers(kit, lab)[1];
  Builder builder(kit, Frontend::kAuto);
  Grader grader(builder, options);

  std::vector<double> speedups;
  for (int grading = 0; grading < kGradings; ++grading) {
    const Speed speed = grader.grade_text(lab, answer.source).speed;
    if (speed.source != SpeedSource::kMeasured)
      throw Fault(answer.name + " gets no measured speed");
    fmt::print("{}: {:.1f} us, {:.3f}x, measured on an {}\n", answer.name, speed.seconds * 1e6,
               speed.speedup, speed.card);
    std::fflush(stdout);
    speedups.push_back(speed.speedup);
  }
  const double range = std::ranges::max(speedups) / std::ranges::min(speedups) - 1;
  fmt::print("{} gradings lie within {:.2f}% of each other (goal {:.0f}%)\n", kGradings,
             100 * range, 100 * kRepeatGoal);
  return success_if(range <= kRepeatGoal);
}

}  // namespace warplab
