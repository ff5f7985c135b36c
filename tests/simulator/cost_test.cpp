// The counters on kernels small enough to count by hand, and what the model must get right whatever
// its constants.
#include <fmt/core.h>

#include "../support.hpp"
#include "base/fault.hpp"
#include "base/text.hpp"
#include "course/profile_file.hpp"
#include "course/profile_fit.hpp"
#include "course/selection.hpp"
#include "grade/run/case_runner.hpp"
#include "grade/run/plan.hpp"
#include "grade/run/program.hpp"
#include "grade/score/answer_file.hpp"

namespace warplab {
namespace {

fs::path shipped_profile() { return find_kit().root / "profiles/h100.toml"; }

// The launches of cost_kernels.cu, by kernel.
const sim::LaunchCost& launch(const std::string& kernel) {
  static const RunReport report = [] {
    const sim::CardProfile profile = load_profile(shipped_profile());
    return run_program(*builder_for("default"),
                       {.sources = {{find_kit().root / "tests/simulator/cost_kernels.cu"}, {}},
                        .profile = &profile,
                        .shares_terminal = false});
  }();
  const auto found = std::ranges::find(report.launches, kernel, &sim::LaunchCost::kernel);
  if (found == report.launches.end())
    throw Fault(kernel + " was not launched:\n" + text_of(report.findings));
  return *found;
}

uint64_t count(const std::string& kernel, const std::string& counter) {
  return launch(kernel).counters.at(counter);
}

TEST(Counters, SectorsFollowTheAddresses) {
  EXPECT_EQ(count("coalesced", "global_load_sectors"), 4);
  EXPECT_EQ(count("coalesced", "global_store_sectors"), 4);
  EXPECT_EQ(count("shifted_and_strided", "global_load_sectors"), 5);
  EXPECT_EQ(count("shifted_and_strided", "global_store_sectors"), 32);
}

TEST(Counters, AFullWarpHasAllLanesActive) {
  EXPECT_EQ(count("coalesced", "active_lanes"), 32 * count("coalesced", "warp_instructions"));
  EXPECT_EQ(count("coalesced", "launches"), 1);
}

TEST(Counters, OnlyDifferentWordsOfOneBankConflict) {
  EXPECT_EQ(count("column", "bank_conflicts"), 31);
  EXPECT_EQ(count("padded_column", "bank_conflicts"), 0);
}

TEST(Counters, BarriersAndShufflesCountOnceAWarp) {
  EXPECT_EQ(count("exchange", "barriers"), 3 * 2);
  EXPECT_EQ(count("exchange", "shuffles"), 3 * 2 * 2);
}

TEST(Counters, AtomicsContendWithinAWarp) {
  EXPECT_EQ(count("four_queues", "atomics"), 32);
  EXPECT_EQ(count("four_queues", "atomic_contention"), 28);
}

TEST(Counters, LinesAddUpToTheLaunch) {
  for (const auto& [counter, total] : launch("exchange").counters) {
    if (counter == "launches") continue;
    uint64_t sum = 0;
    for (const auto& [line, counters] : launch("exchange").lines) sum += counters.at(counter);
    EXPECT_EQ(sum, total) << counter;
  }
}

double cycles(const std::string& kernel) {
  const sim::CardProfile card = load_profile(shipped_profile());
  return (launch(kernel).modelled_seconds - card.launch_seconds) * card.cycles_per_second;
}

double busy_cycles(const std::string& kernel, const std::string& unit) {
  return launch(kernel).utilisation.at(unit) * cycles(kernel);
}

// 32 loads of one cycle become 8 of two.
TEST(Model, MergesSharedLoadsOnlyWhereTheyAreKnownToBeAligned) {
  EXPECT_NEAR(busy_cycles("padded_row", "load_store") - busy_cycles("aligned_row", "load_store"),
              16, 1);
}

// Each kernel has four loads, which find their buffer in L2.
TEST(Model, OverlapsGuardedLoadsUnlessAnAtomicNeedsABranch) {
  const double one_load = load_profile(shipped_profile()).l2_cycles;
  EXPECT_GT(cycles("guarded_atomics") - cycles("nested_guards"), 2 * one_load);
}

TEST(Model, ScatteredAtomicsDoNotHideAContendedOne) {
  EXPECT_GT(cycles("counter_among_others"), 0.95 * cycles("one_counter"));
}

sim::Cost model(const std::string& lab_name, const std::string& file, const std::string& from = "",
                const std::string& to = "") {
  const Kit kit = find_kit();
  const Lab lab = select_labs(kit.root, {lab_name}).front();
  const auto builder = builder_for("default");
  const auto build = std::get<SimulatorBuild>(builder->lab_for_simulator(
      lab, replace_all(read_answer(kit.root / file), from, to), 32, true));
  const Problem problem(builder->lab_problem(lab));
  const Answer answer{.lab = lab, .problem = problem, .builds = {&build}};
  const sim::CardProfile card = load_profile(shipped_profile());
  Run estimate = Plan(answer, 1).estimate(card);
  estimate.keeps_workload = true;
  const RunResult run = execute(answer, estimate);
  if (has_errors(run.findings)) throw Fault(text_of(run.findings));
  return run.cost;
}

TEST(Model, ASampleIsRepeatableAndScalesToTheGrid) {
  const sim::Cost cost = model("2", "labs/02-tree-reduction/baseline.cu");
  EXPECT_EQ(cost.launches.at(0).counters.at("global_load_sectors"), (1 << 26) / 8);
  EXPECT_EQ(cost.modelled_seconds,
            model("2", "labs/02-tree-reduction/baseline.cu").modelled_seconds);
}

TEST(Model, NamesTheLimitAndItsLine) {
  const std::string file = "labs/01-scalar-product/baseline.cu";
  const sim::Bottleneck limit = model("1", file).launches.at(0).bottleneck;
  const std::string source = read_file(find_kit().root / file);
  EXPECT_THAT(limit.what, HasSubstr("atomics"));
  EXPECT_THAT(std::string(split_lines(source).at(limit.line.line - 1)), HasSubstr("atomicAdd"));
}

TEST(Model, BadShapesAndUncoalescedLoadsCostTime) {
  const sim::Cost good = model("1", "solutions/01-scalar-product/kernel.cu");
  EXPECT_EQ(good.launches.at(0).bottleneck.what, "memory bandwidth");
  for (const auto& [from, to] : {std::pair{"BLOCKS = 1024", "BLOCKS = 64"},
                                 {"BLOCK_SIZE = 256", "BLOCK_SIZE = 8"},
                                 {"WALK = kGridStride", "WALK = kChunks"}}) {
    const sim::Cost bad = model("1", "bench/variants/01-scalar-product/sums.cu", from, to);
    EXPECT_GT(bad.modelled_seconds, 2 * good.modelled_seconds) << to;
  }
}

TEST(Model, ABlockThatIsCutShortStandsForItsWholeWalk) {
  const sim::LaunchCost walk =
      model("1", "bench/variants/01-scalar-product/sums.cu", "BLOCKS = 1024", "BLOCKS = 1")
          .launches.at(0);
  EXPECT_NEAR(static_cast<double>(walk.counters.at("global_load_sectors")), 2.0 * (1 << 26) / 8,
              1e5);
  EXPECT_THAT(walk.bottleneck.what, HasSubstr("too few threads"));
}

// The times are those measured on an H100.
TEST(Model, ChargesForPrintingAndForFreeingInTheCall) {
  const sim::Cost printing = model("1", "tests/answers/01-2d-warpsize-printf.cu");
  EXPECT_EQ(printing.launches.back().bottleneck.what, "printf");
  EXPECT_NEAR(printing.modelled_seconds, 3084e-6, 300e-6);
  EXPECT_NEAR(model("6", "tests/answers/06-blelloch-recursive.cu").modelled_seconds, 725e-6,
              100e-6);
}

TEST(Model, ReadsABufferThatFitsInL2FromMemoryOnce) {
  const sim::LaunchCost product = model("10", "labs/10-matrix-product/baseline.cu").launches.at(0);
  EXPECT_LT(product.utilisation.at("memory") * product.modelled_seconds, 10e-6);
}

// The times in these four are those measured on an H100.
TEST(Model, WritesDelayTheLoadsThatABarrierWaitsFor) {
  const sim::Cost cost =
      model("8", "bench/variants/08-transpose/tiles.diff", "BLOCK_ROWS = 16", "BLOCK_ROWS = 32");
  EXPECT_NEAR(cost.modelled_seconds, 318e-6, 32e-6);
}

TEST(Model, StoresMergeWhereWarpsMostlyCompute) {
  const sim::Cost cost = model("9", "solutions/09-stencil/alternatives/cells_in_registers.cu");
  EXPECT_NEAR(cost.modelled_seconds, 104e-6, 30e-6);
}

TEST(Model, AtomicsQueueWithStores) {
  const sim::Cost cost = model("11", "bench/variants/11-compaction/staged.diff",
                               "BLOCK_SIZE = 128;\nconstexpr int WARPS = BLOCK_SIZE / WARP_SIZE;\n"
                               "constexpr int ROUNDS = 8",
                               "BLOCK_SIZE = 64, WARPS = 2, ROUNDS = 4");
  EXPECT_NEAR(cost.modelled_seconds, 326e-6, 50e-6);
}

TEST(Model, ANarrowLookBackHoldsBlocksUp) {
  const sim::Cost narrow =
      model("12", "bench/variants/12-single-pass-scan/one_lane_looks_back.diff");
  EXPECT_NEAR(narrow.modelled_seconds, 365e-6, 65e-6);
  EXPECT_EQ(narrow.launches.at(0).bottleneck.what, "blocks that wait for earlier blocks");
  EXPECT_NEAR(model("12", "solutions/12-single-pass-scan/kernel.cu").modelled_seconds, 211e-6,
              20e-6);
}

// The times are an H100's.
TEST(Model, SmallTilesLookFarBack) {
  EXPECT_NEAR(
      model("12", "bench/variants/12-single-pass-scan/int4_1024_serial.cu").modelled_seconds,
      1308e-6, 200e-6);
}

TEST(Model, RunsThatThreadsWriteSlowlyCostL2AFill) {
  EXPECT_NEAR(model("11", "bench/variants/11-compaction/count_then_reread.cu").modelled_seconds,
              1136e-6, 280e-6);
}

TEST(Model, ALoopHasToMakeItsManyPredicatesAgain) {
  EXPECT_NEAR(model("9", "bench/variants/09-stencil/warp_shuffles.cu").modelled_seconds, 56e-6,
              6e-6);
}

// Each of 32 warps makes 64 products, which are twice the size of the one that a profile times.
TEST(Model, TensorCoresLimitALoopOfProducts) {
  const sim::CardProfile card = load_profile(shipped_profile());
  const double least =
      32 * 64 * 2 * card.time_of(sim::InstructionClass::kMatrix).cycles / card.cycles_per_second;
  EXPECT_GT(launch("tile_products").modelled_seconds, least + card.launch_seconds);
  EXPECT_LT(launch("tile_products").modelled_seconds, 1.5 * least + card.launch_seconds);
  EXPECT_EQ(launch("tile_products").bottleneck.what, "the rate of the tensor cores");
  EXPECT_EQ(count("tile_products", "shuffles"), 32 * 64);
}

TEST(Model, StoresToOneFlagQueueAsAtomicsDo) {
  EXPECT_GT(launch("one_flag").modelled_seconds,
            2640 * 8 * load_profile(shipped_profile()).integer_atomic_seconds);
}

TEST(Model, BlocksShareTheirTicketsEvenIfNotAllOfThemFit) {
  EXPECT_NEAR(model("12", "bench/variants/12-single-pass-scan/ticket_loop.cu").modelled_seconds,
              207e-6, 40e-6);
}

// No front end unrolls this loop, whose counter is a size_t.
TEST(Model, UnrollsALoopWithAConstantStrideUnlessItIsToldNotTo) {
  const std::string file = "bench/variants/05-global-reduction/few_blocks_serial_end.cu";
  EXPECT_NEAR(model("5", file).modelled_seconds, 260e-6, 40e-6);
  EXPECT_GT(model("5", file, "  for (size_t", "#pragma unroll 1\n  for (size_t").modelled_seconds,
            600e-6);
}

TEST(Model, APragmaKeepsTheInstructionsOnItsLine) {
  const ptx::Module module =
      ptx::parse(".version 7.0\n.entry k() { .pragma \"nounroll\"; exit;\n}");
  ASSERT_EQ(module.functions.at(0).statements.size(), 1);
  EXPECT_TRUE(module.functions[0].statements[0].follows_nounroll);
}

TEST(Model, ALongSumKeepsFewOfItsTermsInRegisters) {
  EXPECT_NEAR(model("6", "bench/variants/06-device-scan/rows_with_carry.cu").modelled_seconds,
              498e-6, 60e-6);
}

TEST(Model, AStoreJoinsOnlyTheLastOneToItsLine) {
  EXPECT_NEAR(model("11", "bench/variants/11-compaction/atomic_per_thread.cu").modelled_seconds,
              319e-6, 40e-6);
}

TEST(Model, ACopyToTheHostCostsAWait) {
  const auto with_copies = [](int copies) {
    const std::string start = "float* scratch, int n) {";
    const std::string loop = fmt::format(
        "for (int i = 0, x; i < {}; ++i) cudaMemcpy(&x, in, 4, cudaMemcpyDeviceToHost);", copies);
    return model("5", "solutions/05-global-reduction/kernel.cu", start, start + loop)
        .modelled_seconds;
  };
  EXPECT_GT(with_copies(10) - with_copies(0), 9 * load_profile(shipped_profile()).wait_seconds);
}

TEST(Model, AFillOfManyRowsIsOneOperation) {
  const auto with_fill = [](const std::string& fill) {
    const std::string start = "float* scratch, int n) {";
    return model("5", "solutions/05-global-reduction/kernel.cu", start, start + fill)
        .modelled_seconds;
  };
  EXPECT_DOUBLE_EQ(with_fill("cudaMemset2D(scratch, 8, 0, 4, 256);"),
                   with_fill("cudaMemset(scratch, 0, 1024);"));
}

TEST(Model, SharesTheTimeOutAmongTheLines) {
  const std::string file = "labs/01-scalar-product/baseline.cu";
  const sim::LaunchCost cost = model("1", file).launches.at(0);
  double sum = 0;
  for (const auto& [line, share] : cost.time_shares) sum += share;
  EXPECT_NEAR(sum, 1, 1e-6);
  EXPECT_GT(cost.time_shares.at(cost.bottleneck.line), 0.5);
}

// ptxas gives this kernel 128 registers.
TEST(Model, RegistersLimitOccupancy) {
  const sim::Occupancy occupancy =
      model("10", "bench/variants/10-matrix-product/register_tiles.diff", "SUMS = 1", "SUMS = 8")
          .launches.at(0)
          .occupancy;
  EXPECT_NEAR(occupancy.registers, 128, 32);
  EXPECT_LE(occupancy.share, 0.25);
}

TEST(SlowFit, FindsAConstantThatDiffersFromAnH100s) {
  const sim::Cost cost = model("3", "labs/03-subgroup-reduction/baseline.cu");
  const sim::CardProfile usual = load_profile(shipped_profile());
  sim::CardProfile slower = usual;
  slower.issue_cycles *= 1.5;
  const double seconds = sim::seconds_for(*cost.workload, slower);
  ASSERT_GT(seconds, 1.15 * cost.modelled_seconds);

  const std::vector<MeasuredWorkload> times(4, {cost.workload.get(), seconds});
  const sim::CardProfile fitted = fit_profile(usual, times, 2);
  EXPECT_NEAR(sim::seconds_for(*cost.workload, fitted), seconds, 0.03 * seconds);
  EXPECT_GT(fitted.issue_cycles, 1.1 * usual.issue_cycles);
  EXPECT_EQ(fitted.polling_factor, usual.polling_factor);
}

}  // namespace
}  // namespace warplab
