// A term's policy and adjustments, from the files that state them to the gradebook.
#include "class_fixture.hpp"
#include "classroom/adjustments.hpp"
#include "classroom/late_policy.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

constexpr time_t kMinute = 60;
constexpr time_t kDay = kMinute * 60 * 24;

constexpr const char* kTerm = R"(format = 1
[late]
grace_minutes = 15
percent_per_day = 10
free_days = 2
[labs.02-tree-reduction]
due = 2026-03-01T12:00:00Z
written_points = 10
[labs.3]
due = "15 March 2026 13:00:00 +01:00"
weight = 2
[labs.04-warp-scan]
due = 2026-03-29T12:00:00Z
weight = 0.5
)";

class WholeTerm : public SlowClass {
 protected:
  // `after` counts from that lab's deadline.
  void commit(const std::string& login, int number, const std::string& text, time_t after) const {
    const time_t time = parse_deadline("2026-03-01T12:00:00Z") + 14 * kDay * (number - 2) + after;
    save(in / login / "labs" / lab_numbered(std::to_string(number)).id / "kernel.cu", text);
    ASSERT_TRUE(run({.arguments = {"sh", "-c",
                                   "git init -q && git add . && git -c user.name=A -c "
                                   "user.email=a@example.org commit -qm x"},
                     .folder = in / login,
                     .environment = {"GIT_COMMITTER_DATE=" + utc_text(time),
                                     "GIT_CONFIG_GLOBAL=/dev/null"}})
                    .succeeded());
  }

  static std::string solved(int number) {
    return solution_of(lab_numbered(std::to_string(number)));
  }
  static std::string baseline(int number) {
    return read_file(lab_numbered(std::to_string(number)).folder / "baseline.cu");
  }

  void hand_in_everything() const {
    constexpr time_t kEarly = -10 * kDay;
    commit("bo", 2, right, 15 * kMinute);
    commit("cy", 2, right, 15 * kMinute + 1);
    commit("cy", 3, solved(3), 3 * kDay);
    commit("di", 2, right + "// a draft\n", -3 * kDay);
    commit("di", 2, right, -kMinute);
    commit("di", 2, right + "// a comment\n", 5 * kDay);
    commit("di", 3, solved(3), 2 * kDay);
    commit("ed", 2, slow, kEarly);
    commit("ed", 2, right, 4 * kDay);
    commit("ed", 3, solved(3), kDay);
    commit("flo", 2, slow, kEarly);
    commit("flo", 2, right, 11 * kDay);
    commit("flo", 4, solved(4), 2 * kDay);
    commit("gus", 3, solved(3), 5 * kDay);
    commit("hal", 4, baseline(4), kEarly);
    commit("owls", 3, baseline(3), kEarly);
    commit("kim", 2, right, kEarly);
    for (const char* login : {"ann", "bo", "cy", "di", "ed", "flo", "gus", "hal", "owls"}) {
      for (const int number : {2, 3, 4}) {
        if (!fs::exists(in / login / "labs" / lab_numbered(std::to_string(number)).id))
          commit(login, number, solved(number), kEarly);
      }
    }
  }
};

TEST_F(WholeTerm, GivesTheGradebookThatIsWorkedOutByHand) {
  if (!find_program("git")) GTEST_SKIP() << "git is not installed";
  hand_in_everything();
  const fs::path own_lab = scratch.path() / lab.id;
  fs::copy(lab.folder, own_lab);
  const std::string settings = read_file(own_lab / "lab.toml");
  labs = {own_lab, "3", "4"};
  const fs::path term = save(scratch.path() / "term.toml", kTerm);
  const Strings policy = {"--term", term, "--roster",
                          save(scratch.path() / "roster.csv",
                               "github,name\nann,\nbo,\ncy,\ndi,\ned,\nflo,\ngus,\nhal,\nowls,"
                               "Ivy\nowls,Jo\nkim,\nlou,\n")};

  // The target is too high at first, and so costs every right answer some points.
  write_file(own_lab / "lab.toml", edited(settings, "target = 1.8", "target = 4"));
  Strings first = policy;
  first.insert(first.end(), {"--adjustments", save(scratch.path() / "adjustments.csv",
                                                   "student,lab,due,score,reason\n"
                                                   "gus,3,2026-03-20T12:00Z,,Ill\n"
                                                   "hal,04-warp-scan,,60,Appeal upheld\n"
                                                   "ann,2 written,,8,\n")});
  const Outcome outcome = grade_all(first);
  ASSERT_THAT(outcome.output, HasSubstr("Of 7 different files, 7 graded"));
  EXPECT_LT(std::stoi(column(lab.id)[0]), 90);
  EXPECT_THAT(read_file(out / "feedback/ann.txt"), HasSubstr("the target is 4.00x"));

  write_file(own_lab / "lab.toml", settings);
  EXPECT_THAT(grade_all(policy).output, HasSubstr(" 0 graded in this run"));
  // ann is always on time, and has 8 points for her written answers.
  // bo commits in the last second of grace.
  // cy uses 1 free day, and is then 3 days late with 1 free day left.
  // di's late comment costs nothing, not even a free day.
  // ed is 4 days late with 2 free days, and then 1 day late.
  // flo's 20 on time beats her 10 for a late version, so she keeps her free days.
  // gus has an extension, hal wins an appeal, and Ivy and Jo are a team.
  // kim hands in one lab, and lou hands in nothing.
  EXPECT_THAT(column("student"), ElementsAre("ann", "bo", "cy", "di", "ed", "flo", "gus", "hal",
                                             "Ivy", "Jo", "kim", "lou"));
  EXPECT_THAT(column(lab.id), ElementsAre("100", "100", "100", "100", "80", "20", "100", "100",
                                          "100", "100", "100", ""));
  EXPECT_THAT(column("03-subgroup-reduction"), ElementsAre("100", "100", "80", "100", "90", "100",
                                                           "100", "100", "20", "20", "", ""));
  EXPECT_THAT(column("04-warp-scan"), ElementsAre("100", "100", "100", "100", "100", "100", "100",
                                                  "60", "100", "100", "", ""));
  const Strings totals = {"358", "350", "310", "350", "310", "270",
                          "350", "330", "190", "190", "100", ""};
  EXPECT_EQ(column("score"), totals);
  EXPECT_EQ(column("max_score")[0], "360");
  EXPECT_THAT(read_file(out / "feedback/ann.txt"),
              AllOf(HasSubstr("02-tree-reduction: 100/100"), HasSubstr("the target is 1.80x")));
  EXPECT_THAT(read_file(out / "feedback/gus.txt"),
              HasSubstr("Before the adjustment: 70/100. After it: 100/100.\nReason: Ill\n"));
  EXPECT_THAT(read_file(out / "feedback/ed.txt"),
              HasSubstr("4 days late and uses 2 free days, so 20% is taken off"));
  EXPECT_THAT(read_file(out / "details.csv"),
              AllOf(HasSubstr("hal,04-warp-scan,graded,,60,"), HasSubstr(",20,Appeal upheld,")));

  // The other labs stay, with their policy, when one is graded alone.
  labs = {"4"};
  grade_all(policy);
  EXPECT_EQ(column("score"), totals);

  // An earlier deadline selects di's draft, which only lab 2's own run can grade.
  write_file(term, edited(kTerm, "03-01T", "02-27T"));
  EXPECT_THAT(grade_all(policy).output, HasSubstr("a version of di's answer to 02-tree-reduction"));
  EXPECT_EQ(column("score"), totals);
  labs = {own_lab};
  EXPECT_THAT(grade_all(policy).output, HasSubstr(" 1 graded in this run"));
  EXPECT_THAT(column(lab.id), ElementsAre("100", "100", "90", "100", "60", "20", "100", "100",
                                          "100", "100", "100", ""));

  EXPECT_THAT(grade_all({policy[2], policy[3], "--adjustments",
                         save(scratch.path() / "none.csv", "student,lab,due,score,reason\n")})
                  .output,
              HasSubstr("No --term this time"));
  EXPECT_THAT(column("score"), ElementsAre("300", "300", "300", "300", "300", "300", "300", "220",
                                           "220", "220", "100", ""));
}

TEST(TermFile, NamesTheLineAndTheCause) {
  const ScratchFolder folder;
  const auto message_for = [&](const std::string& from, const std::string& to) {
    return fault_of([&] {
      read_term(save(folder.path() / "term.toml", edited(kTerm, from, to)), find_kit().root);
    });
  };
  EXPECT_EQ(message_for("format = 1\n", "\ufeffformat = 1\r\n"), "no fault");
  EXPECT_THAT(message_for("12:00:00Z", "12:00:00"),
              AllOf(HasSubstr("term.toml:7:"), HasSubstr("does not end in an offset")));
  EXPECT_THAT(message_for("T12:00:00Z", ""), HasSubstr("has no time of day"));
  EXPECT_THAT(message_for("15 March 2026", "3/4/2026"), HasSubstr("its day or its month first"));
  EXPECT_THAT(message_for("labs.3", "labs.33"), HasSubstr("term.toml:9:"));
  EXPECT_THAT(message_for("labs.3", "labs.2"), HasSubstr("a second table"));
  EXPECT_THAT(message_for("weight", "wieght"), HasSubstr("did you mean 'weight'"));
  EXPECT_THAT(message_for("per_day = 10", "per_day = 110"), HasSubstr("at most 100"));
}

// Ann has handed in nothing. Bo's right answer came through Canvas, which calls it late.
Gradebook small_book() {
  const StudentAnswer late{.status = Status::kGraded,
                           .sha256 = "a",
                           .late = true,
                           .mark = {.results = 100},
                           .submitter = Submitter{Submitter::kCanvas}};
  return {.labs = {{.id = "02-tree-reduction",
                    .points = {.results = 100},
                    .is_gradable = true,
                    .policy = {.due = 0}}},
          .rows = {{"ann", {.name = "Lee, Ann", .id = "007", .group = "Owls"}, true, {{}}},
                   {"bo", {.name = "Bo Zoë", .email = "b@x.edu", .group = "Owls"}, true, {late}}},
          .term = Term{.percent_per_day = 10}};
}

// The kit has another lab with the number 2, which is not being graded.
Gradebook adjusted(const std::string& bytes) {
  const ScratchFolder folder;
  Gradebook book = small_book();
  add_adjustments(book, save(folder.path() / "a.csv", bytes),
                  {"02-elective", "02-tree-reduction", "03-other"});
  apply_policy(book);
  return book;
}

TEST(Adjustments, AreTheSameHoweverTheyAreSaved) {
  for (const char* bytes : {"student,lab,due,score,reason\nann,02-tree-reduction,,62.5,\"Oral, "
                            "passed\"\nbo,2,2026-03-01T12:00:00Z,,Ill\nowls,3,,1,",
                            "\ufeffAppeals;;;;\r\n\r\nReason;Score;Due;Lab;Student;Asked "
                            "on\r\nOral, passed;62,5;;Lab 2;'007;May\r\n;;;;\r\n"
                            "Ill;;01.03.2026 13:00:00 +01:00;2,0;B@x.edu\r\n",
                            "student\tlab\tdue\tscore\treason\rAnn Lee\t02\t\t62.50\tOral, "
                            "passed\rZo\xeb, Bo\t2\tMarch 1, 2026 12:00:00 PM UTC\t\tIll\r"}) {
    const Gradebook book = adjusted(bytes);
    EXPECT_EQ(book.total(book.rows[0]), 62.5) << bytes;
    EXPECT_THAT(book.rows[0].answers[0].adjustment.reasons, ElementsAre("Oral, passed"));
    EXPECT_EQ(book.rows[1].answers[0].grade.due, parse_deadline("2026-03-01T12:00:00Z")) << bytes;
  }
}

TEST(Adjustments, NameTheLineAndTheCause) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"anne,2,,50,",
            "line 4: the student 'anne' fits nobody in the gradebook; did you mean 'ann'?"},
           {",2,,50,", "names no student"},
           {"ann,9,,50,", "there is no lab '9'"},
           {"ann,2,,,Ill", "neither a due date nor a score"},
           {"ann,2,,+5,", "not a plain number"},
           {"ann,2,,850,", "more than the 100"},
           {"ann,2,,50,Ill, again", "more cells than the header"},
           {"ann,2,46082.5,,", "does not start with a date"},
           {"ann,2,3/4/26 12:00,,", "its day or its month first"},
           {"ann,2 written,,5,", "written_points"},
           {"Owls,2,,50,", "an earlier line gives bo another value"}}) {
    EXPECT_THAT(fault_of([&text = line] {
                  adjusted("student,lab,due,score,reason\nbo,2,,1,\"two\nlines\"\n" + text);
                }),
                HasSubstr(cause));
  }
  EXPECT_THAT(fault_of([] { adjusted("student,lab,due,socre,reason\n"); }),
              HasSubstr("no column 'score'"));
  EXPECT_THAT(fault_of([] { adjusted("ann,2,,50,\n"); }), HasSubstr("no line is the header"));
}

TEST(Lateness, OnCanvasNeedsItsMarkerAndATime) {
  const auto settled = [](bool marked_late, const std::string& time_source) {
    Gradebook book = small_book();
    StudentAnswer& answer = book.rows[1].answers[0];
    answer.late = marked_late;
    answer.time = 2 * kDay;
    answer.time_source = time_source;
    apply_policy(book);
    return std::pair(answer.grade.score.value_or(-1), book.notices.size());
  };
  EXPECT_THAT(settled(true, "upload"), testing::Pair(80, 0));
  EXPECT_THAT(settled(false, "upload"), testing::Pair(100, 0));
  EXPECT_THAT(settled(true, "file"), testing::Pair(100, 1));
}

}  // namespace
}  // namespace warplab::classroom
