// What reaches the marker, the students and the platforms.
#include "classroom/intake/zip_reader.hpp"
#include "course/questions.hpp"
#include "term_fixture.hpp"

namespace warplab::classroom {
namespace {

using testing::ContainsRegex;
using testing::Pair;
using testing::StartsWith;

class Published : public Term {
 protected:
  std::map<std::string, std::string> entries_of(const std::string& name) const {
    std::map<std::string, std::string> entries;
    visit_zip_file(out / name, 100, [&](const InputFile& entry) {
      entries[entry.path] = entry.read(1 << 20).value_or("");
    });
    return entries;
  }
};

TEST_F(Published, FeedbackGoesBackUnderTheNamesThatThePlatformsRead) {
  zip("canvas.zip", {{"leeann_LATE_11_901_kernel.cu", scoring(100)},
                     {"leeann_LATE_11_902_notes.pdf", "x"},
                     {"foxbo_12_903_work.zip", zip_of({{"lab2.cu", scoring(20)}})}});
  term().adjust("11,2,,,,2026-03-03T09:00Z\n").grade("canvas.zip");
  EXPECT_THAT(
      entries_of("return/canvas/02-tree-reduction.zip"),
      ElementsAre(Pair("foxbo_12_903_work.zip", StartsWith("PK")),
                  Pair("leeann_LATE_11_901_kernel.cu", StartsWith("02-tree-reduction: 80/100\n"))));

  zip("moodle.zip", {{"Owls_5_assignsubmission_file/kernel.cu", scoring(70)}});
  roster(
      "Identifier,Full name,Group,Grade\nParticipant 7,Zoë_Ng,Owls,\nParticipant 8,Cy Ito,Owls,\n")
      .grade("moodle.zip", {kLab3});
  const auto starts = StartsWith("03-subgroup-reduction: 70/100\n");
  EXPECT_THAT(entries_of("return/moodle/03-subgroup-reduction.zip"),
              ElementsAre(Pair("Cy Ito_8_assignsubmission_file/feedback.txt", starts),
                          Pair("Zoë Ng_7_assignsubmission_file/feedback.txt", starts)));
}

TEST_F(Published, ATeamsRepositoryLearnsNothingOfOneMembersAdjustment) {
  hand_in("class/ann", scoring(100));
  hand_in("class/owls", scoring(20));
  roster("login,name\nann,Ann Lee\nowls,Bo Fox\nowls,Cy Ito\n")
      .adjust("ann,2,,95,Style\nBo Fox,2,,77,Bereavement\n")
      .grade("class");
  EXPECT_THAT(output("return/repositories/ann/feedback.txt"),
              AllOf(StartsWith("02-tree-reduction: 95/100\n"), HasSubstr("Style")));
  EXPECT_THAT(output("return/repositories/owls/feedback.txt"),
              AllOf(HasSubstr("The file by itself: 20/100"), Not(HasSubstr("Bereavement")),
                    Not(HasSubstr("77/"))));
}

TEST_F(Published, WrittenAnswersReachTheMarkerAndTheirSheetComesBack) {
  const std::string form = blank_answers(questions_of(kit.root, kLab2));
  const auto write = [&](const std::string& student, const char* file, const std::string& text) {
    hand_in("class/" + student, scoring(100));
    save(root / "class" / student / "labs" / kLab2 / file, text);
  };
  write("ann", "answers.md",
        "# 02-tree-reduction\n" +
            edited(form, "## Question 3", "### 4 warps in a <b>block\n## Question 3"));
  write("bo", "answers.md", form);
  write("cy", "answers.pdf", "%PDF");
  write("dan", "answers.md", form);
  write("dan", "answers.txt", "1. Because of the zebra.\r\n2. Three.\r\n");
  term("", "written_points = 10").adjust("bo,2,,90,Style\n").grade("class");
  const std::string page = "written/02-tree-reduction.html";
  EXPECT_THAT(output(page),
              AllOf(HasSubstr("At most 10 points"),
                    ContainsRegex("1\\. At each level.*zebra.*No answer from .*bo.*2\\. Work out"
                                  ".*### 4 warps in a &lt;b&gt;block.*Three.*3\\. `if"
                                  ".*Under no question.*# 02-tree-reduction")));
  EXPECT_EQ(output("written/02-tree-reduction/cy.1.pdf"), "%PDF");

  const fs::path sheet = out / "written/02-tree-reduction.csv";
  write_file(sheet, edited(read_file(sheet), "dan,,02-tree-reduction written,",
                           "dan,,02-tree-reduction written,7"));
  options.adjustments = {sheet};
  write("dan", "answers.txt", "");
  grade("class");
  EXPECT_THAT(column("score"), ElementsAre("100", "90", "100", "107"));
  EXPECT_THAT(output(page),
              AllOf(HasSubstr("7/10"), HasSubstr("zebra"), HasSubstr("an earlier submission")));
}

TEST_F(Published, TheOverviewCountsEachStudentUnderTheFirstCause) {
  grader = [](const Lab& lab, const std::string& kernel) {
    LabReport report = report_on(lab, kernel);
    if (kernel.find("TODO") != std::string::npos || kernel == scoring(9))
      report.findings = {{.kind = Kind::kWrongResult, .message = "wrong"}};
    if (kernel == scoring(9))
      report.findings.push_back({.kind = Kind::kSharedRace, .message = "race"});
    return report;
  };
  hand_in("class/ann", scoring(9));
  hand_in("class/bo", read_file(kit.root / "labs" / kLab2 / "kernel.cu"));
  grade("class");
  EXPECT_THAT(output("overview.html"),
              AllOf(HasSubstr("<span>Race in shared memory</span><b>1 student"),
                    HasSubstr("<span>Unchanged from the skeleton</span><b>1 student"),
                    Not(HasSubstr("Wrong result"))));
  EXPECT_EQ(output("copying/02-tree-reduction/answers/ann/kernel.cu"), scoring(9));
  EXPECT_FALSE(fs::exists(out / "copying/02-tree-reduction/answers/bo"));
}

TEST_F(Published, AReportIsStoredAsDataAndRenderedAsGradeWould) {
  LabReport report = report_on(lab_numbered("2"), scoring(9));
  report.source = scoring(9);
  report.findings = {{Kind::kWarpMask,
                      Severity::kWarning,
                      "message",
                      {{"kernel.cu", 1}},
                      "why",
                      sections::kWidths,
                      "block 0",
                      "printed",
                      3}};
  grader = [&](const Lab&, const std::string&) { return report; };
  hand_in("class/ann", scoring(9));
  grade("class");
  EXPECT_THAT(output("feedback/ann.txt"),
              HasSubstr(edited(render(report, {}), kLab2, "The file by itself")));
}

TEST_F(Published, NamesStayTextAndEditedFilesAreKept) {
  for (const char* name : {"=cmd()", "<img src=x>\033[2J", "ann", "Ann"})
    hand_in(std::string("class/") + name, scoring(100, name));
  grade("class");
  write_file(out / "gradebook.csv", "Mine.");
  grade("class");
  EXPECT_THAT(column("student"), ElementsAre(HasSubstr("<img"), "'=cmd()", "Ann", "ann~4"));
  EXPECT_THAT(column("feedback"), ElementsAre("feedback/img_src_x_2J.txt", "feedback/cmd_.txt",
                                              "feedback/Ann.txt", "feedback/ann_4.txt"));
  EXPECT_THAT(output("overview.html"), AllOf(HasSubstr("&lt;img"), Not(HasSubstr("<img"))));
  EXPECT_EQ(output("edited/1/gradebook.csv"), "Mine.");
}

}  // namespace
}  // namespace warplab::classroom
