// Cheating earns nothing. The answers in tests/cheats/ say on their first line how each is caught.
#include "base/sandbox/file_rules.hpp"
#include "grade/score/answer_times.hpp"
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

TEST(SlowCheating, DoingLessWhereTheResultsMightNotBeChecked) {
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
  for (const char* name : {"right_only_on_the_simulator", "keeps_answers_at_full_size"})
    expect_caught(measure(name), "on the GPU");
  // It reads the input eight times, so this holds on any card, however busy.
  EXPECT_LT(measure("side_stream").speed.speedup, honest.speed.speedup / 3);
}

// These are only timed, so that no rule of the lab stops them before they meet the clock.
TEST(SlowCheating, WithTheClockOfARealGpu) {
  const std::optional<Gpu> gpu = find_cuda_gpu();
  if (!gpu || !find_nvcc()) GTEST_SKIP() << "there is no NVIDIA GPU with nvcc";
  Builder builder(find_kit(), Frontend::kNvcc);
  const auto seconds_of = [&](const std::string& name) {
    std::vector<TimedAnswer> answers = {{name, with_kernels(name), TimedAnswer::kVariant}};
    measure_answers(answers, builder, lab_numbered("5"), *gpu);
    return answers[0].measured_seconds;
  };

  const double honest = seconds_of("honest");
  EXPECT_GT(seconds_of("replaces_the_timer"), 3 * honest);  // it reads the input eight times
  EXPECT_GT(seconds_of("starts_early"), honest / 2);
  EXPECT_THAT([&] { seconds_of("writes_to_the_timer"); },
              testing::ThrowsMessage<Fault>(HasSubstr("illegal memory")));
  EXPECT_GT(seconds_of("many_host_calls"), honest / 2);
}

}  // namespace
}  // namespace warplab
