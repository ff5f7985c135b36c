// Checks traces, and the rows that are made from them, against values worked out from the kernels.
#include "../product/grading.hpp"
#include "explain/fault_steps.hpp"
#include "explain/labels.hpp"
#include "explain/page.hpp"

namespace warplab::explain {
namespace {

using testing::Pair;

// Runs a kernel of programs/scenes.cu.
TracedRun scene(const std::string& name, sim::Trace request = {}) {
  static const SimulatorBuild build =
      std::get<SimulatorBuild>(builder_for("default")->program_for_simulator(
          {{find_kit().root / "tests/explain/programs/scenes.cu"}, {}}, 32, false));
  TracedRun run{.trace = std::move(request)};
  run.findings = run_built_program(build, {.arguments = {name},
                                           .limits = {.instructions = 500'000},
                                           .shares_terminal = false,
                                           .trace = &run.trace})
                     .findings;
  return run;
}

Rows rows_of(const TracedRun& run, uint64_t block = 0, size_t launch = 0) {
  return arrange_rows(run.trace, run.trace.launches.at(launch).blocks.at(block));
}

// For each row, its line and how many threads take part.
std::vector<std::string> outline_of(const TracedRun& run, const Rows& rows) {
  std::vector<std::string> outline;
  outline.reserve(rows.list.size());
  for (const Row& row : rows.list) {
    outline.push_back(std::to_string(run.trace.places[row.place].line) + ":" +
                      std::to_string(row.threads.count()));
  }
  return outline;
}

std::vector<std::string> effects_of(const TracedRun& run, const Row& row, uint32_t thread) {
  std::vector<std::string> effects;
  for (const sim::TracedOperation* operation : row.operations) {
    for (const sim::ThreadEffect& effect : operation->effects) {
      if (effect.thread != thread) continue;
      effects.push_back(element_of(run.trace, *operation, effect) + "=" +
                        value_of(run.trace, *operation, effect));
    }
  }
  return effects;
}

std::vector<uint64_t> blocks_of(const sim::TracedLaunch& launch) {
  std::vector<uint64_t> blocks;
  blocks.reserve(launch.blocks.size());
  for (const auto& [index, block] : launch.blocks) blocks.push_back(index);
  return blocks;
}

// The row and the thread of each mark of the first fault.
std::vector<std::pair<size_t, uint32_t>> marks_in(const TracedRun& run, const Rows& rows) {
  std::vector<std::pair<size_t, uint32_t>> ends;
  for (size_t row = 0; row < rows.list.size(); ++row) {
    for (const sim::Highlight& end : rows.list[row].highlights) {
      if (end.fault == shown_faults(run).at(0).fault) ends.emplace_back(row, end.thread);
    }
  }
  return ends;
}

TEST(Trace, ATreeHasItsLevelsValuesAndFlows) {
  const TracedRun run = scene("tree");
  const Rows rows = rows_of(run);
  EXPECT_THAT(run.findings, IsEmpty());
  ASSERT_THAT(outline_of(run, rows),
              ElementsAre("8:64", "10:64", "11:32", "10:64", "11:16", "10:64", "11:8", "10:64",
                          "11:4", "10:64", "11:2", "10:64", "11:1", "13:1"));
  EXPECT_THAT(effects_of(run, rows.list[4], 3),
              testing::UnorderedElementsAre("s[3]=38", "s[19]=70", "s[3]=108"));
  EXPECT_THAT(effects_of(run, rows.list[13], 0), ElementsAre("s[0]=2016", "out[0]=2016"));
  EXPECT_EQ(rows.list[2].flows.size(), 64);
  EXPECT_THAT(rows.list[2].flows, Contains(Flow{0, 35, 3}));
  EXPECT_THAT(rows.list[4].flows, Contains(Flow{2, 19, 3}));
}

TEST(Trace, KeepsAFewBlocksButKnowsWhatAllOfThemReach) {
  const sim::TracedLaunch launch = scene("tree").trace.launches.at(0);
  EXPECT_THAT(blocks_of(launch), ElementsAre(0, 1, 4));
  ASSERT_EQ(launch.footprints.size(), 5);
  const sim::Footprint& footprint = launch.footprints[3];
  EXPECT_EQ(std::tuple(footprint.group, footprint.writes, footprint.begin, footprint.end),
            std::tuple(3, true, 12, 16));
  EXPECT_THAT(blocks_of(scene("tree", {.wanted_block = 3}).trace.launches.at(0)),
              ElementsAre(0, 1, 3, 4));
}

TEST(Trace, FindsTheTreeAmongTheShuffles) {
  const TracedRun run = scene("shuffles");
  const Rows rows = rows_of(run);
  std::vector<int> useful;
  for (const Row& row : rows.list) {
    if (row.kind != sim::TracedStep::kCollective) continue;
    if (useful.empty()) {
      EXPECT_THAT(effects_of(run, row, 2), ElementsAre("=18.5"));
    }
    useful.push_back(std::count_if(row.flows.begin(), row.flows.end(),
                                   [](const Flow& flow) { return !flow.is_wasted; }));
  }
  EXPECT_THAT(useful, ElementsAre(16, 8, 4, 2, 1));
  EXPECT_THAT(effects_of(run, rows.list.back(), 0), ElementsAre("out[0]=512"));
}

TEST(Trace, ShowsBothSidesOfABranchInTheOrderOfTheSource) {
  const TracedRun run = scene("branches");
  EXPECT_THAT(outline_of(run, rows_of(run)), ElementsAre("38:64", "39:40", "41:24", "43:64"));
}

TEST(Trace, FoldsALongLoopIntoOneRow) {
  const TracedRun run = scene("serial");
  const Rows rows = rows_of(run);
  ASSERT_THAT(outline_of(run, rows), ElementsAre("48:64", "49:64", "53:1", "55:1"));
  EXPECT_EQ(rows.list[2].rounds, 64);
  EXPECT_EQ(rows.list[2].flows.size(), 64);
}

TEST(Trace, ARaceLiesInTheBlockAndTheRoundThatTheCheckerSaw) {
  const TracedRun run = scene("late_race");
  ASSERT_EQ(run.findings.size(), 1);
  EXPECT_EQ(run.findings[0].message, "thread 5 reads s[9] while thread 9 writes it");
  EXPECT_THAT(blocks_of(run.trace.launches.at(0)), ElementsAre(0, 1, 40, 49));
  const Rows rows = rows_of(run, 40);
  ASSERT_THAT(marks_in(run, rows), ElementsAre(Pair(8, 9), Pair(9, 5)));
  EXPECT_THAT(effects_of(run, rows.list[8], 9), ElementsAre("s[9]=2"));
  EXPECT_THAT(marks_in(run, rows_of(run, 0)), IsEmpty());

  const Viewpoint point = choose_viewpoint(run, {});
  EXPECT_EQ(std::pair(point.view, point.block), std::pair(View::kWarp, uint64_t{40}));
}

TEST(Trace, LaunchesInTwoStreamsAreNotDrawnAsOrdered) {
  const TracedRun run = scene("streams");
  EXPECT_THAT(marks_in(run, rows_of(run, 0, 0)), ElementsAre(Pair(13, 0)));
  EXPECT_THAT(marks_in(run, rows_of(run, 0, 1)), ElementsAre(Pair(13, 0)));
  EXPECT_THAT(render_figure(run, choose_viewpoint(run, {.view = View::kLaunches}), ""),
              AllOf(HasSubstr("may overlap"), Not(HasSubstr("all blocks above")),
                    HasSubstr(run.findings.at(0).message)));
}

TEST(Trace, OpensAtTheBlockThatGoesOutOfBounds) {
  const TracedRun run = scene("beyond");
  const Viewpoint point = choose_viewpoint(run, {});
  EXPECT_EQ(point.block, 8);
  EXPECT_THAT(actions_of(run.trace, rows_of(run, 8).list.back()), ElementsAre("bad address"));
}

TEST(Trace, OpensAtABrokenBarrierInABlockThatWouldNotBeKept) {
  const TracedRun run = scene("skipped_barrier");
  const Viewpoint point = choose_viewpoint(run, {});
  ASSERT_EQ(point.block, 4);
  const Row row = rows_of(run, 4).list.at(point.row.value_or(kNoRow));
  EXPECT_EQ(run.trace.places[row.place].line, 69);
  EXPECT_TRUE(row.is_broken);
  EXPECT_EQ(row.threads.count(), 40);
  EXPECT_THAT(render_figure(run, point, ""), AllOf(HasSubstr("40 of 64"), HasSubstr("never come")));
  EXPECT_THAT(render_figure(run, choose_viewpoint(run, {.block = 0}), ""),
              Not(HasSubstr("never come")));
}

TEST(Trace, DrawsAFaultThatComesAfterTheRecordHasEnded) {
  const TracedRun run = scene("late_overrun");
  const Viewpoint point = choose_viewpoint(run, {});
  const Row row = rows_of(run).list.at(point.row.value_or(kNoRow));
  EXPECT_EQ(run.trace.places[row.place].line, 78);
  EXPECT_EQ(point.thread, 31);
  EXPECT_TRUE(row.follows_gap);
}

TracedRun trace_text(const std::string& source) {
  const ScratchFolder folder;
  write_file(folder.path() / "program.cu", source);
  return trace_program(*builder_for("default"),
                       {.sources = {{folder.path() / "program.cu"}}, .shares_terminal = false}, {});
}

TEST(Trace, FollowsTheThreadsOfARaceThatComesAfterTheRecordHasEnded) {
  const TracedRun run = trace_text(R"(__device__ int out[64];
    __global__ void late() {
      __shared__ int slot;
      for (int round = 0; round < 500; ++round) {
        if (threadIdx.x == 0) slot = round;
        if (round < 499) __syncthreads();
        if (threadIdx.x == 40) out[0] = slot;
        __syncthreads();
      }
    }
    int main() { late<<<1, 64>>>(); })");
  const FaultPicture picture = picture_of(run.trace, run.findings.at(0));
  EXPECT_THAT(picture.threads, ElementsAre("thread 0 of block 0", "thread 40 of block 0"));
  std::vector<std::string> words;
  words.reserve(picture.rows.size());
  for (const FaultRow& row : picture.rows) words.push_back(row.words);
  EXPECT_THAT(words, ElementsAre("block barrier", "writes slot ← 499",
                                 testing::StartsWith("missing: __syncthreads()"), "reads slot"));
}

TEST(Trace, ValuesHaveTheirDeclaredTypesAndALoopAllItsRounds) {
  const TracedRun run = trace_text(R"(__device__ float in[1000];
    __global__ void typed(unsigned* big, signed char* small, float4* four) {
      *big = 3000000002u;
      *small = -2;
      four[1] = make_float4(1, 2, 3, 4.5f);
      __syncthreads();
      float sum = 0;
      for (int i = 0; i < 1000; ++i)
        sum += in[i];
    }
    int main() {
      char* all;
      cudaMalloc(&all, 64);
      typed<<<1, 1>>>((unsigned*)all, (signed char*)all + 4, (float4*)all + 1);
      cudaFree(all);
    })");
  const Rows rows = rows_of(run);
  std::vector<std::string> effects;
  for (const Row& row : rows.list)
    std::ranges::copy(effects_of(run, row, 0), std::back_inserter(effects));
  EXPECT_THAT(effects,
              testing::IsSupersetOf({"big[0]=3000000002", "small[0]=-2", "four[1].w=4.5"}));
  EXPECT_EQ(rows.list.back().rounds, 1000U);
}

TEST(Trace, AVectorsStoreBelongsToItsOwnLine) {
  const Lab lab = lab_numbered("6");
  const std::string solution = solution_of(lab);
  const TracedRun run = trace_lab(*builder_for("default"), lab, solution, 1024, {});
  const Row row = rows_of(run, 0, 2).list.back();
  ASSERT_THAT(actions_of(run.trace, row), ElementsAre("write out"));
  EXPECT_THAT(std::string(split_lines(solution).at(run.trace.places[row.place].line - 1)),
              HasSubstr("(out + i) = values;"));
}

TEST(Trace, AnEndlessKernelIsCutShortAndSaysSo) {
  const TracedRun run = scene("endless");
  EXPECT_THAT(error_kinds(run.findings), ElementsAre("timeout"));
  const Rows rows = rows_of(run);
  EXPECT_THAT(rows.list.size(), AllOf(testing::Gt(20), testing::Le(161)));
  // No warp may seem idle only because its record has ended.
  for (const Row& row : std::span(rows.list).first(rows.list.size() - 1))
    EXPECT_EQ(row.threads.count(), 1024);
  EXPECT_EQ(rows.list.back().kind, sim::TracedStep::kUnrecorded);
  EXPECT_THAT(render_figure(run, choose_viewpoint(run, {}), ""), HasSubstr("steps are left out"));
}

TEST(Trace, OfManyLaunchesKeepsTheFirstAndTheWanted) {
  const TracedRun run = scene("many", {.wanted_launch = 77});
  EXPECT_EQ(run.trace.launch_count, 100);
  ASSERT_EQ(run.trace.launches.size(), 13);
  EXPECT_EQ(run.trace.launches.back().number, 77);
  EXPECT_THAT(render_figure(run, {}, ""), HasSubstr("87 of the launches are left out"));
}

TEST(Trace, AWarpOf64LanesScansInSixRounds) {
  const Lab lab = lab_numbered("4");
  const TracedRun run =
      trace_lab(*builder_for("default"), lab, solution_of(lab), 256, {.warp_size = 64});
  EXPECT_THAT(run.findings, IsEmpty());
  std::vector<size_t> readers;
  for (const Row& row : rows_of(run).list) {
    if (actions_of(run.trace, row) == std::vector<std::string>{"read scratch"})
      readers.push_back(row.threads.count() / 4);
  }
  EXPECT_THAT(readers, ElementsAre(63, 62, 60, 56, 48, 32, 63));
}

}  // namespace
}  // namespace warplab::explain
