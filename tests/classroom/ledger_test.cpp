// Is anything lost? Changes of the lab and the kit, failures, damage, and folders of older formats.
#include <atomic>

#include "base/hash.hpp"
#include "term_fixture.hpp"

namespace warplab::classroom {
namespace {

class Marks : public Term {
 protected:
  void SetUp() override {
    hand_in("class/ann", scoring(100));
    hand_in("class/bo", scoring(20));
    fs::copy(kit.root / "labs" / kLab2, root / kLab2);
  }
  void edit_lab(const std::string& from, const std::string& to) const {
    save(root / kLab2 / "lab.toml", edited(read_file(root / kLab2 / "lab.toml"), from, to));
  }
  void halve_scores() {
    grader = [](const Lab& lab, const std::string& kernel) {
      LabReport report = report_on(lab, kernel);
      report.results.score /= 2;
      return report;
    };
  }
  static LabReport failing(Kind kind) {
    return {.findings = {{.kind = kind, .message = "failed"}}};
  }
};

TEST_F(Marks, AreGradedAgainIfAnythingThatMattersChangesInTheLab) {
  EXPECT_EQ(grade("class").graded, 2);
  edit_lab("Do it on paper", "Try it on paper");
  edit_lab("[points]", "# A comment.\n[points]");
  EXPECT_EQ(grade("class").graded, 0);
  halve_scores();
  edit_lab("[points]", "strict_between_blocks = true\n[points]");
  EXPECT_EQ(grade("class").graded, 2);
  EXPECT_THAT(notices, HasSubstr("ann, 02-tree-reduction: 100 -> 50 (a changed lab)"));
  save(root / kLab2 / "cases.cpp", "// other cases");
  EXPECT_EQ(grade("class").graded, 2);
}

TEST_F(Marks, FollowANewTargetWithoutBeingGradedAgain) {
  grader = [](const Lab& lab, const std::string&) {
    return LabReport{
        .id = lab.id,
        .results = {20, 20},
        .synchronisation = {40, 40},
        .speed_points = {40, 40},
        .cases_passed = 1,
        .cases = 1,
        .speed = {SpeedSource::kModelled, "card", 1, 2, 0.01, 0, 2, lab.first_target()}};
  };
  grade("class");
  edit_lab("target = 1.8", "target = 3");
  EXPECT_EQ(grade("class").graded, 0);
  EXPECT_THAT(column(kLab2), ElementsAre("80", "80"));
  EXPECT_THAT(output("feedback/ann.txt"), HasSubstr("the target is 3.00x"));
}

TEST_F(Marks, StandAfterAnUpgradeOrANewCompilerUntilTheyAreRegraded) {
  for (std::string* changed : {&environment.kit, &environment.toolchain}) {
    fs::remove_all(out);
    grader = report_on;
    hand_in("class/bo", scoring(20));
    grade("class");
    *changed += " new";
    save(root / kLab2 / "cases.cpp", "// " + *changed);
    halve_scores();
    hand_in("class/bo", scoring(80));
    EXPECT_EQ(grade("class").waiting, 1);
    EXPECT_THAT(column(kLab2), ElementsAre("100", "20"));
    options.regrade = true;
    grade("class");
    EXPECT_THAT(column(kLab2), ElementsAre("50", "40"));
    EXPECT_THAT(notices, HasSubstr("100 -> 50 (--regrade)"));
  }
}

TEST_F(Marks, AreNotRegradedByAnotherSeedOptionOrCardUnlessThatIsAskedFor) {
  options.seed = 1;
  grade("class");
  options.seed = 2;
  EXPECT_THAT(refusal("class"), HasSubstr("the seed (1, now 2)"));
  environment.gpu = "NVIDIA H100";
  EXPECT_THAT(refusal("class"), HasSubstr("the GPU (none, now NVIDIA H100)"));
  EXPECT_THAT(refusal("class", {kLab3}), HasSubstr("--regrade"));
}

TEST_F(Marks, SurviveARunThatFailsAndItsFinishedReportsAreKept) {
  grade("class");
  const std::string before = output("gradebook.csv");
  save(root / kLab2 / "harness.cu", "a typo");
  grader = [](const Lab&, const std::string&) { return failing(Kind::kBuild); };
  EXPECT_THAT(refusal("class"), HasSubstr("baseline.cu fails here"));

  grader = [](const Lab& lab, const std::string& kernel) {
    return kernel == scoring(100) ? throw Fault("the disk is full") : report_on(lab, scoring(10));
  };
  EXPECT_THAT(refusal("class"), HasSubstr("the disk is full"));
  EXPECT_EQ(output("gradebook.csv"), before);
  grader = report_on;
  EXPECT_EQ(grade("class").graded, 1);
}

TEST_F(Marks, StandWhileTheirLabIsBrokenAndOtherLabsGoOn) {
  hand_in("class/ann", scoring(10), kLab3);
  grade("class", {kLab2, kLab3});
  save(root / kLab2 / "cases.cpp", "a typo");
  hand_in("class/ann", scoring(90), kLab3);
  grader = [](const Lab& lab, const std::string& kernel) {
    return lab.id == kLab2 ? throw LabFault(lab.id, "in judge") : report_on(lab, kernel);
  };
  EXPECT_THAT(grade("class", {kLab2, kLab3}).lab_faults, ElementsAre(testing::Key(kLab2)));
  EXPECT_THAT(column(kLab2), ElementsAre("100", "20"));
  EXPECT_THAT(column(kLab3), ElementsAre("90", ""));
  EXPECT_THAT(notices, HasSubstr("the lab 02-tree-reduction is at fault"));
}

TEST_F(Marks, OfOthersArePublishedIfOneNewFileCannotBeGraded) {
  grader = [](const Lab& lab, const std::string& kernel) {
    return kernel == scoring(100) ? throw Fault("killed") : report_on(lab, kernel);
  };
  EXPECT_EQ(grade("class").ungraded, 1);
  EXPECT_THAT(column("status"), ElementsAre("ungraded", "graded"));
  EXPECT_THAT(notices, HasSubstr("ann, 02-tree-reduction: killed"));
}

TEST_F(Marks, ThatLoadCouldHaveCausedCountOnlyIfTheyRecurAlone) {
  jobs = 2;
  for (const Kind kind : {Kind::kTimeout, Kind::kBuild, Kind::kCrash}) {
    fs::remove_all(out);
    std::atomic<int> tries = 0;
    grader = [&](const Lab& lab, const std::string& kernel) {
      const bool fails = kernel == scoring(20) || (kernel == scoring(100) && ++tries == 1);
      return fails ? failing(kind) : report_on(lab, kernel);
    };
    grade("class");
    EXPECT_THAT(column(kLab2), ElementsAre("100", "0"));
    EXPECT_THAT(notices, HasSubstr("bo, 02-tree-reduction: also when graded again, failed"));
  }
}

TEST_F(Marks, OutlastDamageToAnyOneStoredFile) {
  hand_in("class/ann", scoring(50), kLab3);
  grade("class");
  const fs::path whole = std::exchange(out, root / "damaged");
  size_t tried = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(whole / Store::kFolder)) {
    if (!fs::is_regular_file(file)) continue;
    fs::remove_all(out);
    fs::copy(whole, out, fs::copy_options::recursive);
    write_file(out / file.lexically_relative(whole), "{\"damaged");
    grade("class", {kLab3});
    EXPECT_THAT(column("score"), ElementsAre("150", "20")) << file;
    grade("class");
    EXPECT_THAT(notices, Not(HasSubstr("damaged"))) << file;
    ++tried;
  }
  EXPECT_GE(tried, 7);
}

TEST_F(Marks, KeepTheAdjustmentsOfOtherFilesAndLoseThoseThatAreDeleted) {
  adjust("ann,2,,90,one\nbo,2,,30,two\n").grade("class");
  adjust("bo,2,,40,three\n", "more.csv").grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("90", "40"));
  adjust("bo,2,,30,two\n").grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "40"));
  EXPECT_THAT(notices, HasSubstr("90 -> 100 (an adjustment was removed)"));
  adjust("", "none.csv").grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "20"));
}

TEST_F(Marks, AreNotSetByAnAdjustmentThatIsUnclear) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"anne,2,,50,",
            "line 4: the student 'anne' fits nobody in the gradebook; did you mean 'ann'?"},
           {",2,,50,", "names no student"},
           {"ann,99,,50,", "there is no lab '99'"},
           {"ann,2,,,Ill", "neither a due date nor a score"},
           {"ann,2,,+5,", "not a plain number"},
           {"ann,2,,850,", "more than the 100"},
           {"ann,2,,50,Ill, again, twice", "more cells than the header"},
           {"ann,2,3/4/26 12:00,,", "its day or its month first"},
           {"ann,2 written,,5,", "written_points"},
           {"BO,2,,50,", "an earlier line gives bo another value"}}) {
    EXPECT_THAT(adjust("bo,2,,1,\"two\nlines\"\n" + line).refusal("class"), HasSubstr(cause));
  }
}

class OlderFolder : public TermWithGit {
 protected:
  // Returns what the folder had published and stored.
  std::map<fs::path, std::string> unpack(const std::string& archive) const {
    shell("tar xf \"$0\" --no-same-owner", kit.root / "tests/releases" / archive);
    std::map<fs::path, std::string> files;
    for (const fs::path& file : fs::recursive_directory_iterator(out / Store::kFolder / "files"))
      files[file] = read_file(file);
    return files;
  }
  ClassOutcome grade_as_before(const std::string& download, const std::string& lab) {
    options.roster = read_roster(root / "roster.csv");
    if (fs::exists(root / "term.toml")) options.term = read_term(root / "term.toml", kit.root);
    return grade(download, {lab});
  }
  void expect_whole(const std::map<fs::path, std::string>& files) const {
    for (const auto& [file, bytes] : files) EXPECT_EQ(read_file(file), bytes);
    EXPECT_FALSE(fs::exists(out / "edited"));
    EXPECT_THAT(notices, AllOf(Not(HasSubstr("Changed")), Not(HasSubstr("damaged"))));
  }
};

TEST_F(OlderFolder, OfFormat1OpensWhole) {
  const auto files = unpack("0.1.0-class.tar.gz");
  const Strings hashes = column("sha256", "details.csv");
  const Strings scores = {"100", "20", "9", ""};
  ASSERT_EQ(column(kLab2), scores);

  const ClassOutcome outcome = grade_as_before("in", kLab2);
  EXPECT_EQ(outcome.edition.seed, 4242);
  EXPECT_EQ(outcome.waiting, 0);
  EXPECT_EQ(column(kLab2), scores);
  EXPECT_THAT(column(kLab3), ElementsAre("100", "", "", ""));  // of a run before that
  EXPECT_THAT(column("sha256", "details.csv"), testing::IsSupersetOf(hashes));
  EXPECT_THAT(output("feedback/cy.html"), AllOf(HasSubstr("shared-race"), HasSubstr("__global__")));
  expect_whole(files);

  hand_in("in/bo", scoring(70));
  hand_in("in/di", scoring(80));
  EXPECT_EQ(grade_as_before("in", kLab2).waiting, 2);
  EXPECT_EQ(column(kLab2), scores);
  options.regrade = true;
  grade_as_before("in", kLab2);
  EXPECT_THAT(column("score"), ElementsAre("120", "70", "20", "80"));
}

TEST_F(OlderFolder, OfFormat2OpensWhole) {
  const auto files = unpack("0.1.0-class-format-2.tar.gz");
  const auto published = [&] {
    std::vector<Strings> columns;
    for (const char* title : {"student", "name", "email", "score", "max_score", kLab2,
                              "02-tree-reduction written", kLab3, "submission", "feedback"})
      columns.push_back(column(title));
    for (const char* title : {"sha256", "adjustment_reason", "due", "graded_score"})
      columns.push_back(column(title, "details.csv"));
    return columns;
  };
  const std::vector<Strings> before = published();
  ASSERT_THAT(column(kLab2), ElementsAre("100", "80", "90", "30", "30", "100", "55"));
  ASSERT_THAT(column(kLab3), ElementsAre("100", "100", "", "20", "", "", ""));

  grade("in");  // with neither the roster nor the term file
  EXPECT_EQ(column(kLab2), before[5]);
  expect_whole(files);
  for (const auto& [download, lab] : {std::pair{"canvas.zip", kLab3}, {"in", kLab2}}) {
    EXPECT_EQ(grade_as_before(download, lab).waiting, 0);
    EXPECT_EQ(published(), before);
    expect_whole(files);
  }
  EXPECT_THAT(output("feedback/zoe.txt"), HasSubstr("Oral exam at the café"));
  EXPECT_THAT(output("written/02-tree-reduction.html"), HasSubstr("The halves are disjoint."));
  EXPECT_THAT(notices,
              HasSubstr("bo, 03-subgroup-reduction: 100, where the present rules give no"));

  adjust("bo,3,,,,2026-03-16T09:00Z\n");
  grade_as_before("canvas.zip", kLab3);
  EXPECT_EQ(column(kLab3)[1], "90");
}

}  // namespace
}  // namespace warplab::classroom
