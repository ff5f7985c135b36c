// Random arithmetic gives the same bits on the simulator as on the host, whichever compiler wrote
// the PTX, and whether or not it optimised.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "arithmetic_program.hpp"
#include "base/fault.hpp"
#include "course/profile_file.hpp"
#include "course/settings.hpp"
#include "dice.hpp"
#include "grade/run/session.hpp"
#include "toolchain/compilers.hpp"

namespace warplab {
namespace {

constexpr int kFunctions = 10;

// What the program prints, and then what the simulator finds.
std::string output_of(const SimulatorBuild& build, const SessionSetup& setup) {
  Session session(build, setup);
  const Session::Ending ending = session.finish(session.server().serve(), false);
  std::string text = ending.outcome.output;
  for (const Finding& finding : ending.findings) {
    text += fmt::format("{}: {} (line {})\n", name_of(finding.kind), finding.message,
                        finding.sites.empty() ? 0 : finding.sites[0].line);
  }
  return text;
}

class RandomArithmetic : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (const char* chosen = std::getenv("WARPLAB_CLANG")) usual_clang_ = chosen;
    if (!uses_nvcc()) setenv("WARPLAB_CLANG", GetParam().c_str(), 1);
    try {
      compiler_ = builder_.frontend_description();
    } catch (const Fault&) {
      GTEST_SKIP() << GetParam() << " is not installed";
    }
  }
  void TearDown() override { setenv("WARPLAB_CLANG", usual_clang_.c_str(), 1); }

  static bool uses_nvcc() { return GetParam() == "nvcc"; }

  void check(const fs::path& source, int warp_size) {
    const Built<SimulatorBuild> built = builder_.program_for_simulator({{source}}, warp_size, true);
    const auto* build = std::get_if<SimulatorBuild>(&built);
    ASSERT_NE(build, nullptr) << std::get<Finding>(built).output;

    const std::string checked = output_of(*build, {.warp_size = warp_size});
    EXPECT_THAT(checked, testing::MatchesRegex("checksum [0-9a-f]+\nOK\n"));
    const std::string optimised = output_of(*build, {.warp_size = warp_size,
                                                     .code = Code::kNone,
                                                     .measures = true,
                                                     .device = {.profile = &profile_}});
    EXPECT_THAT(optimised, testing::MatchesRegex("checksum [0-9a-f]+\nOK\n"));
  }

  Kit kit_ = find_kit();
  sim::CardProfile profile_ = load_profile(load_course_settings(kit_.root).profile);
  Builder builder_{kit_, uses_nvcc() ? Frontend::kNvcc : Frontend::kClang};
  std::string compiler_;
  std::string usual_clang_;
};

TEST_P(RandomArithmetic, AgreesWithTheHost) {
  const std::string frame = read_file(kit_.root / "tests/properties/arithmetic.cu.in");
  for (const uint64_t seed : test_seeds(1)) {
    // The program stays behind only if it fails.
    make_folders(kit_.cache);
    const fs::path source = kit_.cache / fmt::format("arithmetic-{}.cu", seed);
    write_file(source, arithmetic_program(frame, seed, kFunctions));
    SCOPED_TRACE(fmt::format("{} with {}", source.string(), compiler_));
    check(source, seed % 2 == 0 ? 64 : 32);
    if (HasFailure()) return;
    fs::remove(source);
  }
}

std::string name_of_compiler(const testing::TestParamInfo<std::string>& compiler) {
  std::string name = compiler.param;
  std::erase_if(name, [](char c) { return c == '+' || c == '-'; });
  return name;
}

INSTANTIATE_TEST_SUITE_P(SlowCompiler, RandomArithmetic, testing::Values("clang++-19"),
                         name_of_compiler);
INSTANTIATE_TEST_SUITE_P(LongCompilers, RandomArithmetic,
                         testing::Values("clang++-14", "clang++-22", "nvcc"), name_of_compiler);

}  // namespace
}  // namespace warplab
