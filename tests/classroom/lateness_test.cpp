// When was it handed in, and what does that cost?
#include "term_fixture.hpp"

namespace warplab::classroom {
namespace {

using When = Term;
using WhenCommitted = TermWithGit;

TEST_F(When, NeitherADownloadsDatesNorOneStudentsZipMakeAnybodyLate) {
  std::vector<Entry> entries = {
      {"Ann Lee_11_assignsubmission_file/kernel.cu", scoring(100), march(5)},
      {"Bob Ray_12_assignsubmission_file/kernel.cu", scoring(100), march(5)}};
  zip("dl.zip", entries);
  term().grade("dl.zip");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "100"));
  entries.push_back({"Cat Day_13_assignsubmission_file/kernel.cu", scoring(100), march(5)});
  entries.push_back({"Zed Poe_19_assignsubmission_file/lab2.zip",
                     zip_of({{"kernel.cu", scoring(100), march(0)}}), march(5)});
  zip("dl.zip", entries);
  term().grade("dl.zip");
  EXPECT_EQ(column(kLab2), Strings(4, "100"));
  EXPECT_THAT(notices, HasSubstr("nothing is taken off: Zed Poe_19"));
}

TEST_F(When, LateOnCanvasByAnUnknownTimeIsHeldBack) {
  zip("first.zip", {{"ngdi_14_800_kernel.cu", scoring(20)}});
  zip("dl.zip", {{"leeann_11_901_kernel.cu", scoring(100), march(11)},
                 {"ngdi_LATE_14_904_kernel.cu", scoring(100)},
                 {"poezed_LATE_13_903_lab2.zip", zip_of({{"kernel.cu", scoring(100), march(0)}})},
                 {"wuyan_LATE_12_902_kernel.cu", scoring(100), march(11)}});
  term().grade("first.zip");
  term().grade("dl.zip");
  EXPECT_THAT(column(kLab2, "canvas.csv"), ElementsAre("100", "20", "", ""));
  EXPECT_THAT(column("status"), ElementsAre("graded", "graded", "held", "held"));

  adjust("ngdi_14,2,,,,2026-03-02 09:00\n12,2,,,,2026-03-03T13:00Z\n").grade("dl.zip");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "90", "", "70"));

  // The time was that of one file, and says nothing of the next.
  zip("last.zip", {{"wuyan_LATE_12_999_kernel.cu", scoring(100, "again")}});
  grade("last.zip");
  EXPECT_EQ(column(kLab2).back(), "70");
  EXPECT_THAT(notices, HasSubstr("`submitted`: wuyan_12"));
  term("").grade("dl.zip");
  EXPECT_EQ(column(kLab2), Strings(4, "100"));
}

TEST_F(When, AGradescopeExportGivesPeopleAndTimes) {
  const std::vector<Entry> entries = {
      {"assignment_1_export/submission_metadata.yml",
       "---\nsubmission_9001:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '9001'\n"
       "    :email: ann@example.edu\n  :created_at: &1 2026-03-01 10:00:00.000000000 Z\n"
       "submission_9002:\n  :submitters:\n  - :name: Gus Roy\n    :sid:\n    :email: "
       "gus@example.edu\n"
       "  - :name: \"Zo\\u00EB: Ng\"\n    :email: zoe@example.edu\n"
       "  :created_at: 2026-03-03 02:00:00.123000000 -08:00\n  :history:\n  - :created_at: *1\n"},
      {"assignment_1_export/submission_9001/kernel.cu", scoring(100)},
      {"assignment_1_export/submission_9002/kernel.cu", scoring(100)}};
  zip("dl.zip", entries);
  for (const Entry& entry : entries) save(root / "dl" / entry.name, entry.bytes);
  for (const char* download : {"dl.zip", "dl", "dl/assignment_1_export"}) {
    term().grade(download);
    EXPECT_THAT(column("name"), ElementsAre("Ann Lee", "Gus Roy", "Zoë: Ng"));
    EXPECT_THAT(column(kLab2), ElementsAre("100", "80", "80"));
  }
  zip("dl.zip", {entries[1]});
  EXPECT_THAT(refusal("dl.zip"), HasSubstr("no submission_metadata.yml says whose"));
}

TEST_F(When, MoodlesWorksheetGivesTimesInTheTermsZone) {
  if (!fs::exists("/usr/share/zoneinfo/Europe")) GTEST_SKIP() << "tzdata is not installed";
  const std::string worksheet =
      "Identifier,Full name,Grade,Last modified (submission)\n"
      "Participant 1,Ann Lee,,\"Sunday, 1 March 2026, 1:00 PM\"\n"
      "Participant 2,Bo Fox,,\"Sunday, 1 March 2026, 1:01 PM\"\nParticipant 3,Cy Ito,,-\n";
  zip("dl.zip", {{"Ann Lee_1_assignsubmission_file/kernel.cu", scoring(100)},
                 {"Bo Fox_2_assignsubmission_file/kernel.cu", scoring(100)}});
  term().roster(worksheet).grade("dl.zip");
  EXPECT_THAT(column(kLab2), ElementsAre("90", "90", ""));
  term().roster(worksheet).options.term.value().time_zone = "Europe/Berlin";
  grade("dl.zip");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "90", ""));
  grade("dl.zip");
  EXPECT_THAT(column("time_source", "details.csv"), ElementsAre("moodle", "moodle", ""));

  zip("dl.zip", {{"Ann Lee_1_assignsubmission_file/kernel.cu", scoring(95)}});
  roster(worksheet).grade("dl.zip");
  EXPECT_THAT(notices, HasSubstr("the worksheet has that of another version"));
}

TEST_F(When, OfVersionsWithNoTimeTheLastAddedCounts) {
  const auto score_after = [&](const std::string& download, int score) {
    hand_in(download + "/ann", scoring(score));
    term().grade(download);
    return column(kLab2).front();
  };
  EXPECT_EQ(score_after("monday", 100), "100");
  EXPECT_EQ(score_after("friday", 20), "20");
  EXPECT_EQ(score_after("monday", 100), "20");
  EXPECT_THAT(notices, HasSubstr("an earlier version than one on record"));
  EXPECT_EQ(score_after("friday", 100), "100");
  hand_in("friday/ann", "");
  grade("friday");
  EXPECT_THAT(column(kLab2), ElementsAre("100"));
  EXPECT_THAT(notices, HasSubstr("is empty; an earlier version counts"));
}

TEST_F(WhenCommitted, ARebaseDoesNotMakeOldWorkLate) {
  commit("class/ann", {{scoring(20), march(-3)}, {scoring(100), march(0)}});
  commit("class/bo", {{scoring(100), march(2)}});
  term().grade("class");
  commit("class/ann",
         {{scoring(20), march(9)}, {scoring(100), march(9)}, {scoring(100, "x"), march(9)}});
  commit("class/bo", {{scoring(100), march(9)}});
  term().grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "90"));
}

TEST_F(WhenCommitted, AnEarlierRecordOrAShallowCloneProvesWorkOnTimeButNeverLate) {
  hand_in("class/ann", scoring(100));
  now = march(0);
  term().grade("class");
  now = march(20);
  commit("class/ann", {{scoring(100), march(5)}});
  commit("full/bo", {{scoring(20), march(-1)}, {scoring(100), march(0)}});
  commit("full/cy", {{scoring(20), march(-1)}, {scoring(100), march(4)}});
  shell("for s in bo cy; do git clone -q --depth 1 \"file://$PWD/full/$s\" class/$s; done");
  grade("class");
  EXPECT_THAT(column("late"), ElementsAre("no", "no", ""));
  EXPECT_EQ(column(kLab2), Strings(3, "100"));
  grade("full");
  grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "100", "70"));
}

TEST_F(WhenCommitted, AnExtensionNeverShortensADeadline) {
  commit("class/gus", {{scoring(100), march(7)}});
  term("percent_per_day = 10", "due = 2026-03-08T12:00Z")
      .adjust("gus,2,2026-03-03T12:00Z,,ill\n")
      .grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("100"));
  EXPECT_THAT(notices, HasSubstr("would shorten the deadline"));
  for (const std::string year : {"2025", "2027"}) {
    EXPECT_THAT(adjust("gus,2," + year + "-03-20T12:00Z,,ill\n").refusal("class"),
                HasSubstr("line 2: is the year right"));
  }
}

TEST_F(WhenCommitted, PenaltiesMayRiseInStepsAndEndOnALastDay) {
  for (const int days : {1, 2, 3, 4})
    commit("class/" + std::to_string(days) + "late", {{scoring(100), march(1 + days)}});
  commit("class/again", {{scoring(100), march(2)}, {scoring(100, "a comment"), march(9)}});
  term("percent_by_day = [10, 30, 60]").grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("90", "70", "40", "40", "40"));
  term("percent_by_day = [10, 30, 60]\nlast_day = 3").grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("90", "70", "40", "0", "90"));
  EXPECT_THAT(notices, HasSubstr("4late, 02-tree-reduction: 40 -> 0 (a changed policy)"));
  term("percent_by_day = [10, 30, 60]\nlast_day = 3\nfree_days = 2").grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "100", "90", "0", "100"));
}

TEST_F(WhenCommitted, FreeDaysThatAreSpentDoNotChooseTheVersion) {
  commit("2/ann", {{scoring(100), march(3)}});
  commit("3/ann", {{scoring(90), march(16)}, {scoring(90, "a comment"), march(18)}}, kLab3);
  term("percent_per_day = 50\nfree_days = 2",
       "due = 2026-03-01T12:00:00Z\n[labs.3]\ndue = 2026-03-15T12:00:00Z")
      .grade("3", {kLab3});
  EXPECT_THAT(output("feedback/ann.txt"), HasSubstr("3 days late and uses 2 free days"));

  // Lab 2 now takes both free days, so the version with the comment would earn nothing.
  grade("2");
  EXPECT_THAT(column(kLab2), ElementsAre("100"));
  EXPECT_THAT(column(kLab3), ElementsAre("45"));
  EXPECT_THAT(output("feedback/ann.txt"), HasSubstr("1 day late"));
}

TEST_F(WhenCommitted, AWholeTermGivesTheGradebookThatIsWorkedOutByHand) {
  const std::string right = scoring(100);
  constexpr time_t kGrace = time_t{15} * 60;
  commit("2/bo", {{right, march(1) + kGrace}});
  commit("2/cy", {{right, march(1) + kGrace + 1}});
  commit("3/cy", {{right, march(18)}}, kLab3);
  commit("2/di", {{scoring(60), march(-2)}, {right, march(1)}, {scoring(100, "late"), march(6)}});
  commit("3/di", {{right, march(17)}}, kLab3);
  commit("2/ed", {{scoring(20), march(-9)}, {right, march(5)}});
  commit("3/ed", {{right, march(16)}}, kLab3);
  commit("3/gus", {{right, march(20)}}, kLab3);
  const std::string late = "grace_minutes = 15\npercent_per_day = 10\nfree_days = 2";
  const std::string labs =
      "due = 2026-03-01T12:00:00Z\nwritten_points = 10\n[labs.3]\n"
      "due = \"15 March 2026 13:00:00 +01:00\"\nweight = 2";
  term(late, labs).grade("2");
  adjust("gus,3,2026-03-20T12:00Z,,Ill\nbo,2 written,,8,\n").grade("3", {kLab3});
  // bo commits in the last second of grace, and has 8 points for written answers.
  // cy uses 1 free day, and is then 3 days late with 1 free day left.
  // di's late comment costs nothing, not even a free day.
  // ed is 4 days late with 2 free days, and then 1 day late. gus has an extension.
  EXPECT_THAT(column(kLab2), ElementsAre("100", "100", "100", "80", ""));
  EXPECT_THAT(column(kLab3), ElementsAre("", "80", "100", "90", "100"));
  EXPECT_THAT(column("score"), ElementsAre("108", "260", "300", "260", "200"));
  EXPECT_EQ(column("max_score")[0], "310");
  EXPECT_THAT(output("feedback/gus.txt"),
              HasSubstr("Before the adjustment: 70/100. After it: 100/100.\nReason: Ill\n"));
  EXPECT_THAT(
      output("feedback/ed.txt"),
      testing::StartsWith("Total: 260/310\nFeedback for ed\n\n02-tree-reduction: 80/100\nIt is 4 "
                          "days late and uses 2 free days, so 20% is taken off"));

  // An earlier deadline selects di's draft, which only lab 2's own run can grade.
  const std::string earlier = edited(labs, "03-01T", "02-27T");
  EXPECT_THAT(term(late, earlier).refusal("3", {kLab3}), HasSubstr("never graded: di, 02-tree"));
  EXPECT_EQ(term(late, earlier).grade("2").graded, 1);
  EXPECT_THAT(column(kLab2), ElementsAre("100", "90", "60", "60", ""));
}

}  // namespace
}  // namespace warplab::classroom
