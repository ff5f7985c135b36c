// Wrong answers get the right grade, and a message that points at the cause.
#include "grading.hpp"

#include "base/parallel.hpp"
#include "grade/score/points.hpp"

namespace warplab {
namespace {

TEST(LongGrading, DeletingAnyBarrierFromAModelSolutionIsCaught) {
  struct Mutant {
    Lab lab;
    std::string text;
    size_t position;
  };
  std::vector<Mutant> mutants;
  for (const Lab& lab : all_labs(find_kit().root)) {
    const std::string solution = solution_of(lab);
    if (!lab.has_speed()) continue;  // a first kernel has no barrier
    const size_t before = mutants.size();
    for (const std::string barrier : {"__syncthreads();", "__syncwarp();"}) {
      for (size_t at = solution.find(barrier); at != std::string::npos;
           at = solution.find(barrier, at + 1)) {
        mutants.push_back({lab, std::string(solution).erase(at, barrier.size()), at});
      }
    }
    EXPECT_GT(mutants.size(), before) << lab.id;
  }
  in_parallel(
      mutants.size(), [&](size_t i) { return grade(mutants[i].lab, mutants[i].text); },
      [&](size_t i, const LabReport& report) {
        EXPECT_THAT(error_kinds(report.findings), Contains("shared-race"))
            << report.id << " at byte " << mutants[i].position;
        EXPECT_LE(report.score(), 50);
      });
}

std::string findings_of_mistake(const std::string& number, const std::string& name) {
  const Lab lab = lab_numbered(number);
  return text_of(grade(lab, solution_of(lab, "mistakes/" + name)).findings);
}

TEST(SlowGrading, PointsAtTheCause) {
  EXPECT_THAT(findings_of_mistake("2", "drops_last_element.cu"),
              AllOf(HasSubstr("last element"), HasSubstr("n = 1,")));
  EXPECT_THAT(findings_of_mistake("2", "only_powers_of_two.cu"), HasSubstr("powers of two"));
  EXPECT_THAT(findings_of_mistake("3", "assumes_32_lanes.cu"),
              AllOf(HasSubstr("assumes 32 lanes"), HasSubstr("warp width 64")));
  EXPECT_THAT(findings_of_mistake("3", "mask_of_32_bits.cu"), HasSubstr("assumes 32 lanes"));
  EXPECT_THAT(findings_of_mistake("4", "swapped_operands.cu"), HasSubstr("does not commute"));
}

TEST(Grading, NamesAMissingDeviceMark) {
  const Lab lab = lab_numbered("3");
  const LabReport report =
      grade(lab, edited(solution_of(lab), "__device__ float warp_sum", "float warp_sum"));
  EXPECT_THAT(report.findings.at(0).explanation, HasSubstr("Is __global__ missing"));
  EXPECT_THAT(report.findings.at(0).output, Not(HasSubstr("common/simulator")));
}

TEST(Grading, PutsAStrayIndexBeforeTheRacesThatItCauses) {
  const Lab lab = lab_numbered("4");
  const LabReport report = grade(lab, edited(solution_of(lab), "lane >= distance", "true"));
  ASSERT_THAT(error_kinds(report.findings), Contains("shared-race"));
  EXPECT_EQ(report.findings.front().kind, Kind::kOutOfBounds);
}

TEST(SlowGrading, TriesOtherOrdersOfATicket) {
  const Lab lab = lab_numbered("1");
  const std::string right = edited(solution_of(lab), "atomicAdd(result, block_sum);", R"(
    static __device__ float sums[MAX_BLOCKS];
    static __device__ unsigned finished;
    sums[blockIdx.x] = block_sum;
    __threadfence();
    if (atomicInc(&finished, gridDim.x - 1) != gridDim.x - 1) return;
    __threadfence();
    for (int block = 0; block < gridDim.x; ++block) *result += sums[block];)");
  EXPECT_THAT(grade(lab, right).findings, IsEmpty());

  // This takes the block that finishes last to be the last of the grid.
  const LabReport report = grade(lab, edited(right, "block < gridDim.x", "block <= blockIdx.x"));
  EXPECT_LT(report.results.score, report.results.max_score);
  EXPECT_THAT(report.findings.at(0).where, HasSubstr("--schedule reverse"));
}

TEST(Grading, AdvisesNothingThatTheLabForbids) {
  const Lab lab = lab_numbered("2");
  const LabReport report = grade(lab, R"(#include "lab.hpp"
    __global__ void block_sums(const float* in, float* out, int n) { out[0] = threadIdx.x; })");
  ASSERT_EQ(report.findings.at(0).cause, Cause::kRaceOnOneElement) << text_of(report.findings);
  EXPECT_THAT(report.findings[0].explanation, Not(HasSubstr("atomic")));
}

// Three passes of 256 cover 2^24 elements.
TEST(SlowGrading, CatchesPartialSumsThatAreLostOnlyInLargeCases) {
  const Lab lab = lab_numbered("5");
  std::string answer = solution_of(lab);
  answer = answer.substr(0, answer.find("// Sets out[b]")) + R"(
    __global__ void pass(const float* in, float* out, int n) {
      const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
      const float sum = block_sum(i < n ? in[i] : 0.0f);
      if (threadIdx.x == 0) out[blockIdx.x] = sum;
    }
    void global_sum(const float* in, float* result, float* scratch, int n) {
      const int first = (n + 255) / 256, second = (first + 255) / 256;
      pass<<<first, 256>>>(in, scratch, n);
      pass<<<second, 256>>>(scratch, scratch + first, first);
      pass<<<1, 256>>>(scratch + first, result, second);
    })";
  const LabReport report = grade(lab, answer, Depth::kWhole);
  EXPECT_THAT(error_kinds(report.findings), ElementsAre("wrong-result"));
  EXPECT_LT(report.results.score, 20);
}

TEST(SlowGrading, RefusesAnAnswerThatSkipsTheWorkAtFullSize) {
  const Lab lab = lab_numbered("5");
  const LabReport report = grade(lab, edited(solution_of(lab), "  const int needed",
                                             "  if (n > 1 << 24) n /= 8;\n  const int needed"));
  EXPECT_THAT(text_of(report.findings), HasSubstr("n = 67108864"));
  EXPECT_LT(report.results.score, 20);
}

// So few blocks keep the memory busy only because the compiler unrolls their loop.
TEST(Grading, ASmallGridIsModelledAsNvccWouldBuildIt) {
  const Lab lab = lab_numbered("5");
  EXPECT_EQ(grade(lab, edited(solution_of(lab), "MAX_BLOCKS = 1024", "MAX_BLOCKS = 512")).score(),
            100);
}

TEST(Grading, IgnoresAnAnswersOwnMain) {
  const Lab lab = lab_numbered("2");
  EXPECT_EQ(grade(lab, solution_of(lab) + "int main() { puts(\"done\"); }\n").score(), 100);
}

TEST(SlowGrading, SaysWhatAnAnswerMayInclude) {
  const Submission work;
  for (const std::string header :
       {"\"mine.cuh\"", "<cub/warp/warp_reduce.cuh>", "<cuda/std/limits>"}) {
    work.save("2", "#include " + header + "\n" + solution_of(lab_numbered("2")));
    for (const std::string frontend : {"clang", "nvcc"}) {
      if (frontend == "nvcc" && !find_nvcc()) continue;
      EXPECT_THAT(
          warplab({"grade", "2", "--quick", "--frontend", frontend, "--from", work.root()}).output,
          AllOf(HasSubstr("error[build]: kernel.cu may include its lab's"),
                Not(HasSubstr("--frontend"))))
          << header << " with " << frontend;
    }
  }
}

// Spelt out, the name of this function would take hundreds of megabytes.
TEST(Grading, AHugeNameGetsAShortError) {
  for (const std::string use :
       {"__device__ void helper(D<25>::t*);\n"
        "__global__ void block_sums(const float*, float*, int) { helper(nullptr); }",
        "void helper(D<25>::t*);\nvoid caller() { helper(nullptr); }\n"
        "__global__ void block_sums(const float*, float*, int) {}"}) {
    const Submission work;
    work.save("2", R"(#include "lab.hpp"
      template <class A, class B> struct P {};
      template <int N> struct D { using t = P<typename D<N - 1>::t, typename D<N - 1>::t>; };
      template <> struct D<0> { using t = int; };
      )" + use);
    const Outcome outcome = warplab({"grade", "2", "--quick", "--from", work.root()});
    EXPECT_THAT(outcome.output, HasSubstr("is used but never defined"));
    EXPECT_LT(outcome.output.size(), 2000);
    EXPECT_LT(outcome.peak_bytes, 400 << 20);
  }
}

TEST(Grading, AWarningCostsNothing) {
  const Lab lab = lab_numbered("2");
  const LabReport report = grade(lab, edited(solution_of(lab), "    if (t < distance) {",
                                             "    if (t >= distance) return;\n    {"));
  EXPECT_THAT(text_of(report.findings), HasSubstr("warning[barrier-divergence]"));
  EXPECT_EQ(report.synchronisation.score, 40);
}

TEST(Grading, ASeedRepeatsTheReport) {
  const Lab lab = lab_numbered("2");
  const std::string mistake = solution_of(lab, "mistakes/missing_barrier.cu");
  EXPECT_EQ(render(grade(lab, mistake, Depth::kQuick, 7), {}),
            render(grade(lab, mistake, Depth::kQuick, 7), {}));
}

int speed_points(double seconds, double baseline_seconds, double floor_seconds) {
  LabReport report{.cases_passed = 1,
                   .cases = 1,
                   .speed = compare_times(3, {seconds, baseline_seconds, floor_seconds})};
  report.speed.source = SpeedSource::kMeasured;
  award_points(Part{.points = {20, 40, 40}}, report);
  return report.speed_points.score;
}

TEST(Points, SpeedRisesEvenlyToTheTarget) {
  EXPECT_EQ(speed_points(24, 12, 1), 0);
  EXPECT_EQ(speed_points(12, 12, 1), 0);
  EXPECT_EQ(speed_points(6, 12, 1), 20);
  EXPECT_EQ(speed_points(4.01, 12, 1), 39);
  EXPECT_EQ(speed_points(4, 12, 1), 40);
  EXPECT_EQ(speed_points(1, 12, 1), 40);
}

TEST(Points, TheTargetNeverAsksForMoreThanTheMemoryAllows) {
  EXPECT_EQ(speed_points(11.4, 23, 10), 40);  // the target is 2 here
  EXPECT_EQ(speed_points(15.3, 23, 10), 20);
  EXPECT_EQ(speed_points(11.4, 11, 10), 40);  // slower than the baseline, but near the floor
  EXPECT_EQ(speed_points(11.6, 11, 10), 0);
  EXPECT_TRUE(is_impossibly_fast({.seconds = 4.9, .floor_seconds = 10}));
  EXPECT_FALSE(is_impossibly_fast({.seconds = 5.1, .floor_seconds = 10}));
}

TEST(Grading, AdviceOnAnotherOrderIsInWholeSentences) {
  const Lab lab = lab_numbered("12");
  const LabReport report = grade(lab, solution_of(lab, "mistakes/block_index_for_a_ticket.diff"));
  EXPECT_THAT(report.findings.at(0).explanation, HasSubstr("waiting one. Cards tend to start"));
}

}  // namespace
}  // namespace warplab
