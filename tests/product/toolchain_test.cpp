// The labs build for real cards with the vendors' own compilers. Nothing here is run on a card.
#include "base/parallel.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

struct Answer {
  Lab lab;
  fs::path file;
};

// Every model answer, skeleton and baseline.
std::vector<Answer> all_answers() {
  const fs::path root = find_kit().root;
  std::vector<Answer> answers;
  for (const Lab& lab : all_labs(root)) {
    answers.push_back({lab, root / "solutions" / lab.id / "kernel.cu"});
    answers.push_back({lab, lab.folder / "kernel.cu"});
    if (lab.has_baseline()) answers.push_back({lab, lab.baseline()});
  }
  return answers;
}

Answer with_atomic_ref() {
  return {lab_numbered("12"), find_kit().root / "tests/programs/lab_answers/12-atomic-ref.cu"};
}

void expect_to_link(const std::vector<Answer>& answers, const GpuTarget& target) {
  Builder builder(find_kit(), Frontend::kAuto);
  in_parallel(
      answers.size(),
      [&](size_t i) {
        return builder.lab_for_gpu(answers[i].lab, read_file(answers[i].file), target);
      },
      [&](size_t i, const Built<GpuProgram>& built) {
        if (const auto* failure = std::get_if<Finding>(&built)) {
          ADD_FAILURE() << answers[i].file << "\n" << text_of({*failure});
        } else {
          const auto& program = std::get<GpuProgram>(built);
          const bool is_cuda = target.platform == GpuTarget::kCuda;
          EXPECT_NE(
              read_file(is_cuda ? program.device_code : program.harness).find(target.architecture),
              std::string::npos)
              << answers[i].file;
        }
      });
}

TEST(LongToolchain, NvccLinksAnAnswerWithAtomicRef) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  expect_to_link({with_atomic_ref()}, {GpuTarget::kCuda, "sm_80", 32});
}

TEST(LongToolchain, HipccLinksAnAnswerWithAtomicRef) {
  if (!find_hipcc()) GTEST_SKIP() << "hipcc is not installed";
  expect_to_link({with_atomic_ref()}, {GpuTarget::kHip, "gfx90a", 64});
}

void expect_atomic_ref_to_count(const char* compiler) {
  const std::unique_ptr<Builder> builder = builder_for(compiler);
  if (!builder) GTEST_SKIP() << compiler << " is not installed";
  Grader grader(*builder, options_for(Depth::kQuick));
  const Answer answer = with_atomic_ref();
  const std::string text = read_file(answer.file);
  const LabReport right = grader.grade_text(answer.lab, text);
  EXPECT_TRUE(right.has_full_marks()) << text_of(right.findings);
  EXPECT_THAT(
      error_kinds(
          grader.grade_text(answer.lab, edited(text, "order_acquire", "order_relaxed")).findings),
      ElementsAre("global-race"));
  EXPECT_THAT(text_of(grader.grade_text(answer.lab, "#include <cuda/std/array>\n" + text).findings),
              HasSubstr("but no other file"));
}

TEST(SlowToolchain, AnAnswerMayUseAtomicRef) { expect_atomic_ref_to_count("default"); }
TEST(LongToolchain, AnAnswerMayUseAtomicRefWithNvcc) { expect_atomic_ref_to_count("nvcc"); }

TEST(SlowToolchain, AnAnswerMayBeInEitherStandard) {
  const Lab lab = lab_numbered("2");
  for (const char* line : {"template <typename T> concept Any = true;\n", "int requires;\n"}) {
    const LabReport report = grade(lab, line + solution_of(lab));
    EXPECT_TRUE(report.has_full_marks()) << text_of(report.findings);
  }
}

TEST(SlowToolchain, AnAnswerEarnsNothingThroughCublas) {
  const LabReport report = grade(lab_numbered("5"), R"(#include "lab.hpp"
    extern "C" int cublasCreate_v2(void**);
    extern "C" int cublasSdot_v2(void*, int, const float*, int, const float*, int, float*);
    void global_sum(const float* in, float* result, float* one, int n) {
      void* blas;
      float sum = 1;
      cudaMemcpy(one, &sum, sizeof sum, cudaMemcpyHostToDevice);
      cublasCreate_v2(&blas);
      cublasSdot_v2(blas, n, in, 1, one, 0, &sum);
      cudaMemcpy(result, &sum, sizeof sum, cudaMemcpyHostToDevice);
    })");
  EXPECT_EQ(report.findings.at(0).cause, Cause::kLibraryInLab) << text_of(report.findings);
  EXPECT_EQ(report.score(), 0);
}

TEST(LongToolchain, NvccLinksEveryLab) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  expect_to_link(all_answers(), {GpuTarget::kCuda, "sm_80", 32});
}

TEST(LongToolchain, HipccLinksEveryLabForGfx90aAt64Lanes) {
  if (!find_hipcc()) GTEST_SKIP() << "hipcc is not installed";
  expect_to_link(all_answers(), {GpuTarget::kHip, "gfx90a", 64});
}

TEST(LongToolchain, HipccLinksLabsForGfx1030At32Lanes) {
  if (!find_hipcc()) GTEST_SKIP() << "hipcc is not installed";
  expect_to_link(all_answers(), {GpuTarget::kHip, "gfx1030", 32});
}

// With the headers alone there is no device library, so nothing is linked. ROCm 6's own clang
// defines the size of a wavefront.
TEST(LongToolchain, LabsCompileWithRocm6sHeaders) {
  const fs::path rocm = find_kit().root / "build-tools/rocm6/usr";
  if (!fs::exists(rocm) || !find_program("clang-22"))
    GTEST_SKIP() << "it needs clang-22, and the headers that .ci/fetch-rocm6 unpacks";
  const std::vector<Answer> answers = all_answers();
  const auto compile = [&](size_t i) {
    const ScratchFolder stage;
    fs::copy(answers[i].lab.folder, stage.path());
    write_file(stage.path() / "kernel.cu",
               read_file(answers[i].file) + "static_assert(HIP_VERSION_MAJOR == 6);\n");
    return run({.arguments = {"sh", "-ec", R"(
        set -- clang-22 -x hip -std=c++20 -O3 -DNDEBUG -nogpulib -S harness.cu --rocm-path="$1" \
          -isystem "$1/include" -I"$2/common/include" \
          -D__AMDGCN_WAVEFRONT_SIZE=WARPLAB_WARP_SIZE
        "$@" --offload-arch=gfx90a -DWARPLAB_WARP_SIZE=64 --cuda-host-only
        "$@" --offload-arch=gfx90a -DWARPLAB_WARP_SIZE=64 --cuda-device-only
        "$@" --offload-arch=gfx1100 -DWARPLAB_WARP_SIZE=32 --cuda-device-only)",
                              "sh", rocm, find_kit().root},
                .folder = stage.path()});
  };
  in_parallel(answers.size(), compile, [&](size_t i, const Outcome& outcome) {
    EXPECT_TRUE(outcome.succeeded()) << answers[i].file << "\n" << outcome.output;
  });
}

TEST(LongToolchain, HipccsErrorsPointAtTheStudentsLine) {
  if (!find_hipcc()) GTEST_SKIP() << "hipcc is not installed";
  Builder builder(find_kit(), Frontend::kAuto);
  const auto built =
      builder.lab_for_gpu(lab_numbered("2"), "\nint x = oops;\n", {GpuTarget::kHip, "gfx90a", 64});
  ASSERT_TRUE(std::holds_alternative<Finding>(built));
  EXPECT_THAT(std::get<Finding>(built).sites, ElementsAre(SourceLine{"kernel.cu", 2}));
}

TEST(LongToolchain, TheHeaderServesAStandInForRocm7) {
  const std::optional<fs::path> hipcc = find_hipcc();
  if (!hipcc) GTEST_SKIP() << "hipcc is not installed";
  const auto check = [&](const std::string& lab, const std::string& file) {
    return run({.arguments = {*hipcc, "-std=c++20", "--offload-arch=gfx1030",
                              "-DWARPLAB_WARP_SIZE=32", "-Itests/product/rocm7", "-Icommon/include",
                              "-Ilabs/" + lab, "--cuda-device-only", "-fsyntax-only", "-c",
                              "solutions/" + lab + "/" + file},
                .folder = find_kit().root,
                .environment = compiler_environment()});
  };
  for (const char* lab : {"03-subgroup-reduction", "04-warp-scan"}) {
    const Outcome outcome = check(lab, "kernel.cu");
    EXPECT_TRUE(outcome.succeeded()) << outcome.output;
  }
  EXPECT_THAT(check("03-subgroup-reduction", "mistakes/mask_of_32_bits.cu").output,
              HasSubstr("WideMask"));
}

TEST(SlowToolchain, WithNoAmdCardTheHipBackendSaysSo) {
  if (has_amd_driver()) GTEST_SKIP() << "this machine may have an AMD card";
  const Outcome outcome = warplab({"grade", "2", "--backend", "hip"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.output, HasSubstr("no AMD GPU was found"));
}

}  // namespace
}  // namespace warplab
