// Every program in tests/programs must get the verdict on its first line, whatever the compiler and
// whatever the schedule.
#include <fmt/core.h>

#include <set>

#include "../support.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "grade/run/program.hpp"

namespace warplab {
namespace {

struct Variation {
  sim::Schedule schedule;
  uint64_t seed;
};

std::vector<fs::path> programs_in(const char* folder) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(find_kit().root / folder)) {
    if (file.extension() == ".cu") files.push_back(file);
  }
  std::sort(files.begin(), files.end());
  return files;
}

// Returns the verdict in the form that a program's first line uses.
std::string verdict_of(const RunReport& report) {
  std::string verdict;
  for (const std::string& kind : error_kinds(report.findings))
    verdict += (verdict.empty() ? "" : " and ") + kind;
  if (!verdict.empty()) return verdict;
  if (report.output != "OK\n" || report.exit_code != 0) return "a wrong answer";
  return report.findings.empty() ? "clean"
                                 : fmt::format("warning {}", name_of(report.findings[0].kind));
}

std::string mismatch_in(const fs::path& file, const RunReport& report,
                        const std::string& expected) {
  const std::string source = read_file(file);
  const std::vector<std::string_view> lines = split_lines(source);
  const std::string verdict = verdict_of(report);
  if (("|" + expected + "|").find("|" + verdict + "|") == std::string::npos) {
    return fmt::format("expected {}, got {}", expected, verdict);
  }
  const auto is_marked = [&](const SourceLine& site) {
    return site.file == file.string() &&
           lines.at(site.line - 1).find("// here") != std::string::npos;
  };
  const bool blames_marked_line =
      report.findings.empty() ||
      std::any_of(report.findings[0].sites.begin(), report.findings[0].sites.end(), is_marked);
  return blames_marked_line ? "" : "no marked line is blamed";
}

std::string check(Builder& builder, const fs::path& file, const std::vector<Variation>& variations,
                  int warp_size = 32) {
  const Built<SimulatorBuild> built = builder.program_for_simulator({{file}, {}}, warp_size, false);
  if (const auto* failure = std::get_if<Finding>(&built)) return text_of({*failure});
  const std::string first_line(split_lines(read_file(file))[0]);
  const std::string expected = first_line.substr(first_line.find(':') + 2);
  for (const Variation& variation : variations) {
    const RunReport report =
        run_built_program(std::get<SimulatorBuild>(built), {.warp_size = warp_size,
                                                            .schedule = variation.schedule,
                                                            .seed = variation.seed,
                                                            .shares_terminal = false});
    if (const std::string mismatch = mismatch_in(file, report, expected); !mismatch.empty()) {
      return fmt::format("schedule {}, seed {}: {}\n{}{}", static_cast<int>(variation.schedule),
                         variation.seed, mismatch, report.output, text_of(report.findings));
    }
  }
  return "";
}

class Programs : public testing::TestWithParam<const char*> {};

TEST_P(Programs, GetTheirVerdicts) {
  const std::unique_ptr<Builder> builder = builder_for(GetParam());
  if (!builder) GTEST_SKIP() << GetParam() << " is not installed";
  std::vector<Variation> variations = {{sim::Schedule::kLockstep, 0}};
  if (std::string_view(GetParam()) == "default") {
    variations.insert(variations.end(), {{sim::Schedule::kForward, 0},
                                         {sim::Schedule::kReverse, 0},
                                         {sim::Schedule::kRandom, 1},
                                         {sim::Schedule::kRandom, 2}});
  }
  const std::vector<fs::path> files = programs_in("tests/programs");
  ASSERT_GE(files.size(), 70U);
  in_parallel(
      files.size(), [&](size_t i) { return check(*builder, files[i], variations); },
      [&](size_t i, const std::string& mismatch) {
        EXPECT_EQ(mismatch, "") << files[i].filename();
      });
}

TEST_P(Programs, GetTheirVerdictsAt64Lanes) {
  const std::unique_ptr<Builder> builder = builder_for(GetParam());
  if (!builder) GTEST_SKIP() << GetParam() << " is not installed";
  const std::vector<fs::path> files = programs_in("tests/programs/wide");
  ASSERT_THAT(files, Not(IsEmpty()));
  for (const fs::path& file : files)
    EXPECT_EQ(check(*builder, file, {{sim::Schedule::kLockstep, 0}}, 64), "") << file.filename();
}

INSTANTIATE_TEST_SUITE_P(SlowCompiler, Programs, testing::Values("default"));
INSTANTIATE_TEST_SUITE_P(LongCompilers, Programs,
                         testing::Values("clang++-14", "clang++-22", "nvcc"));

fs::path program_named(const char* name) { return find_kit().root / "tests/programs" / name; }

void expect_ok(const char* compiler, const ProgramSources& sources, int warp_size) {
  const std::unique_ptr<Builder> builder = builder_for(compiler);
  if (!builder) GTEST_SKIP() << compiler << " is not installed";
  const RunReport report =
      run_program(*builder, {.sources = sources, .warp_size = warp_size, .shares_terminal = false});
  EXPECT_EQ(verdict_of(report), "clean") << report.output << text_of(report.findings);
}

ProgramSources project() {
  const fs::path folder = program_named("project");
  return {{folder / "main.cpp", folder / "filter.cu", folder / "portable.hip"},
          {folder / "include"}};
}

TEST(EverydayCuda, AProjectRunsAt64Lanes) { expect_ok("default", project(), 64); }
TEST(LongToolkit, AProjectRunsWithTheToolkitsRuntimeHeaders) { expect_ok("nvcc", project(), 32); }
TEST(EverydayCuda, CooperativeGroupsWorkAt64Lanes) {
  expect_ok("default", {{program_named("ok_cooperative_groups.cu")}, {}}, 64);
}

class Optimiser : public testing::TestWithParam<const char*> {};

TEST_P(Optimiser, KeepsWhatNvccLetsPass) {
  const std::unique_ptr<Builder> builder = builder_for(GetParam());
  if (!builder) GTEST_SKIP() << GetParam() << " is not installed";
  SimulatorBuild build = std::get<SimulatorBuild>(
      builder->program_for_simulator({{program_named("ok_what_nvcc_lets_pass.cu")}}, 32, true));
  build.ptx = build.optimised_ptx;
  const RunReport report =
      run_built_program(build, {.checks = sim::Checks::kNone, .shares_terminal = false});
  EXPECT_EQ(report.output, "OK\n") << text_of(report.findings);
}

INSTANTIATE_TEST_SUITE_P(Compiler, Optimiser, testing::Values("default"));
INSTANTIATE_TEST_SUITE_P(LongCompilers, Optimiser,
                         testing::Values("clang++-14", "clang++-22", "nvcc"));

TEST(EverydayCuda, ARepeatedLaunchIsReplayedOnlyOnTheSameMemory) {
  std::set<uint64_t> launches_run;
  ProgramRun request{.sources = {{program_named("ok_timing_loops.cu")}, {}},
                     .shares_terminal = false};
  request.checks = sim::Checks::kNone;
  request.on_progress = [&](const sim::Progress& progress) {
    launches_run.insert(progress.launch);
  };
  const RunReport report = run_program(*builder_for("default"), request);
  EXPECT_EQ(verdict_of(report), "clean") << report.output << text_of(report.findings);
  EXPECT_THAT(launches_run, ElementsAre(1, 2, 5, 9, 13, 17, 18, 19, 20));
}

TEST(EverydayCuda, HostCodeIsOptimisedOnlyWithoutChecksAndIfThatIsSafe) {
  const ScratchFolder folder;
  const auto output_of = [&](const std::string& more, sim::Checks checks) {
    write_file(folder.path() / "main.cpp",
               "#include <stdio.h>\n" + more +
                   "\nint main() {\n#ifdef __OPTIMIZE__\nputs(\"optimised\");\n#endif\n}");
    return run_program(*builder_for("default"), {.sources = {{folder.path() / "main.cpp"}},
                                                 .checks = checks,
                                                 .shares_terminal = false})
        .output;
  };
  EXPECT_EQ(output_of("", sim::Checks::kNone), "optimised\n");
  EXPECT_EQ(output_of("", sim::Checks::kAll), "");
  EXPECT_EQ(
      output_of("int greet() { puts(\"hello\"); } auto greets = (greet(), 0);", sim::Checks::kNone),
      "hello\n");
}

TEST(EverydayCuda, AnAbsentLaneGivesZeroAndIsStillReported) {
  const RunReport report =
      run_program(*builder_for("default"),
                  {.sources = {{program_named("bad_sum_counts_on_absent_lanes.cu")}, {}},
                   .shares_terminal = false});
  EXPECT_EQ(report.output, "OK\n");
  EXPECT_THAT(error_kinds(report.findings), ElementsAre("warp-mask"));
}

// These take long to build, so each is built once, and misuses its library when given an argument.
void expect_verdicts(const char* name, const std::map<std::string, std::string>& misuses,
                     const char* compiler = "nvcc") {
  const std::unique_ptr<Builder> builder = builder_for(compiler);
  if (!builder) GTEST_SKIP() << compiler << " is not installed";
  const fs::path file = program_named(name);
  const Built<SimulatorBuild> built = builder->program_for_simulator({{file}, {}}, 32, false);
  if (const auto* failure = std::get_if<Finding>(&built)) FAIL() << text_of({*failure});
  const auto expect = [&](ProgramRun run, const std::string& verdict) {
    run.shares_terminal = false;
    const RunReport report = run_built_program(std::get<SimulatorBuild>(built), run);
    EXPECT_EQ(mismatch_in(file, report, verdict), "") << text_of(report.findings);
  };
  expect({}, "clean");
  expect({.schedule = sim::Schedule::kReverse}, "clean");
  for (const auto& [argument, verdict] : misuses) expect({.arguments = {argument}}, verdict);
}

TEST_P(Programs, MisuseTensorCores) {
  expect_verdicts("misuses/tensor_cores.cu",
                  {{"unset_row", "uninitialized"},
                   {"past_the_end", "out-of-bounds"},
                   {"short_warp", "warp-mask"},
                   {"own_tile", "warp-mask"},
                   {"odd_stride", "misaligned"},
                   {"no_barrier", "shared-race"},
                   {"odd_row", "misaligned"}},
                  GetParam());
}

TEST_P(Programs, MisuseCublas) {
  expect_verdicts("misuses/cublas.cu",
                  {{"host_pointer", "host-pointer"},
                   {"past_the_end", "out-of-bounds"},
                   {"short_stride", "invalid-launch"},
                   {"other_stream", "global-race"},
                   {"no_wait", "global-race"},
                   {"scale", "unsupported"}},
                  GetParam());
}

// A feature is refused when the program is built, if the compiler does not know its names, and
// otherwise when the call is reached.
TEST_P(Programs, AreToldOfAMissingFeatureWithItsLine) {
  const std::unique_ptr<Builder> builder = builder_for(GetParam());
  if (!builder) GTEST_SKIP() << GetParam() << " is not installed";
  const std::map<std::string, std::string> programs = {
      {"textures", "\nint main() { cudaTextureObject_t t = 0; cudaDestroyTextureObject(t); }"},
      {"cuRAND's host functions (curandGenerate)",
       "#include <curand.h>\nint main() { curandGenerate(0, 0, 0); }"},
      {"MPI", "\n#include <mpi.h>\nint main() { MPI_Finalize(); }"},
      {"OpenMP", "#include <omp.h>\nint main() { return omp_get_thread_num(); }"},
      {"the driver API", "#include <cuda.h>\nint main() { cuInit(0); }"},
      {"launches from a kernel",
       "__global__ void inner() {}\n__global__ void outer() { inner<<<1, 1>>>(); }"}};
  const ScratchFolder folder;
  const fs::path file = folder.path() / "main.cu";
  for (const auto& [feature, text] : programs) {
    write_file(file, text);
    const Finding finding =
        run_program(*builder, {.sources = {{file}}, .shares_terminal = false}).findings.at(0);
    EXPECT_EQ(finding.kind, Kind::kUnsupported) << feature;
    EXPECT_THAT(finding.message, HasSubstr(feature));
    if (feature == "MPI") continue;  // its line depends on whether MPI is installed
    EXPECT_THAT(finding.sites, ElementsAre(SourceLine{file, 2})) << feature;
  }
}

TEST(LongToolkit, ALaunchInClustersIsRefusedEvenIfItsResultIsIgnored) {
  const std::unique_ptr<Builder> builder = builder_for("nvcc");
  if (!builder) GTEST_SKIP() << "nvcc is not installed";
  const ScratchFolder folder;
  write_file(folder.path() / "main.cu", R"(__global__ void kernel() {}
    int main() {
      cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
      cluster.val.clusterDim = {2, 1, 1};
      const cudaLaunchConfig_t config = {2, 32, 0, nullptr, &cluster, 1};
      cudaLaunchKernelEx(&config, kernel);
    })");
  const RunReport report =
      run_program(*builder, {.sources = {{folder.path() / "main.cu"}}, .shares_terminal = false});
  EXPECT_THAT(text_of(report.findings), HasSubstr("does not support clusters"));
}

TEST(LongToolkit, CubIsRightAndItsMisuseIsCaught) {
  expect_verdicts("toolkit/cub.cu", {{"reuse", "shared-race"}});
}

TEST(LongToolkit, AtomicsOrderOnlyWhatTheirOrderAndScopeSay) {
  expect_verdicts(
      "toolkit/atomics.cu",
      {{"relaxed", "global-race"}, {"block", "global-race"}, {"managed", "global-race"}});
}

TEST(LongToolkit, BarriersAndPipelinesOrderTheirCopies) {
  expect_verdicts("toolkit/barriers.cu",
                  {{"1", "shared-race"}, {"2", "shared-race"}, {"3", "shared-race"}});
}

Finding refusal_of_cub(Builder& builder, int warp_size) {
  const RunReport report = run_program(
      builder, {.sources = {{program_named("toolkit/cub.cu")}, {}}, .warp_size = warp_size});
  const Finding& finding = report.findings.at(0);
  EXPECT_EQ(finding.kind, Kind::kUnsupported);
  EXPECT_EQ(finding.sites.at(0).line, 2);
  return finding;
}

TEST(SlowToolkit, ClangPointsToNvcc) {
  if (!find_clang()) GTEST_SKIP() << "clang is not installed";
  Builder builder(find_kit(), Frontend::kClang);
  const Finding finding = refusal_of_cub(builder, 32);
  EXPECT_THAT(finding.explanation, HasSubstr("--frontend nvcc"));
}

TEST(LongToolkit, CubRefuses64Lanes) {
  const std::unique_ptr<Builder> builder = builder_for("nvcc");
  if (!builder) GTEST_SKIP() << "nvcc is not installed";
  EXPECT_THAT(refusal_of_cub(*builder, 64).message, HasSubstr("--warp 64"));
}

}  // namespace
}  // namespace warplab
