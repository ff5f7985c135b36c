// Fixes that the simulator has tried, and findings for an editor.
#include <nlohmann/json.hpp>

#include <regex>

#include "base/sandbox/confinement.hpp"
#include "grade/fix/slots.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

using testing::Pair;

std::vector<std::pair<int, std::string>> lines_added_by(const Finding& finding) {
  std::vector<std::pair<int, std::string>> lines;
  lines.reserve(finding.fix.size());
  for (const Insertion& line : finding.fix) lines.emplace_back(line.after.line, line.text);
  return lines;
}

LabReport grade_with_fixes(const Lab& lab, const std::string& kernel) {
  GradeOptions options = options_for(Depth::kQuick);
  options.fixes = FixUse::kUnlessKeptForHint;
  return Grader(*builder_for("default"), options).grade_text(lab, kernel);
}

Finding first_finding_of(const std::string& number, const std::string& mistake) {
  const Lab lab = lab_numbered(number);
  return grade_with_fixes(lab, solution_of(lab, "mistakes/" + mistake)).findings.at(0);
}

TEST(Slots, LieOnlyBetweenWholeStatements) {
  std::vector<int> lines;
  for (const fix::Slot& slot : fix::slots_in(R"(struct Pair {
    int first;
  };
  constexpr int twice(int x) {
    return 2 * x;
  }
  #define BOTH(a) a; \
    a;
  __global__ void kernel(int* out) {  // 9
    int table[] = {
      1, 2};  // 11
    for (int i = 0;
         i < 2; ++i)
      if (i == 0)
        out[i] = 1;
      else {  // 16
        out[i] = 2; /* a comment
        that goes on */
      }  // 19
    do {
    }
    while (false);  // 22
  }
  )"))
    lines.push_back(slot.after_line);
  EXPECT_THAT(lines, ElementsAre(9, 11, 16, 19, 20, 22));
}

TEST(Fixes, ABarrierGoesWhereItIsPassedLeastOften) {
  const Finding race = first_finding_of("10", "no_barrier_after_use.diff");
  EXPECT_THAT(lines_added_by(race), ElementsAre(Pair(38, "    __syncthreads();")));
  EXPECT_THAT(race.explanation, HasSubstr("finished line 35 before any comes to line 26"));
}

TEST(SlowFixes, AFenceGoesBetweenTheValueAndItsFlag) {
  const Finding race = first_finding_of("12", "no_fence_before_the_state.diff");
  EXPECT_THAT(lines_added_by(race), ElementsAre(Pair(7, "  __threadfence();")));
  EXPECT_THAT(race.explanation,
              HasSubstr("The writer has no __threadfence() between lines 7 and 8"));
}

TEST(SlowFixes, TwoMissingBarriersAreBothFoundAndChangeNoPoints) {
  const Lab lab = lab_numbered("10");
  const std::string kernel = replace_all(solution_of(lab), "__syncthreads();", "");
  const LabReport report = grade_with_fixes(lab, kernel);
  EXPECT_THAT(lines_added_by(report.findings.at(0)),
              ElementsAre(Pair(28, "    __syncthreads();"), Pair(38, "    __syncthreads();")));
  EXPECT_EQ(report.score(), grade(lab, kernel).score());
}

TEST(LongFixes, NoneIsGivenThatBreaksARuleOrCannotHelp) {
  Lab lab = lab_numbered("10");
  lab.parts[0].rules.push_back(
      {.counter = Counter::kBlockBarriersPerThread, .at_most = Bound{5, 5}});
  const Finding race =
      grade_with_fixes(lab, solution_of(lab, "mistakes/no_barrier_after_use.diff")).findings.at(0);
  EXPECT_TRUE(race.is_race());
  EXPECT_THAT(race.fix, IsEmpty());
  EXPECT_THAT(first_finding_of("12", "reads_both_values.diff").fix, IsEmpty());
}

TEST(Fixes, AProgramGetsTheNarrowestBarrierAndItsFilesAreWrittenOnce) {
  const ScratchFolder folder;
  write_file(folder.path() / "turn.cu", R"(#include <cstdio>
__device__ int out[32];
__global__ void turn() {
  __shared__ int slots[32];
  slots[threadIdx.x] = 1;
  out[threadIdx.x] = slots[31 - threadIdx.x];
}
int main() {
  turn<<<1, 32>>>();
  if (FILE* log = fopen("log", "a")) fputs("ran", log);
})");
  const Outcome outcome =
      run({.arguments = {program(), "run", "turn.cu", "--editor", "--json", "report.json"},
           .folder = folder.path()});
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("turn.cu:6: error: thread 0 reads slots[31]"),
                    HasSubstr("turn.cu:5: note: after this line, add __syncwarp();")));
  EXPECT_EQ(nlohmann::json::parse(read_file(folder.path() / "report.json"))["findings"][0]["fix"],
            (nlohmann::json{{"after_line", 5}, {"text", "  __syncwarp();"}}));
  if (working_confinement().landlock) {
    EXPECT_EQ(read_file(folder.path() / "log"), "ran");
  }
}

TEST(SlowFixes, ALabCanKeepThemForHint) {
  const ScratchFolder copy;
  const fs::path folder = copy.path() / "labs/02-tree-reduction";
  make_folders(folder);
  fs::copy(lab_numbered("2").folder, folder);
  write_file(folder / "lab.toml", "fixes = \"hint\"\n" + read_file(folder / "lab.toml"));
  const Lab lab = load_lab(folder);
  const std::string kernel = solution_of(lab, "mistakes/missing_barrier.cu");
  EXPECT_THAT(grade_with_fixes(lab, kernel).findings.at(0).fix, IsEmpty());
  GradeOptions as_hint = options_for(Depth::kQuick);
  as_hint.fixes = FixUse::kAlways;
  EXPECT_EQ(
      Grader(*builder_for("default"), as_hint).grade_text(lab, kernel).findings.at(0).fix.size(),
      1U);
}

TEST(Editor, TheTaskMatchesWhatTheGraderPrints) {
  const Submission submission;
  submission.save("2", solution_of(lab_numbered("2"), "mistakes/missing_barrier.cu"));
  const std::string output =
      run({.arguments = {program(), "grade", "2", "--quick", "--editor", "--from", "."},
           .folder = submission.root()})
          .output;
  const auto tasks = nlohmann::json::parse(read_file(find_kit().root / ".vscode/tasks.json"));
  const std::regex pattern(
      tasks["tasks"][0]["problemMatcher"]["pattern"]["regexp"].get<std::string>());
  std::vector<std::string> severities;
  for (const std::string& line : split_at(output, '\n')) {
    std::smatch match;
    if (!std::regex_match(line, match, pattern)) continue;
    EXPECT_TRUE(fs::exists(submission.root() / match.str(1))) << line;
    severities.push_back(match.str(3));
  }
  EXPECT_THAT(severities, AllOf(Contains("error"), Contains("note"))) << output;
}

}  // namespace
}  // namespace warplab
