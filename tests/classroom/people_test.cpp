// Whose work is it? Rosters change over a term, and marks must stay with their people.
#include "term_fixture.hpp"

namespace warplab::classroom {
namespace {

class WhoseWork : public Term {
 protected:
  void grade_lab(int number, const std::string& roster_text) {
    options.prefix = "lab" + std::to_string(number) + "-";
    roster(roster_text).grade("s" + std::to_string(number), {number == 2 ? kLab2 : kLab3});
  }
  void both_labs(const std::string& login, int score) const {
    hand_in("s2/lab2-" + login, scoring(score, login));
    hand_in("s3/lab3-" + login, scoring(score, login), kLab3);
  }
};

TEST_F(WhoseWork, ASpreadsheetDropsTheZerosOfAnId) {
  hand_in("s2/lab2-ann", scoring(100));
  hand_in("s3/lab3-al", scoring(90), kLab3);
  grade_lab(2, "github_username,name,id\nann,Ann Lee,00123\n");
  grade_lab(3, "github_username,name,id\nal,Ann Orr,123\n");
  EXPECT_THAT(column("score"), ElementsAre("190"));
  EXPECT_THAT(column("id"), ElementsAre("00123"));
  EXPECT_THAT(column("feedback"), ElementsAre("feedback/ann.txt"));
}

TEST_F(WhoseWork, ACorrectedEmailSplitsNobody) {
  both_labs("ann", 100);
  grade_lab(2, "github_username,name,email\nann,Ann Lee,an@example.edu\n");
  grade_lab(3, "github_username,name,email\nann,Ann Lee,ann@example.edu\n");
  EXPECT_THAT(column("score"), ElementsAre("200"));
  EXPECT_THAT(column("Email address", "moodle.csv"), ElementsAre("ann@example.edu"));
}

TEST_F(WhoseWork, ANewTeamMemberInheritsNothing) {
  both_labs("team1", 100);
  both_labs("team2", 20);
  const std::string before =
      "github_username,name\nteam1,Ann Lee\nteam1,Bob Ray\nteam2,Cat Day\nteam2,Dan Fox\n";
  const std::string after = edited(before, "Bob Ray", "Eve Orr");
  grade_lab(2, before);
  grade_lab(3, after);
  grade_lab(2, after);
  EXPECT_THAT(column("student"),
              ElementsAre("Ann Lee", "Bob Ray", "Cat Day", "Dan Fox", "Eve Orr"));
  EXPECT_THAT(column(kLab2), ElementsAre("100", "100", "20", "20", ""));
  EXPECT_THAT(column(kLab3), ElementsAre("100", "", "20", "20", "100"));
  EXPECT_THAT(notices, HasSubstr("recorded for Ann Lee, Bob Ray, and the roster now says"));

  options.rematch = true;
  grade_lab(2, after);
  EXPECT_THAT(column(kLab2), ElementsAre("100", "", "20", "20", "100"));
  EXPECT_THAT(notices, HasSubstr("Bob Ray, 02-tree-reduction: 100 -> blank (--rematch)"));
}

TEST_F(WhoseWork, AnAdjustmentStaysWithTheTeamOfItsDay) {
  both_labs("team1", 100);
  both_labs("team2", 20);
  const std::string head =
      "github_username,name,email\nteam1,Ann Lee,a@x.edu\nteam2,Dan Fox,d@x.edu\n";
  const std::string swapped = head + "team2,Bob Ray,b@x.edu\nteam1,Cat Day,c@x.edu\n";
  adjust("team2,2,,70,appeal\n");
  grade_lab(2, head + "team1,Bob Ray,b@x.edu\nteam2,Cat Day,c@x.edu\n");
  grade_lab(3, swapped);
  EXPECT_THAT(column(kLab2), ElementsAre("100", "100", "70", "70"));
  adjust("team2,2,,75,second appeal\n");
  grade_lab(3, swapped);
  EXPECT_THAT(column(kLab2), ElementsAre("100", "100", "75", "75"));
}

TEST_F(WhoseWork, AnAdjustmentThatFitsTwoPeopleIsRefused) {
  save(root / "dl/Wei Zhang_11_assignsubmission_file/kernel.cu", scoring(100));
  save(root / "dl/Wei Zhang_12_assignsubmission_file/kernel.cu", scoring(20));
  const std::string worksheet =
      "Identifier,Full name,Grade\nParticipant 11,Wei Zhang,\nParticipant 12,Wei Zhang,\n";
  EXPECT_THAT(roster(worksheet).adjust("Wei Zhang,2,,60,appeal\n").refusal("dl"),
              HasSubstr("line 2: 'Wei Zhang' fits both Wei Zhang~1 and Wei Zhang~2"));
  for (int run = 0; run < 2; ++run) {
    roster(worksheet).adjust("Participant 12,2,,60,appeal\n").grade("dl");
    EXPECT_THAT(column("Grade", "moodle-worksheet.csv"), ElementsAre("100", "60"));
  }

  save(root / "dl3/Wei Zhang_21_assignsubmission_file/kernel.cu", scoring(50));
  EXPECT_THAT(refusal("dl3", {kLab3}), HasSubstr("whose is Wei Zhang_21?"));
}

TEST_F(WhoseWork, ANameAloneJoinsNobodyWhoCouldBeSomebodyElse) {
  save(root / "s2/Wei Zhang_11_assignsubmission_file/kernel.cu", scoring(100));
  save(root / "s3/Wei Zhang_21_assignsubmission_file/kernel.cu", scoring(20));
  grade_lab(2, "name,email\nWei Zhang,wz@x.edu\n");
  EXPECT_THAT(roster("name,email\nWei Zhang,wei@x.edu\n").refusal("s3", {kLab3}),
              AllOf(HasSubstr("`formerly`"), HasSubstr("wz@x.edu")));
  fs::copy(out, root / "copy", fs::copy_options::recursive);

  grade_lab(3, "name,email,formerly\nWei Zhang,wei@x.edu,wz@x.edu\n");
  EXPECT_THAT(column("score"), ElementsAre("120"));
  out = root / "copy";
  grade_lab(3, "Identifier,name,email,Grade\n21,Wei Zhang,wei@x.edu,\n,Wei Zhang,wz@x.edu,\n");
  EXPECT_THAT(column("score"), ElementsAre("20", "100"));
}

TEST_F(WhoseWork, ANamesakeWithAnotherLoginAndAddressIsSomebodyElseUntilTheRosterSaysOtherwise) {
  hand_in("s2/lab2-wz1", scoring(100));
  hand_in("s3/lab3-wz2", scoring(20), kLab3);
  grade_lab(2, "github_username,name,email\nwz1,Wei Zhang,1@x.edu\n");
  grade_lab(3, "github_username,name,email\nwz2,Wei Zhang,2@x.edu\n");
  EXPECT_THAT(column("score"), ElementsAre("100", "20"));
  EXPECT_THAT(notices, HasSubstr("two students of one name"));
  grade_lab(3, "github_username,name,email,formerly\nwz2,Wei Zhang,2@x.edu,wz1\n");
  EXPECT_THAT(column("student"), ElementsAre("wz2"));
  EXPECT_THAT(column("score"), ElementsAre("120"));
}

TEST_F(WhoseWork, AnUntouchedRepositoryOfOnesOwnDoesNotDisplaceTheTeams) {
  hand_in("class/owls", scoring(100));
  hand_in("class/zed", read_file(kit.root / "labs" / kLab2 / "kernel.cu"));
  roster("login,team\nann,Owls\nzed,Owls\n").grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "100"));
}

TEST_F(WhoseWork, ALoginThatChangesHandsTakesNoMarksWithIt) {
  hand_in("s2/lab2-solo", scoring(100));
  hand_in("s3/lab3-solo", scoring(20), kLab3);
  grade_lab(2, "github_username,name,email\nsolo,Ann Lee,a@x.edu\n");
  grade_lab(3, "github_username,name,email\nsolo,Bob Ray,b@x.edu\n");
  EXPECT_THAT(column("name"), ElementsAre("Ann Lee", "Bob Ray"));
  EXPECT_THAT(column("score"), ElementsAre("100", "20"));
}

TEST_F(WhoseWork, AStudentInTwoSectionsIsOneStudent) {
  hand_in("class/ann", scoring(100));
  roster("github_username,name,email,section\nann,Ann Lee,a@x.edu,Lecture\nann,Ann Lee,a@x.edu,B\n")
      .grade("class");
  EXPECT_THAT(column(kLab2), ElementsAre("100"));
  EXPECT_THAT(roster("name,email\nAnn Lee,a@x.edu\nBo Fox,a@x.edu\n").refusal("class"),
              HasSubstr("share an address"));
  EXPECT_THAT(roster("name\nWei Li\nWei Li\n").refusal("class"), HasSubstr("Wei Li twice"));
}

TEST_F(WhoseWork, AFeedbackFileKeepsItsOwner) {
  hand_in("class/李明", scoring(100));
  hand_in("class/王芳", scoring(20));
  grade("class");
  const Strings before = column("feedback");
  hand_in("class/张伟", scoring(20));
  grade("class");
  EXPECT_THAT(column("student"), ElementsAre("张伟", "李明", "王芳"));
  EXPECT_THAT(column("feedback"), ElementsAre(testing::_, before[0], before[1]));
}

TEST_F(WhoseWork, APrefixMayEndInAnySeparator) {
  hand_in("all/lab2_ann", scoring(100));
  hand_in("all/lab2_bob", scoring(20));
  using Prefix = std::optional<std::string>;
  for (const Prefix& prefix : {Prefix(), Prefix("lab2_"), Prefix("lab2")}) {
    options.prefix = prefix;
    roster("github_username,name\nann,Ann Lee\nbob,Bob Ray\n").grade("all");
    EXPECT_THAT(column("student"), ElementsAre("ann", "bob"));
    EXPECT_THAT(column(kLab2), ElementsAre("100", "20"));
  }
}

TEST_F(WhoseWork, GradingOneStragglerBlanksNobody) {
  hand_in("all/lab2-ann", scoring(100));
  hand_in("all/lab2-bob", scoring(20));
  hand_in("one/lab2-cat", scoring(90));
  for (const char* folder : {"all", "one"}) {
    options.prefix = "lab2-";
    roster("github_username,name\nann,Ann Lee\nbob,Bob Ray\ncat,Cat Day\n").grade(folder);
  }
  EXPECT_THAT(column(kLab2), ElementsAre("100", "20", "90"));
  adjust("bob,2,,withdrawn,dropped the course\n").grade("one");
  EXPECT_THAT(column(kLab2), ElementsAre("100", "", "90"));
  EXPECT_THAT(column("status"), ElementsAre("graded", "withdrawn", "graded"));
}

TEST_F(WhoseWork, UnmatchedWorkGoesToItsOwnerOnceTheRosterIsMended) {
  both_labs("ann", 100);
  both_labs("owls", 20);
  grade("s2");
  EXPECT_THAT(column("student"), ElementsAre("lab2-ann", "lab2-owls"));
  grade_lab(3, "github_username,name,email\nanne,Ann Lee,a@x.edu\n");
  const std::string mended =
      "github_username,name,email\nann,Ann Lee,a@x.edu\nowls,Bo Fox,b@x.edu\nowls,Cy Ito,c@x.edu\n";
  grade_lab(2, mended);
  grade_lab(3, mended);
  EXPECT_THAT(column("student"), ElementsAre("ann", "b@x.edu", "c@x.edu"));
  EXPECT_THAT(column("score"), ElementsAre("200", "40", "40"));
}

TEST_F(WhoseWork, NoLoginIsTakenForTheEndOfAnother) {
  const auto owners = [&](const Strings& folders, const std::string& logins) {
    for (const char* folder : {"in", "out"}) fs::remove_all(root / folder);
    for (const std::string& folder : folders) hand_in("in/" + folder, scoring(100));
    roster(logins).grade("in");
    return column("submission");
  };
  EXPECT_THAT(owners({"gpu-lab-2-Ann-Lee", "gpu-lab-2-lee"}, "lee\nann-lee\n"),
              ElementsAre("gpu-lab-2-Ann-Lee", "gpu-lab-2-lee"));
  EXPECT_THAT(owners({"lab-ann-lee", "lab-bo"}, "lee\nbo\n"),
              ElementsAre("lab-bo", "lab-ann-lee", ""));
  EXPECT_THAT(owners({"lab-ann-lee"}, "lee\n"), ElementsAre("lab-ann-lee", ""));
  hand_in("lab-2-submissions/lab-2-ann-lee", scoring(100));
  fs::remove_all(out);
  grade("lab-2-submissions");
  EXPECT_THAT(column("student"), ElementsAre("ann-lee"));
}

TEST_F(WhoseWork, OfTwoUndatedFilesOfOneStudentNeitherIsPicked) {
  hand_in("class/ann", scoring(100));
  save(root / "class/leeann_11_901_kernel.cu", scoring(20));
  EXPECT_THAT(roster("github_username,name,canvas_id\nann,Ann Lee,11\n").refusal("class"),
              HasSubstr("nothing says which is the later"));
}

TEST_F(WhoseWork, EveryMemberOfATeamOnMoodleGetsItsMark) {
  for (const auto& [folder, score] : {std::pair{"Ann Lee_1", 100},
                                      {"Team Blue_2", 100},
                                      {"Default group", 20},
                                      {"Team Grey_7", 100}})
    save(root / "dl" / (std::string(folder) + "_assignsubmission_file/kernel.cu"), scoring(score));
  for (int run = 0; run < 2; ++run) {
    roster(
        "Identifier,Full name,Group,Grade,Maximum Grade\n"
        "Participant 1,Ann Lee,,,50.00\nParticipant 2,Bo Fox,,,50.00\n"
        "Participant 3,Cy Ito,Team Blue,,50.00\nParticipant 4,Di Ng,Team Blue,,50.00\n"
        "Participant 5,Ed Orr,Default group,,50.00\nParticipant 7,Flo Poe,,,50.00\n")
        .grade("dl");
    EXPECT_THAT(column("Grade", "moodle-worksheet.csv"),
                ElementsAre("50", "", "50", "50", "10", ""));
  }
  EXPECT_THAT(notices, AllOf(HasSubstr("Team Grey_7: on the roster, number 7 is Flo Poe"),
                             HasSubstr("byte: 02-tree-reduction: Ann Lee, Cy Ito, Team Grey_7\n")));
}

TEST_F(WhoseWork, ACanvasGroupSharesAFileOnlyIfItIsTheOnlyOne) {
  zip("all.zip", {{"blue_31_5_kernel.cu", scoring(100)},
                  {"itocy_33_6_kernel (1).cu", scoring(20)},
                  {"ngdi_34_7_02-tree-reduction.cu", scoring(100)},
                  {"roe_36_8_kernel.cu", scoring(100)}});
  zip("one.zip", {{"itocy_33_9_kernel.cu", scoring(40)}});
  const auto scores_after = [&](const char* download) {
    options.assignment = "lab 2";
    roster(
        "Student,ID,SIS Login ID,Group,Lab 2 (77)\n    Points Possible,,,,\"12,5\"\n"
        "\"Lee, Ann\",31,a,Blue,\n\"Fox, Bo\",32,b,Blue,\n\"Ito, Cy\",33,c,Red,\n"
        "\"Ng, Di\",34,d,Red,\n\"Orr, Ed\",35,e,Red,\n\"Poe, Flo\",36,f,,\n")
        .grade(download);
    return column("Lab 2 (77)", "canvas.csv");
  };
  EXPECT_THAT(scores_after("all.zip"), ElementsAre("12.5", "12.5", "2.5", "12.5", "", "12.5"));
  EXPECT_THAT(notices, HasSubstr("roe_36: on the roster, number 36 is Poe, Flo\n"));
  EXPECT_THAT(scores_after("one.zip"), ElementsAre("12.5", "12.5", "5", "12.5", "", "12.5"));
}

TEST_F(WhoseWork, MoodleNumbersEverybodyAnewForEachAssignment) {
  zip("2.zip", {{"Ann Lee_1_assignsubmission_file/kernel.cu", scoring(100)},
                {"Bo Fox_2_assignsubmission_file/kernel.cu", scoring(20)}});
  zip("3.zip", {{"Bo Fox_1_assignsubmission_file/kernel.cu", scoring(100)}});
  grade("2.zip");
  roster(
      "Identifier,Full name,Email address,Grade\nParticipant 2,Ann Lee,a@x.edu,\n"
      "Participant 1,Bo Fox,b@x.edu,\n")
      .grade("3.zip", {kLab3});
  EXPECT_THAT(column("Grade", "moodle-worksheet.csv"), ElementsAre("", "100"));
  EXPECT_EQ(grade("2.zip").graded, 0);
  EXPECT_THAT(column("score"), ElementsAre("100", "120"));
}

}  // namespace
}  // namespace warplab::classroom
