// What findings say, and what programs see of the simulator.
#include "../support.hpp"
#include "finding/sections.hpp"
#include "run/program.hpp"

namespace warplab {
namespace {

RunReport run_file(const fs::path& file, ProgramRun request = {}) {
  request.sources = {{file}, {find_kit().root / "tests/programs"}};
  request.shares_terminal = false;
  return run_program(*builder_for("default"), request);
}

RunReport run_example(const std::string& name, const ProgramRun& request = {}) {
  return run_file(find_kit().root / "tests/programs" / name, request);
}

RunReport run_text(const std::string& source, const ProgramRun& request = {}) {
  const ScratchFolder folder;
  write_file(folder.path() / "program.cu", "#include \"program.cuh\"\n" + source);
  return run_file(folder.path() / "program.cu", request);
}

TEST(Messages, ARaceNamesBothThreadsBothLinesAndTheElement) {
  const RunReport report = run_example("bad_block0_sums_partials_same_launch.cu");
  ASSERT_EQ(report.findings.size(), 1U);
  const Finding& race = report.findings[0];
  EXPECT_EQ(race.message,
            "thread 0 of block 0 reads partial[1] while thread 0 of block 1 writes it");
  EXPECT_EQ(race.sites.size(), 2U);
  EXPECT_EQ(race.see.title, sections::kBlocks.title);
}

TEST(Messages, ARaceAcrossWarpsAsksForABlockBarrierThoughLanesRaceToo) {
  EXPECT_THAT(text_of(run_example("bad_no_barrier_in_loop.cu").findings),
              AllOf(HasSubstr("__syncthreads()"), Not(HasSubstr("__syncwarp"))));
}

TEST(Messages, ADeadlockSaysWhoWaitsForWhat) {
  EXPECT_THAT(text_of(run_example("bad_grid_barrier_hang.cu").findings),
              AllOf(HasSubstr("thread 0 waits for arrived[0] to change"), HasSubstr("255 threads"),
                    HasSubstr("18944")));
}

TEST(Messages, AMillionRacesAreOneFinding) {
  const RunReport report = run_text(R"(
    __global__ void bump(int* out) { *out += 1; }
    int main() { bump<<<4096, 256>>>(device_zeros(1)); return verdict(true); })");
  ASSERT_THAT(error_kinds(report.findings), ElementsAre("global-race"));
  EXPECT_EQ(report.findings[0].severity, Severity::kError);
  EXPECT_GE(report.findings[0].count, 1'000'000U);
  EXPECT_LE(report.findings.size(), 2U);  // and the lanes of one store write the same value
}

TEST(Messages, AFaultInsideALibraryIsBlamedOnTheStudentsLine) {
  const RunReport report = run_text(R"(#include <algorithm>
    __global__ void largest(const int* in, int* out) {
      out[0] = std::max(in[0], in[4]);
    }
    int main() { largest<<<1, 1>>>(device_input(4), device_zeros(1)); return verdict(true); })");
  ASSERT_THAT(error_kinds(report.findings), ElementsAre("out-of-bounds"));
  EXPECT_THAT(report.findings[0].sites[0].file, testing::EndsWith("program.cu"));
  EXPECT_EQ(report.findings[0].sites[0].line, 4);
}

TEST(Messages, AnEndlessKernelStopsAtTheLimit) {
  const RunReport report = run_text(R"(
    __global__ void count(int* out) { for (;;) ++*out; }
    int main() { count<<<1, 1>>>(device_zeros(1)); return verdict(true); })",
                                    {.limits = {.instructions = 100'000}});
  EXPECT_THAT(error_kinds(report.findings), ElementsAre("timeout"));
}

TEST(Schedules, MakeTheWrongAnswerAppear) {
  for (const char* name : {"bad_volatile_warp_tail.cu", "bad_warp_scan_no_syncwarp.cu"}) {
    EXPECT_EQ(run_example(name).output, "OK\n") << name;
    EXPECT_EQ(run_example(name, {.schedule = sim::Schedule::kForward}).output, "WRONG\n") << name;
  }
  EXPECT_EQ(run_example("bad_shuffle_as_memory_barrier.cu").output, "OK\n");
  EXPECT_EQ(run_example("bad_nonatomic_global_add.cu").output, "OK\n");
  EXPECT_EQ(
      run_example("bad_nonatomic_global_add.cu", {.schedule = sim::Schedule::kRandom, .seed = 1})
          .output,
      "WRONG\n");
}

TEST(Printf, FormatsAsTheHostDoesAndAppearsAfterTheWait) {
  const RunReport report = run_text(R"(
    __global__ void greet() {
      printf("%2d|%-5.2f|%s|%c|%lld|%#x|%*u|100%%\n", threadIdx.x, 1.5f, "text", 'c', -(1ll << 40), 255, 3, 7u);
    }
    int main() { greet<<<1, 2>>>(); puts("launched"); cudaDeviceSynchronize(); puts("done"); })");
  EXPECT_EQ(report.output,
            "launched\n 0|1.50 |text|c|-1099511627776|0xff|  7|100%\n 1|1.50 "
            "|text|c|-1099511627776|0xff|  7|100%\ndone\n");
  EXPECT_THAT(report.findings, IsEmpty());
}

TEST(Hip, RunsAtBothWidths) {
  const std::string source = R"(#include <hip/hip_runtime.h>
    __global__ void count(int* out) {
      int lanes = 1;
      for (int d = warpSize / 2; d > 0; d /= 2) lanes += __shfl_down(lanes, d);
      const unsigned long long votes = __ballot(1);
      if (hipThreadIdx_x == 0) *out = lanes * 100 + __popcll(votes);
    }
    int main() {
      int* out = device_zeros(1);
      hipLaunchKernelGGL(count, dim3(1), dim3(128), 0, 0, out);
      hipDeviceProp_t card;
      hipGetDeviceProperties(&card, 0);
      printf("%d %d\n", fetch(out), card.warpSize);
      hipFree(out);
    })";
  EXPECT_EQ(run_text(source).output, "3232 32\n");
  EXPECT_EQ(run_text(source, {.warp_size = 64}).output, "6464 64\n");
}

TEST(Handouts, HaveEverySectionThatAFindingCites) {
  const fs::path root = find_kit().root;
  for (const Section& section : sections::kAll) {
    EXPECT_THAT(read_file(root / section.file),
                HasSubstr("\n## " + std::string(section.title) + "\n"));
  }
}

}  // namespace
}  // namespace warplab
