// The labs build for real cards with the vendors' own compilers. Nothing here is run on a card.
#include "base/parallel.hpp"
#include "base/variables.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

struct Answer {
  Lab lab;
  fs::path file;
};

enum Vendor : size_t { kNvcc, kGfx90a, kGfx1030, kRocm6, kVendors };

// This compiler's share of the model answers, skeletons and baselines.
std::vector<Answer> answers_for(Vendor vendor) {
  const fs::path root = find_kit().root;
  const bool takes_all = !variable_or("WARPLAB_EVERY_PROGRAM").empty();
  std::vector<Answer> answers;
  size_t dealt = 0;
  for (const Lab& lab : all_labs(root)) {
    // The first two compilers get every model answer, and the other two take turns.
    if (vendor <= kGfx90a || vendor - kGfx1030 == dealt / 2 % 2 || takes_all)
      answers.push_back({lab, root / "solutions" / lab.id / "kernel.cu"});
    for (const char* file : {"kernel.cu", "baseline.cu"}) {
      if (dealt++ % kVendors == vendor || takes_all) answers.push_back({lab, lab.folder / file});
    }
  }
  return answers;
}

void expect_all_to_link(Vendor vendor, const GpuTarget& target) {
  Builder builder(find_kit(), Frontend::kAuto);
  const std::vector<Answer> answers = answers_for(vendor);
  in_parallel(
      answers.size(),
      [&](size_t i) {
        return builder.lab_for_gpu(answers[i].lab, read_file(answers[i].file), target);
      },
      [&](size_t i, const Built<fs::path>& built) {
        if (const auto* failure = std::get_if<Finding>(&built)) {
          ADD_FAILURE() << answers[i].file << "\n" << text_of({*failure});
        } else {
          EXPECT_NE(read_file(std::get<fs::path>(built)).find(target.architecture),
                    std::string::npos)
              << answers[i].file;
        }
      });
}

TEST(SlowToolchain, NvccLinksEveryLab) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  expect_all_to_link(kNvcc, {GpuTarget::kCuda, "sm_80", 32});
}

TEST(SlowToolchain, HipccLinksEveryLabForGfx90aAt64Lanes) {
  if (!find_hipcc()) GTEST_SKIP() << "hipcc is not installed";
  expect_all_to_link(kGfx90a, {GpuTarget::kHip, "gfx90a", 64});
}

TEST(SlowToolchain, HipccLinksLabsForGfx1030At32Lanes) {
  if (!find_hipcc()) GTEST_SKIP() << "hipcc is not installed";
  expect_all_to_link(kGfx1030, {GpuTarget::kHip, "gfx1030", 32});
}

// With the headers alone there is no device library, so nothing is linked. ROCm 6's own clang
// defines the size of a wavefront.
TEST(SlowToolchain, LabsCompileWithRocm6sHeaders) {
  const fs::path rocm = find_kit().root / "build-tools/rocm6/usr";
  if (!fs::exists(rocm) || !find_program("clang-22"))
    GTEST_SKIP() << "it needs clang-22, and the headers that .ci/fetch-rocm6 unpacks";
  const std::vector<Answer> answers = answers_for(kRocm6);
  const auto compile = [&](size_t i) {
    const ScratchFolder stage;
    fs::copy(answers[i].lab.folder, stage.path());
    write_file(stage.path() / "kernel.cu",
               read_file(answers[i].file) + "static_assert(HIP_VERSION_MAJOR == 6);\n");
    return run({.arguments = {"sh", "-ec", R"(
        set -- clang-22 -x hip -std=c++17 -O3 -DNDEBUG -nogpulib -S harness.cu --rocm-path="$1" \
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

TEST(SlowToolchain, HipccsErrorsPointAtTheStudentsLine) {
  if (!find_hipcc()) GTEST_SKIP() << "hipcc is not installed";
  Builder builder(find_kit(), Frontend::kAuto);
  const auto built =
      builder.lab_for_gpu(lab_numbered("2"), "\nint x = oops;\n", {GpuTarget::kHip, "gfx90a", 64});
  ASSERT_TRUE(std::holds_alternative<Finding>(built));
  EXPECT_THAT(std::get<Finding>(built).sites, ElementsAre(SourceLine{"kernel.cu", 2}));
}

TEST(SlowToolchain, TheHeaderServesAStandInForRocm7) {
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
