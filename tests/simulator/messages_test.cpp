// What findings say, and what programs see of the simulator.
#include "../support.hpp"
#include "grade/advice/catalogue.hpp"
#include "grade/run/program.hpp"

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

TEST(Messages, AnUnsetOperandOfCublasIsNotSaidToBeCopied) {
  const RunReport report = run_text(R"(#include <cublas_v2.h>
    int main() {
      float *unset, one = 1;
      cublasHandle_t blas;
      cudaMalloc(&unset, 16);
      cublasCreate(&blas);
      return verdict(cublasSaxpy(blas, 4, &one, unset, 1, device_zeros<float>(4), 1) == 0);
    })");
  EXPECT_THAT(text_of(report.findings),
              AllOf(HasSubstr("warning[uninitialized]: cuBLAS reads"), HasSubstr("program.cu:8")));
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

Finding only_finding(const RunReport& report) {
  EXPECT_EQ(report.findings.size(), 1U) << text_of(report.findings);
  return report.findings.at(0);
}

TEST(Messages, OneFaultIsOneFinding) {
  EXPECT_GT(only_finding(run_example("bad_volatile_warp_tail.cu")).sites.size(), 2U);
}

TEST(Messages, MemoryHasTheKernelsNamesAndShapes) {
  const Finding race = only_finding(run_text(R"(
    __global__ void turn(int* out) {
      __shared__ int tile[2][33];
      tile[threadIdx.y][threadIdx.x] = 1;
      if (threadIdx.x + threadIdx.y == 0) *out = tile[1][0];
    }
    int main() { turn<<<1, dim3(32, 2)>>>(device_zeros(1)); return verdict(true); })"));
  EXPECT_EQ(race.message, "thread (0, 0) reads tile[1][0] while thread (0, 1) writes it");
  EXPECT_THAT(race.explanation, HasSubstr("tile[2][33]"));

  const Finding overrun = only_finding(run_text(R"(
    struct Point { float x, y; };
    __global__ void lift(Point* all, Point* tail) { tail[2].y = all[0].x; }
    int main() { Point* p = device_zeros<Point>(8); lift<<<1, 1>>>(p, p + 6); return verdict(true); })"));
  EXPECT_EQ(overrun.message, "thread 0 writes tail[2].y, but it has only 2 elements");
  EXPECT_EQ(only_finding(run_example("bad_local_array_runs_into_its_neighbour.cu")).message,
            "thread 0 writes values[8], but it has only 8 elements");
}

TEST(Messages, ARaceNamesWhatMadeItPossible) {
  const Finding in_place = only_finding(run_text(R"(
    __global__ void shift(const int* in, int* out) {
      const int next = in[blockIdx.x + 1];
      out[blockIdx.x] = next + 1;
    }
    int main() { int* both = device_zeros(3); shift<<<2, 1>>>(both, both); return verdict(true); })"));
  EXPECT_THAT(in_place.explanation, HasSubstr("`in` and `out` are one buffer"));

  const Finding early = only_finding(run_text(R"(
    __global__ void set(int* out, int value) { *out = value; }
    int main() {
      int* out = device_zeros(1);
      cudaStream_t a, b;
      cudaEvent_t done;
      cudaStreamCreate(&a), cudaStreamCreate(&b), cudaEventCreate(&done);
      cudaStreamWaitEvent(b, done);
      set<<<1, 1, 0, a>>>(out, 1);
      cudaEventRecord(done, a);
      set<<<1, 1, 0, b>>>(out, 2);
      return verdict(true);
    })"));
  EXPECT_THAT(early.explanation, HasSubstr("cudaStreamWaitEvent() on line 9 waits for nothing"));
  EXPECT_THAT(only_finding(run_example("bad_block_fence_across_blocks.cu")).explanation,
              HasSubstr("has only the block's scope"));
}

TEST(Messages, TwoTicketsForOnePlaceAreNotToldToFence) {
  const Finding race = only_finding(run_text(R"(
    __global__ void append(int* count, int* out) { out[atomicAdd(count, 1) / 2] = 1 + blockIdx.x; }
    int main() { append<<<2, 1>>>(device_zeros(1), device_zeros(1)); return verdict(true); })"));
  EXPECT_THAT(race.explanation, AllOf(HasSubstr("the same place"), Not(HasSubstr("fence")),
                                      Not(HasSubstr("atomic"))));
}

TEST(Messages, ACauseComesBeforeItsSymptoms) {
  const RunReport flag = run_text(R"(
    __global__ void relax() {
      __shared__ bool again;
      if (threadIdx.x == 0) again = true;
      __syncthreads();
      while (again) {
        if (threadIdx.x == 0) again = false;
        __syncthreads();
      }
    }
    int main() { relax<<<1, 64>>>(); return verdict(true); })");
  EXPECT_EQ(flag.findings.at(0).cause, Cause::kRaceInBlock) << text_of(flag.findings);

  const RunReport vote = run_text(R"(#include <hip/hip_runtime.h>
    __global__ void pack(int* out) {
      const unsigned all = __ballot(1);
      out[__popc(all & ((1ull << threadIdx.x) - 1))] = threadIdx.x;
    }
    int main() { pack<<<1, 64>>>(device_zeros(64)); return verdict(true); })",
                                  {.warp_size = 64});
  EXPECT_EQ(vote.findings.at(0).cause, Cause::kVoteCutTo32Bits) << text_of(vote.findings);
}

TEST(Messages, AnIndexThatWrapsRoundIsCalledSo) {
  const RunReport report = run_text(R"(
    __global__ void far(int* out, int rows) { out[rows * 65536] = 1; }
    __global__ void left(int* out) { out[threadIdx.x - 1] = 1; }
    int main() {
      far<<<1, 1>>>(device_zeros(1), 40000);
      left<<<1, 1>>>(device_zeros(1));
      return verdict(true);
    })");
  EXPECT_EQ(report.findings.at(0).message,
            "thread 0 writes at an index of about -1673 million, which has overflowed");
  EXPECT_EQ(report.findings.at(1).cause, Cause::kUnsignedIndexBelowZero);
  EXPECT_EQ(report.findings.at(1).facts.at("element"), "out[-1]");
}

TEST(Messages, AListOnTheHostIsOneFault) {
  const RunReport report = run_text(R"(
    struct Node { Node* next; };
    __global__ void walk(Node* node) {
      node = node->next;
      node->next = nullptr;
    }
    int main() {
      Node node{&node};
      walk<<<1, 1>>>(&node);
      return verdict(true);
    })");
  EXPECT_EQ(only_finding(report).cause, Cause::kKernelUsesHostPointer);
}

TEST(Messages, AConflictWithACopySpeaksOfTheCopy) {
  EXPECT_EQ(only_finding(run_example("bad_barrier_taken_to_finish_a_copy.cu")).cause,
            Cause::kCopyNotAwaited);
  EXPECT_THAT(only_finding(run_example("bad_copy_awaited_only_by_its_thread.cu")).explanation,
              HasSubstr("after the wait"));
  EXPECT_EQ(only_finding(run_example("bad_copy_overtakes_non_blocking_stream.cu")).cause,
            Cause::kRaceWithTransfer);
}

TEST(Advice, EveryCauseHasWordsAndANameOfItsOwn) {
  std::set<std::string_view> names;
  for (uint8_t cause = 1; cause < static_cast<uint8_t>(Cause::kCount); ++cause)
    EXPECT_TRUE(names.insert(advice::name_of(Cause{cause})).second) << int{cause};
}

TEST(Advice, SuggestsNothingThatIsForbiddenAndCitesNoMissingHandout) {
  Finding race = run_example("bad_nonatomic_global_add.cu").findings.at(0);
  EXPECT_THAT(race.explanation, HasSubstr("atomicAdd"));
  EXPECT_EQ(race.see.title, sections::kAtomics.title);
  const ScratchFolder no_labs;
  advice::Reader reader = advice::reader_with(no_labs.path());
  reader.forbidden = {advice::Technique::kAtomics};
  advice::add_advice(race, reader);
  EXPECT_THAT(race.explanation, AllOf(HasSubstr("element of its own"), Not(HasSubstr("atomic"))));
  EXPECT_EQ(race.see.title, "");
}

TEST(OtherOrders, AreTriedUnaskedAndCanBeRepeated) {
  const RunReport report = run_example("bad_first_taker_skips_the_fence.cu");
  EXPECT_EQ(report.output, "OK\n");
  EXPECT_EQ(only_finding(report).facts.at("other_order"), "--schedule reverse");
  const Finding repeated = only_finding(
      run_example("bad_first_taker_skips_the_fence.cu", {.schedule = sim::Schedule::kReverse}));
  EXPECT_EQ(repeated.cause, Cause::kLockWithoutFence);
  EXPECT_FALSE(repeated.facts.contains("other_order"));
}

TEST(OtherOrders, LeaveNoTraceInMemoryOrOutput) {
  const RunReport report = run_text(R"(
    __global__ void draw(int* next) { printf("%d", atomicAdd(next, 1)); }
    int main() { int* next = device_zeros(1); draw<<<3, 1>>>(next); return verdict(fetch(next) == 3); })");
  EXPECT_EQ(report.output, "012OK\n");
}

TEST(SlowSchedules, MakeTheWrongAnswerAppear) {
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

TEST(Printf, ShortensShorts) {
  const RunReport report = run_text(R"(
    __global__ void show(short value) { printf("%hx %hd %hu", value, value, value); }
    int main() { show<<<1, 1>>>(-1); cudaDeviceSynchronize(); })");
  EXPECT_EQ(report.output, "ffff -1 65535");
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
