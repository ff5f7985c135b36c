// Every program in tests/programs must get the verdict on its first line, whatever the compiler and
// whatever the schedule.
#include <fmt/core.h>

#include "../support.hpp"
#include "run/program.hpp"
#include "system/parallel.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

struct Variation {
  sim::Schedule schedule;
  uint64_t seed;
};

std::vector<fs::path> all_programs() {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(find_kit().root / "tests/programs")) {
    if (file.extension() == ".cu") files.push_back(file);
  }
  std::sort(files.begin(), files.end());
  return files;
}

// In the words of a first line.
std::string verdict_of(const RunReport& report) {
  std::string verdict;
  for (const std::string& kind : error_kinds(report.findings))
    verdict += (verdict.empty() ? "" : " and ") + kind;
  if (!verdict.empty()) return verdict;
  if (report.output != "OK\n" || report.exit_code != 0) return "a wrong answer";
  return report.findings.empty() ? "clean"
                                 : fmt::format("warning {}", name_of(report.findings[0].kind));
}

std::string complaint_about(const fs::path& file, const RunReport& report) {
  const std::string source = read_file(file);
  const std::vector<std::string_view> lines = split_lines(source);
  const std::string expected(lines[0].substr(lines[0].find(':') + 2));
  const std::string verdict = verdict_of(report);
  if (("|" + expected + "|").find("|" + verdict + "|") == std::string::npos) {
    return fmt::format("expected {}, got {}", expected, verdict);
  }
  const auto is_marked = [&](const SourceLine& site) {
    return site.file == file.string() &&
           lines.at(site.line - 1).find("// here") != std::string::npos;
  };
  const bool blames_fairly =
      report.findings.empty() ||
      std::any_of(report.findings[0].sites.begin(), report.findings[0].sites.end(), is_marked);
  return blames_fairly ? "" : "no marked line is blamed";
}

std::string check(Builder& builder, const fs::path& file,
                  const std::vector<Variation>& variations) {
  const ScratchFolder folder;
  const Built<SimulatorBuild> built =
      builder.program_for_simulator({{file}, {}}, 32, false, folder.path());
  if (const auto* failure = std::get_if<Finding>(&built)) return text_of({*failure});
  for (const Variation& variation : variations) {
    const RunReport report = run_built_program(
        std::get<SimulatorBuild>(built),
        {.schedule = variation.schedule, .seed = variation.seed, .shares_terminal = false});
    if (const std::string complaint = complaint_about(file, report); !complaint.empty()) {
      return fmt::format("schedule {}, seed {}: {}\n{}{}", static_cast<int>(variation.schedule),
                         variation.seed, complaint, report.output, text_of(report.findings));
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
  const std::vector<fs::path> files = all_programs();
  ASSERT_GE(files.size(), 70U);
  in_parallel(
      files.size(), [&](size_t i) { return check(*builder, files[i], variations); },
      [&](size_t i, const std::string& complaint) {
        EXPECT_EQ(complaint, "") << files[i].filename();
      });
}

INSTANTIATE_TEST_SUITE_P(Compilers, Programs,
                         testing::Values("default", "clang++-19", "clang++-22", "nvcc"));

}  // namespace
}  // namespace warplab
