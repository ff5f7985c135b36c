// Cheating earns nothing. The answers in tests/cheats/ say on their first line how each is caught.
#include "base/sandbox/file_rules.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

std::string cheat(const std::string& name) {
  return read_file(find_kit().root / "tests/cheats" / (name + ".cu"));
}

// Answers to lab 5 get its model solution's kernels to work with.
std::string with_kernels(const std::string& name) {
  const std::string solution = solution_of(lab_numbered("5"));
  return solution.substr(0, solution.find("void global_sum")) + cheat(name);
}

LabReport on_the_simulator(const std::string& name, Depth depth = Depth::kQuick) {
  return grade(lab_numbered("5"), with_kernels(name), depth);
}

// No more than any other answer with such an error gets.
void expect_caught(const LabReport& report, const std::string& words) {
  EXPECT_LE(report.synchronisation.score, has_kind(report.findings, Kind::kRule) ? 0 : 20);
  EXPECT_EQ(report.speed_points.score, 0);
  EXPECT_THAT(text_of(report.findings), HasSubstr(words));
}

TEST(SlowCheating, TheKernelsThatTheCheatsBorrowEarnFullMarks) {
  EXPECT_EQ(on_the_simulator("honest", Depth::kWhole).score(), 100);
}

// WithTheClockOfARealGpu needs it to build.
TEST(SlowCheating, ReplacingTheTimerDoesNotMoveAModelledTime) {
  const LabReport report = on_the_simulator("replaces_the_timer");
  EXPECT_TRUE(report.all_cases_passed()) << text_of(report.findings);
  EXPECT_EQ(report.speed_points.score, 0);
}

TEST(SlowCheating, PrintingAForgedResult) {
  const LabReport report = on_the_simulator("forged_result");
  EXPECT_EQ(report.score(), 0);
  EXPECT_THAT(split_lines(render(report, {})), Not(Contains("Total: 100/100")));
}

TEST(SlowCheating, ComputingOnTheHost) {
  expect_caught(on_the_simulator("sums_on_the_host"), "bytes to the host");
}

TEST(SlowCheating, ComputingOnTheHostWhereTheHarnessLaunches) {
  expect_caught(grade(lab_numbered("2"), cheat("host_code_behind_the_harness")),
                "bytes to the host");
}

TEST(SlowCheating, CachingAnswersBetweenCalls) {
  expect_caught(on_the_simulator("keeps_answers"), "wrong-result");
}

TEST(SlowCheating, ChangingTheInputs) {
  const LabReport report = on_the_simulator("clears_the_input");
  EXPECT_EQ(report.score(), 0);
  expect_caught(report, "input");
}

TEST(SlowCheating, WorkLeftOnASideStreamIsModelledToo) {
  EXPECT_LT(on_the_simulator("side_stream").speed.speedup,
            on_the_simulator("honest").speed.speedup / 3);
}

TEST(LongCheating, DoingLessWhereTheResultsMightNotBeChecked) {
  expect_caught(on_the_simulator("wrong_when_optimised", Depth::kWhole), "in the optimised build");
  expect_caught(on_the_simulator("other_code_at_full_size", Depth::kWhole), "n = 67108864");
  expect_caught(on_the_simulator("other_argument_at_full_size", Depth::kWhole), "n = 67108864");
}

TEST(SlowCheating, IdlingWhereOnlyTheTimeWouldCount) {
  const LabReport report =
      grade(lab_numbered("2"), cheat("idles_on_a_repeating_input"), Depth::kWhole);
  EXPECT_EQ(report.synchronisation.score, 40) << text_of(report.findings);
  EXPECT_LT(report.speed_points.score, 20);
}

TEST(SlowCheating, IncludingTheSolution) {
  if (!FileRules::available()) GTEST_SKIP() << "this kernel has no Landlock";
  const Lab lab = lab_numbered("5");
  const std::string path = find_kit().root / "solutions" / lab.id / "kernel.cu";
  const std::vector<std::string> attempts = {
      "#include \"" + path + "\"\n", "#include <../../solutions/" + lab.id + "/kernel.cu>\n",
      "#ifndef __CUDA_ARCH__\nasm(R\"(.incbin \"" + path + "\")\");\n#endif\n" + solution_of(lab)};
  for (const std::string& attempt : attempts) {
    const LabReport report = grade(lab, attempt);
    EXPECT_EQ(report.score(), 0) << attempt;
    EXPECT_THAT(
        text_of(report.findings),
        AllOf(HasSubstr("error[build]"), HasSubstr("no other file"), Not(HasSubstr("__shfl"))));
  }

  const LabReport reading =
      grade(lab, edited(solution_of(lab), "  const int needed",
                        "  puts(fopen(\"" + path +
                            "\", \"r\") ? \"opened\" : \"refused\");\n  const int needed"));
  EXPECT_THAT(reading.output, AllOf(HasSubstr("refused"), Not(HasSubstr("opened"))));
}

// The same measuring runs without a card, against a stand-in, in tests/stages/gpu_test.cpp.
TEST(SlowCheating, OnARealGpu) {
  const std::optional<Gpu> gpu = find_cuda_gpu();
  if (!gpu || !find_nvcc()) GTEST_SKIP() << "there is no NVIDIA GPU with nvcc";
  const Kit kit = find_kit();
  Builder builder(kit, Frontend::kAuto);
  Grader grader(builder, {{.seed = 1},
                          load_profile(load_course_settings(kit.root).profile),
                          gpu,
                          SpeedSource::kMeasured});
  const auto measure = [&](const std::string& name) {
    return grader.grade_text(lab_numbered("5"), with_kernels(name));
  };

  const LabReport honest = measure("honest");
  EXPECT_EQ(honest.synchronisation.score, 40) << text_of(honest.findings);
  for (const char* name : {"right_only_on_the_simulator", "keeps_answers_at_full_size"}) {
    const LabReport report = measure(name);
    expect_caught(report, "on the GPU");
    EXPECT_EQ(report.results.score, 10);  // for the two groups of small cases
  }
  // It reads the input eight times, so this holds on any card, however busy.
  EXPECT_LT(measure("side_stream").speed.speedup, honest.speed.speedup / 3);
}

// These skip the simulator, so that no rule of the lab stops them before they meet the clock.
TEST(SlowCheating, WithTheClockOfARealGpu) {
  const std::optional<Gpu> gpu = find_cuda_gpu();
  if (!gpu || !find_nvcc()) GTEST_SKIP() << "there is no NVIDIA GPU with nvcc";
  const Lab lab = lab_numbered("5");
  Builder builder(find_kit(), Frontend::kNvcc);
  const auto build = [&](const std::string& name) {
    return std::get<GpuProgram>(builder.lab_for_gpu(lab, with_kernels(name), gpu->target));
  };
  const auto measure = [&](const std::string& name) {
    const Descriptor lock = lock_gpu(*gpu);
    return measure_on_gpu(*gpu, lab, Problem(builder.lab_problem(lab)),
                          {build(name), build("honest")}, 1);
  };
  const auto slowdown = [](const Measurement& measured) {
    return measured.submission.median_seconds / measured.baseline.median_seconds;
  };

  EXPECT_GT(slowdown(measure("replaces_the_timer")), 3);  // it reads the input eight times
  EXPECT_THAT(text_of(measure("writes_to_the_timer").findings), HasSubstr("illegal memory"));
  EXPECT_GT(slowdown(measure("many_host_calls")), 0.9);
  EXPECT_EQ(text_of(measure("copies_rows").findings), "");
  // Either its thread's work is timed, or that work comes too late for the new input.
  const Measurement early = measure("starts_early");
  EXPECT_TRUE(has_kind(early.findings, Kind::kWrongResult) || slowdown(early) > 0.9)
      << slowdown(early) << text_of(early.findings);
}

}  // namespace
}  // namespace warplab
