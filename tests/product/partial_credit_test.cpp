// What an answer with a fault still earns, and the reasons for what it does not.
#include <fmt/core.h>

#include "grade/score/points.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

void expect_a_reason_for_every_lost_point(const LabReport& report) {
  for (const Score& score : {report.results, report.synchronisation, report.speed_points}) {
    int explained = 0;
    for (const Loss& loss : score.losses) explained += loss.points;
    EXPECT_EQ(score.score + explained, score.max_score) << render(report, {});
  }
}

TEST(SlowPartialCredit, IsAsTheManualsTableSays) {
  const Lab lab = lab_numbered("2");
  const std::string baseline = read_file(lab.baseline());
  const std::string model = solution_of(lab);
  const std::vector<std::pair<std::string, std::string>> attempts = {
      {"the skeleton, or any empty kernel", read_file(lab.folder / "kernel.cu")},
      {"a tree with no barrier between its levels, which gets no group right",
       solution_of(lab, "mistakes/missing_barrier.cu")},
      {"the baseline, with a mistake in the last block", edited(baseline, ": 0.0f", ": 1.0f")},
      {"the baseline, which breaks a rule", baseline},
      {"a packed tree with that mistake in the last block", edited(model, ": 0.0f", ": 1.0f")},
      {"a packed tree that is right, but has a race within the last warp",
       edited(model, "    __syncthreads();\n  }", "    if (distance > 16) __syncthreads();\n  }")},
      {"a packed tree that is right, but reads past the end",
       solution_of(lab, "mistakes/reads_past_the_end.cu")},
      {"a packed tree with no error, but no faster than the baseline",
       edited(model, "  if (t == 0) {",
              "  for (int k = 0; k < 160; ++k) __syncthreads();\n  if (t == 0) {")},
      {"the model answer", model}};
  const std::string page = read_file(find_kit().root / "docs/grading.md");
  for (const auto& [description, kernel] : attempts) {
    const LabReport report = grade(lab, kernel);
    EXPECT_THAT(page, HasSubstr(fmt::format("| {} | {} | {} | {} | {} |", description,
                                            report.results.score, report.synchronisation.score,
                                            report.speed_points.score, report.score())));
    expect_a_reason_for_every_lost_point(report);
  }
}

LabReport with_right_groups(const Part& part, int right, int groups) {
  LabReport report{
      .cases_passed = right, .cases = groups, .findings = {{.kind = Kind::kSharedRace}}};
  for (int i = 0; i < groups; ++i)
    report.groups.push_back(
        {"a group", i < right ? CaseGroupResult::kRight : CaseGroupResult::kWrong});
  award_points(part, report);
  expect_a_reason_for_every_lost_point(report);
  return report;
}

TEST(PartialCredit, IsFrom21To50InEveryLabOfTheKit) {
  for (const Lab& lab : all_labs(find_kit().root)) {
    for (const int groups : {4, 5}) {
      EXPECT_EQ(with_right_groups(lab.parts[0], 0, groups).score(), 0);
      for (int right = 1; right <= groups; ++right) {
        EXPECT_THAT(with_right_groups(lab.parts[0], right, groups).score(),
                    AllOf(testing::Ge(21), testing::Le(50)))
            << lab.id;
      }
    }
  }
}

TEST(PartialCredit, IsTheLabsToSet) {
  EXPECT_EQ(with_right_groups({.points = {20, 40, 40}, .partial_credit = 0}, 4, 4).score(), 20);
  EXPECT_EQ(with_right_groups({.points = {20, 40, 40}, .partial_credit = 35}, 4, 4).score(), 55);
}

// The rule that this baseline breaks is counted only at full size.
TEST(SlowPartialCredit, IsNotEarnedBySpoilingABaseline) {
  const Lab lab = lab_numbered("7");
  const std::string baseline = read_file(lab.baseline());
  const LabReport ragged = grade(lab, edited(baseline, "(i < n)", "(i < n / 256 * 256)"));
  EXPECT_EQ(ragged.score(), 5);
  EXPECT_THAT(render(ragged, {}), HasSubstr("a rule is broken: global_atomics"));

  const LabReport idle = grade(lab, edited(baseline, "(i < n)", "(i < n && n < 99999)"));
  EXPECT_EQ(idle.score(), 10);
  EXPECT_THAT(render(idle, {}), HasSubstr("does too little at full size"));
}

}  // namespace
}  // namespace warplab
