#include <future>

#include "build/builder.hpp"
#include "build/cache.hpp"
#include "build/compilers.hpp"
#include "build/diagnostics.hpp"
#include "course/cases.hpp"
#include "support.hpp"

namespace warplab {
namespace {

constexpr const char* kLabHeader = R"(#pragma once
#include <warplab/gpu.hpp>
__global__ void work(const float* in);
template <typename T> __device__ T twice(T value);
)";

constexpr const char* kHarness = R"(#include "lab.hpp"
#include <warplab/call.hpp>
__global__ void use_twice(int* value) { *value = twice(*value); }
void warplab::call_lab(const Call& call) { work<<<1, WARP_SIZE>>>(call.buffer<float>(0)); }
#include "kernel.cu"
)";

std::string kernel_with(const std::string& line_2, bool with_twice = true) {
  return "#include \"lab.hpp\"\n" + line_2 + "\n" +
         (with_twice ? "template <typename T> __device__ T twice(T value) { return 2 * value; }\n"
                     : "");
}

std::string good_kernel() {
  return kernel_with("__global__ void work(const float*) { __syncthreads(); }");
}

// Whatever name_source makes of the files that the PTX lists.
std::set<std::string> student_files(const SimulatorBuild& build) {
  std::set<std::string> names;
  const std::string& ptx = build.ptx.at(0);
  for (size_t at = ptx.find("\t.file"); at != std::string::npos; at = ptx.find("\t.file", at + 1)) {
    const size_t end = ptx.rfind('"', ptx.find('\n', at));
    const size_t start = ptx.rfind('"', end - 1) + 1;
    if (const auto name = build.name_source(ptx.substr(start, end - start))) names.insert(*name);
  }
  return names;
}

template <typename T>
T expect_built(const Built<T>& built) {
  if (const auto* finding = std::get_if<Finding>(&built)) {
    throw std::runtime_error(finding->message + "\n" + finding->output);
  }
  return std::get<T>(built);
}

// Everything here, the kit included, lies in a folder with a space and an accent in its name.
class Build : public testing::TestWithParam<Frontend> {
 protected:
  void SetUp() override {
    if (GetParam() == Frontend::kNvcc && !find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
    if (GetParam() == Frontend::kClang && !find_clang()) GTEST_SKIP() << "clang is not installed";
    make_folders(lab.folder);
    fs::copy(find_kit().root / "common", home / "common", fs::copy_options::recursive);
    write_file(lab.folder / "lab.hpp", kLabHeader);
    write_file(lab.folder / "harness.cu", kHarness);
  }

  Finding failure_of(const std::string& kernel) {
    return std::get<Finding>(builder.lab_for_simulator(lab, kernel, 32, false));
  }

  ScratchFolder scratch;
  fs::path home = scratch.path() / "my caf\u00e9";
  Kit kit{home, test_double("libidle_runtime.a"), home / "cache"};
  Lab lab{.folder = home / "lab"};
  Builder builder{kit, GetParam()};
};

TEST_P(Build, LabYieldsBothKindsOfPtxAndAProgram) {
  const SimulatorBuild build =
      expect_built(builder.lab_for_simulator(lab, good_kernel(), 64, true));
  EXPECT_THAT(build.ptx, ElementsAre(HasSubstr(".entry _Z4workPKf")));
  EXPECT_THAT(build.optimised_ptx,
              ElementsAre(AllOf(HasSubstr(".loc"), Not(HasSubstr("call.uni")))));
  EXPECT_THAT(student_files(build), ElementsAre("kernel.cu"));
  EXPECT_TRUE(run({.arguments = {build.executable}}).succeeded());
}

TEST_P(Build, CompileErrorPointsAtTheStudentsLine) {
  const Finding finding = failure_of(kernel_with("__global__ void work(const float*) { oops; }"));
  EXPECT_EQ(finding.kind, Kind::kBuild);
  EXPECT_THAT(finding.message, HasSubstr("oops"));
  EXPECT_THAT(finding.sites, ElementsAre(SourceLine{"kernel.cu", 2}));
  EXPECT_THAT(finding.output, AllOf(testing::StartsWith("kernel.cu"), Not(HasSubstr("warplab-"))));
}

TEST_P(Build, RetypedKernelIsNamed) {
  EXPECT_EQ(failure_of(kernel_with("__global__ void work(int*) {}")).message,
            "work(float const*) is used but never defined");
}

TEST_P(Build, MissingDeviceFunctionIsNamed) {
  EXPECT_THAT(failure_of(kernel_with("__global__ void work(const float*) {}", false)).message,
              HasSubstr("twice<int>(int) is used but never defined"));
}

TEST_P(Build, CallThatTheRuntimeLacksIsUnsupported) {
  const Finding finding = failure_of(good_kernel() + "void reset() { cudaDeviceReset(); }\n");
  EXPECT_EQ(finding.kind, Kind::kUnsupported);
  EXPECT_THAT(finding.message, HasSubstr("cudaDeviceReset"));
  EXPECT_THAT(finding.sites, ElementsAre(SourceLine{"kernel.cu", 4}));
}

TEST_P(Build, ProgramFindsItsHeadersAndKeepsItsNames) {
  const fs::path sources = home / "the sources";
  make_folders(sources / "more");
  write_file(sources / "main \u00e9.cu",
             "// caf\xe9\r\n#include \"near.h\"\r\n#include <far.h>\r\nint other();\r\n"
             "__global__ void work(int* x) { *x = near(*x) + far(*x); }\r\n"
             "int main() { return other(); }\r\n");
  write_file(sources / "near.h", "__device__ int near(int x) { return x + 1; }\n");
  write_file(sources / "more/far.h", "__device__ int far(int x) { return x + 2; }\n");
  write_file(sources / "other.cpp", "int other() { return 7; }\n");

  const ScratchFolder stage;
  const SimulatorBuild build = expect_built(builder.program_for_simulator(
      {{sources / "main \u00e9.cu", sources / "other.cpp"}, {sources / "more"}}, 32, false,
      stage.path()));
  EXPECT_EQ(build.ptx.size(), 2);
  EXPECT_THAT(student_files(build),
              ElementsAre(sources / "main \u00e9.cu", sources / "more/far.h", sources / "near.h"));
  EXPECT_EQ(run({.arguments = {build.executable}}).code, 7);
  EXPECT_EQ(std::distance(fs::directory_iterator(sources), {}), 4);
}

TEST_P(Build, ProgramsErrorNamesTheFileAsGiven) {
  const fs::path file = home / "bad (1).cu";
  write_file(file, "\nint main() { return oops; }\n");
  const Finding finding =
      std::get<Finding>(builder.program_for_simulator({{file}, {}}, 32, false, home / "out"));
  EXPECT_THAT(finding.sites, ElementsAre(SourceLine{file, 2}));
  EXPECT_THAT(finding.output, testing::StartsWith(file));
}

INSTANTIATE_TEST_SUITE_P(Each, Build, testing::Values(Frontend::kClang, Frontend::kNvcc),
                         [](const auto& info) { return info.index == 0 ? "clang" : "nvcc"; });

// These do not depend on the front end.
class AnyBuild : public Build {};

TEST_P(AnyBuild, CacheFollowsEveryInput) {
  const auto program = [&](const std::string& kernel, int warp_size) {
    Builder fresh(kit, GetParam());
    return expect_built(fresh.lab_for_simulator(lab, kernel, warp_size, false)).executable;
  };
  auto rival = std::async(std::launch::async, program, good_kernel(), 32);
  const fs::path first = program(good_kernel(), 32);
  EXPECT_EQ(rival.get(), first);
  const auto built_at = fs::last_write_time(first);
  EXPECT_EQ(fs::last_write_time(program(good_kernel(), 32)), built_at);

  std::set<fs::path> programs = {first, program(good_kernel(), 64),
                                 program(good_kernel() + "\n", 32)};
  for (const fs::path& header :
       {lab.folder / "lab.hpp", home / "common/include/warplab/call.hpp"}) {
    write_file(header, read_file(header) + "\n");
    programs.insert(program(good_kernel(), 32));
  }
  EXPECT_EQ(programs.size(), 5);
}

TEST_P(AnyBuild, BrokenKitIsNotBlamedOnTheStudent) {
  fs::remove(home / "common/simulator/any/warplab_sim/prelude.h");
  EXPECT_THAT(fault_from([&] { failure_of(good_kernel()); }), HasSubstr("even an empty program"));
}

TEST_P(AnyBuild, ReferenceLoadsOrIsAFault) {
  write_file(lab.folder / "cases.cpp", "oops");
  EXPECT_THAT(fault_from([&] { builder.lab_reference(lab); }), HasSubstr("cases.cpp:1"));
  write_file(lab.folder / "cases.cpp",
             read_file(find_kit().root / "tests/stages/doubles/sample_cases.cpp"));
  const Reference reference(builder.lab_reference(lab));
  EXPECT_EQ(bytes_needed(reference.buffers({256, Values::kSigns, 32, true})), 257 * kElementBytes);
}

TEST_P(AnyBuild, LabLinksWithTheGpuHarness) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  EXPECT_TRUE(find_program(
      expect_built(builder.lab_for_gpu(lab, good_kernel(), {.architecture = "sm_80"}))));
  const std::string incomplete = kernel_with("__global__ void work(const float*) {}", false);
  EXPECT_THAT(
      std::get<Finding>(builder.lab_for_gpu(lab, incomplete, {.architecture = "sm_80"})).message,
      HasSubstr("twice<int>(int) is used but never defined"));
}

INSTANTIATE_TEST_SUITE_P(Usual, AnyBuild, testing::Values(Frontend::kAuto));

TEST(Diagnostics, CompilerThatPassesALimitIsTheStudentsBuildError) {
  const Finding finding =
      explain_compile_failure({.end = Outcome::kOutOfTime}, SourceNames::for_lab(), "/stage");
  EXPECT_EQ(finding.kind, Kind::kBuild);
  EXPECT_THAT(finding.message, HasSubstr("ran out of time"));
}

CacheKey key_of(std::string_view text) {
  CacheKey key;
  key.add(text);
  return key;
}

TEST(Cache, EntryWithAnotherKeyIsNotAHit) {
  const ScratchFolder folder;
  Cache cache(folder.path());
  const fs::path entry = cache.store(key_of("a"), {});
  write_file(entry / "key", "another key with the same hash");
  EXPECT_FALSE(cache.find(key_of("a")));
  EXPECT_NE(cache.store(key_of("a"), {}), entry);
  EXPECT_TRUE(cache.find(key_of("a")));
}

TEST(Cache, OldEntriesGoWhenItIsFullButNotThoseInUse) {
  const ScratchFolder folder;
  Cache earlier(folder.path());
  fs::last_write_time(earlier.store(key_of("old"), {}),
                      fs::file_time_type::clock::now() - std::chrono::hours(1));
  earlier.store(key_of("recent"), {});
  Cache small(folder.path(), 1);
  small.store(key_of("new"), {});
  EXPECT_FALSE(small.find(key_of("old")));
  EXPECT_TRUE(small.find(key_of("recent")));
}

}  // namespace
}  // namespace warplab
