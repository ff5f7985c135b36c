// Other courses' assignments work as labs: parts, policies, host buffers, data and hidden cases.
#include <nlohmann/json.hpp>

#include "grade/report/json.hpp"
#include "grade/score/verify.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

LabReport grade_with(const Lab& lab, const std::string& kernel, const GradeOptions& options,
                     Frontend frontend = Frontend::kAuto) {
  Builder builder(find_kit(), frontend);
  return Grader(builder, options).grade_text(lab, kernel);
}

GradeOptions with_hidden(HiddenUse use, Depth depth = Depth::kQuick) {
  GradeOptions options = options_for(depth);
  options.hidden = use;
  return options;
}

std::vector<int> scores_of_parts(const LabReport& report) {
  std::vector<int> scores;
  for (const LabReport& part : report.each_part()) scores.push_back(part.score());
  return scores;
}

class OtherCourse : public testing::TestWithParam<std::string> {};

TEST_P(OtherCourse, HasALabThatVerifies) {
  const Assignment assignment(GetParam());
  const Lab lab = assignment.lab();
  for (const ShippedAnswer& shipped : find_shipped_answers(lab, assignment.root() / "solutions")) {
    const LabReport report = grade_with(lab, read_file(shipped.file),
                                        with_hidden(HiddenUse::kShownIfPresent, Depth::kWhole));
    EXPECT_EQ(check_grade(shipped, report), std::nullopt) << shipped.file << render(report, {});
  }
}

INSTANTIATE_TEST_SUITE_P(SlowAssignments, OtherCourse,
                         testing::Values("bfs", "circles", "softmax", "spmv", "vector-add"),
                         [](const auto& info) { return replace_all(info.param, "-", "_"); });

TEST(Parts, AreScoredApartAndAreSectionsInTheJson) {
  const Assignment softmax("softmax");
  EXPECT_EQ(grade(softmax.lab(), softmax.answer("only_part_b.cu")).score(), 70);
  const LabReport report = grade(softmax.lab(), softmax.answer("part_a_crashes.cu"));
  EXPECT_THAT(scores_of_parts(report), ElementsAre(0, 70));
  EXPECT_THAT(render(report, {}), AllOf(HasSubstr("softmax: 70/100"), HasSubstr("row maxima: 0/30"),
                                        HasSubstr("(in row maxima; ")));

  const nlohmann::json lab = nlohmann::json::parse(to_json(Report{.labs = {report}}))["labs"][0];
  EXPECT_EQ(lab["parts"]["results"].dump(), R"({"max_score":35,"score":20})");
  EXPECT_EQ(lab["sections"][0]["name"], "row maxima");
  EXPECT_EQ(lab["sections"][1]["score"], 70);
  EXPECT_EQ(lab["losses"][0]["section"], "row maxima");
}

TEST(Parts, EachGivePartialCreditAndTheirCasesCanBeRepeated) {
  const Assignment softmax("softmax");
  const std::string overruns =
      edited(softmax.answer(), "if (threadIdx.x == 0) out[blockIdx.x] = top",
             "if (threadIdx.x == 0) out[blockIdx.x] = top, out[99] = 0");
  softmax.edit("lab.toml", "results = 15, synchronisation = 15",
               "results = 6, synchronisation = 24");
  const LabReport report = grade(softmax.lab(), overruns);
  EXPECT_THAT(scores_of_parts(report), ElementsAre(15, 70));

  GradeOptions options = options_for(Depth::kQuick);
  options.only_case = report.findings.at(0).repeat;
  EXPECT_THAT(error_kinds(grade_with(softmax.lab(), overruns, options).findings),
              ElementsAre("out-of-bounds"));
}

TEST(SlowParts, DoNotPayForHostCodeThatHangsInAnother) {
  const Assignment softmax("softmax");
  const std::string hangs =
      edited(softmax.answer(), "maxima<<<", "for (volatile int i = 0;;) i = 1; maxima<<<");
  GradeOptions options = options_for(Depth::kQuick);
  options.has_64_lanes = false;
  EXPECT_THAT(scores_of_parts(grade_with(softmax.lab(), hangs, options)), ElementsAre(0, 70));
}

TEST(Parts, MayScoreSeveralTimedCases) {
  const Assignment circles("circles");
  write_file(circles.folder() / "lab.toml",
             "format = 2\ntitle = 'Circles'\n[points]\nresults = 10\nspeed = 90\n"
             "[speed]\ntarget = 2\nbaseline_microseconds = [1000, 1, 1000]\n");
  const LabReport report = grade(circles.lab(), circles.answer());
  EXPECT_EQ(report.score(), 70);
  ASSERT_EQ(report.speed_points.losses.size(), 1);
  EXPECT_THAT(report.speed_points.losses[0].reason, HasSubstr("scene biglittle"));
}

TEST(Policy, MakesARaceAWarningOrADeduction) {
  const Assignment bfs("bfs");
  bfs.edit("cases.cpp", "1 << 18", "2000");
  const auto synchronisation = [&] {
    return grade(bfs.lab(), bfs.answer("textbook.cu")).synchronisation.score;
  };
  EXPECT_EQ(synchronisation(), 30);
  bfs.edit("lab.toml", "\"warning\"", "7");
  EXPECT_EQ(synchronisation(), 23);
  bfs.edit("lab.toml", "global-race = 7", "");
  EXPECT_EQ(synchronisation(), 10);
}

TEST(Policy, MakesALeakADeductionAnErrorOrByDefaultAWarning) {
  const Assignment add("vector-add");
  const auto report = [&] { return grade(add.lab(), add.answer("leaks.cu")); };
  EXPECT_THAT(render(report(), {}), AllOf(HasSubstr("90/100"), HasSubstr("technique        10/20"),
                                          HasSubstr("-10  this lab's deduction for: leak")));
  add.edit("lab.toml", "leak = 10", "leak = 'error'");
  EXPECT_THAT(error_kinds(report().findings), ElementsAre("leak"));
  add.edit("lab.toml", "leak = 'error'", "");
  EXPECT_THAT(render(report(), {}), AllOf(HasSubstr("100/100"), HasSubstr("warning[leak]")));
}

TEST(Policy, TakesADeductionOnceForTheWholeLab) {
  const Assignment softmax("softmax");
  softmax.edit("lab.toml", "[[hints]]", "[findings]\nleak = 40\n[[hints]]");
  std::string leaks = softmax.answer();
  for (const std::string launch : {"maxima<<<", "normalise<<<"})
    leaks = edited(leaks, launch, "void* kept; cudaMalloc(&kept, 4); " + launch);
  EXPECT_THAT(scores_of_parts(grade(softmax.lab(), leaks)), ElementsAre(0, 60));
}

TEST(Policy, OfOneWarpWidthAcceptsCodeFor32Lanes) {
  const ScratchFolder course;
  write_file(course.path() / "course.toml", "format = 1\nwarp_widths = [32]\n");
  GradeOptions options = options_for(Depth::kQuick);
  options.has_64_lanes = load_course_settings(course.path()).has_64_lanes;
  const Lab lab = lab_numbered("3");
  const LabReport report =
      grade_with(lab, solution_of(lab, "mistakes/mask_of_32_bits.cu"), options);
  EXPECT_TRUE(report.is_clean());
  EXPECT_THAT(render(report, {}), Not(HasSubstr("and 64")));

  write_file(course.path() / "course.toml", "format = 1\nwarp_widths = [64]\n");
  EXPECT_THAT(
      [&] { load_course_settings(course.path()); },
      testing::ThrowsMessage<Fault>(HasSubstr("course.toml:2: 'warp_widths' must be [32] or")));
}

TEST(SlowHostBuffers, EarnNothingForWorkOnTheHost) {
  const Assignment add("vector-add");
  // This adds on the host, and sends the sums through a kernel.
  const std::string laundered =
      edited(edited(add.answer(), "a[i] + b[i]", "a[i]"), "  cudaMemcpy(da, a,",
             "  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];\n  cudaMemcpy(da, c,");
  for (const std::string& cheat : {add.answer("adds_on_the_host.cu"), laundered}) {
    const LabReport report = grade(add.lab(), cheat, Depth::kWhole);
    EXPECT_EQ(report.score(), 0);
    EXPECT_EQ(report.findings.at(0).cause, Cause::kDoneOnHost);
  }
  // Inputs from a file are the same for every seed.
  add.edit("cases.cpp", "const Data& data, Random& random) {",
           "const Data& data, Random&) { Random random(1);");
  EXPECT_EQ(grade(add.lab(), laundered).score(), 0);
  EXPECT_EQ(grade(add.lab(), add.answer()).score(), 100);
}

TEST(HostBuffers, MayBeStagedPinnedOrFinishedOnTheHost) {
  const Assignment add("vector-add");
  const std::string staged = R"(#include <cstring>
    #include "lab.hpp"
    __global__ void add(const float* a, float* sums, int n) {
      const int i = blockIdx.x * 256 + threadIdx.x;
      if (i < n) sums[i] += a[i];
    }
    void vector_add(const float* a, const float* b, float* c, int n) {
      float *da, *sums;
      cudaMallocManaged(&da, 4 * n);
      cudaMallocHost(&sums, 4 * n);
      memcpy(da, a, 4 * n);
      memcpy(sums, b, 4 * n);
      sums[n - 1] += a[n - 1];
      add<<<n / 256 + 1, 256>>>(da, sums, n - 1);
      cudaHostRegister(c, 4 * n, 0);
      cudaMemcpyAsync(c, sums, 4 * n, cudaMemcpyDefault);
      cudaDeviceSynchronize();
      cudaHostUnregister(c);
      cudaFree(da);
      cudaFreeHost(sums);
    })";
  const LabReport report = grade(add.lab(), staged, Depth::kWhole);
  EXPECT_EQ(report.score(), 100) << render(report, {});
  EXPECT_THAT(
      text_of(grade(add.lab(), edited(staged, "  memcpy(da", "((float*)b)[0] = 0; memcpy(da"))
                  .findings),
      HasSubstr("the input b[0] was changed"));
}

TEST(HiddenCases, CountOnlyWhereTheyAreRunAndShowNothingOfThemselves) {
  const Assignment softmax("softmax");
  const std::string answer =
      edited(edited(softmax.answer(), "top = warp_max(row, columns);",
                    "top = fmaxf(0, warp_max(row, columns));"),
             "  float sum = 0;", "  float sum = 0;\n  if (row[0] < -99) printf(\"%f\", row[0]);");
  const LabReport at_home = grade(softmax.lab(), answer);
  EXPECT_EQ(at_home.score(), 100);
  EXPECT_THAT(render(at_home, {}), HasSubstr("also has hidden cases"));

  const LabReport recorded =
      grade_with(softmax.lab(), answer, with_hidden(HiddenUse::kConcealed, Depth::kWhole));
  EXPECT_THAT(scores_of_parts(recorded), ElementsAre(30, 25));
  EXPECT_THAT(render(recorded, {}) + to_json(Report{.labs = {recorded}}),
              AllOf(HasSubstr("a hidden case shows this"), Not(HasSubstr("731.2")),
                    Not(HasSubstr("file = 2")), Not(HasSubstr("NaN"))));
  EXPECT_THAT(
      text_of(grade_with(softmax.lab(), answer, with_hidden(HiddenUse::kShownIfPresent)).findings),
      AllOf(HasSubstr("is NaN"), HasSubstr("file = 2, warp width 32, a hidden case")));

  fs::remove_all(softmax.lab().hidden_folder());
  EXPECT_THAT([&] { grade_with(softmax.lab(), answer, with_hidden(HiddenUse::kConcealed)); },
              testing::ThrowsMessage<LabFault>(HasSubstr("it has hidden cases, and there is no")));
}

std::string answer_with_libraries() {
  return R"(#include <thrust/device_vector.h>
    #include <thrust/transform.h>
    #include <cub/block/block_reduce.cuh>
    #include "lab.hpp"
    void vector_add(const float* a, const float* b, float* c, int n) {
      thrust::device_vector<float> x(a, a + n), y(b, b + n);
      thrust::transform(x.begin(), x.end(), y.begin(), y.begin(),
                        [] __host__ __device__(float p, float q) { return p + q; });
      thrust::copy(y.begin(), y.end(), c);
    })";
}

TEST(Libraries, NeedNvcc) {
  const Assignment add("vector-add");
  add.edit("lab.toml", "[points]", "allow_libraries = true\n[points]");
  EXPECT_THAT(
      [&] {
        grade_with(add.lab(), answer_with_libraries(), options_for(Depth::kQuick),
                   Frontend::kClang);
      },
      testing::ThrowsMessage<LabFault>(HasSubstr("compiler = \"nvcc\"")));
}

TEST(LongLibraries, MayBeAllowed) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  const Assignment add("vector-add");
  add.edit("lab.toml", "[points]", "allow_libraries = true\n[points]");
  const LabReport report =
      grade_with(add.lab(), answer_with_libraries(), options_for(Depth::kWhole), Frontend::kNvcc);
  EXPECT_EQ(report.score(), 100) << render(report, {});
}

}  // namespace
}  // namespace warplab
