// `warplab class`, run as an instructor would.
#include <seccomp.h>

#include <thread>

#include "classes.hpp"
#include "classroom/csv.hpp"
#include "classroom/store.hpp"
#include "system/markup.hpp"

namespace warplab::classroom {
namespace {

using Words = std::vector<std::string>;

class Class : public testing::Test {
 protected:
  Words command(const Words& more) const {
    Words words = {program(), "class", in, "--out", out, "--labs", "2", "--quick"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  Outcome grade_all(const Words& more = {}, const Words& environment = {}) const {
    return run({.arguments = command(more), .environment = environment});
  }

  Words column(const std::string& title, const std::string& file = "gradebook.csv") const {
    const std::vector<Cells> rows = parse_csv(read_file(out / file), ',').rows;
    const size_t index = std::find(rows[0].begin(), rows[0].end(), title) - rows[0].begin();
    Words cells;
    for (size_t i = 1; i < rows.size(); ++i) cells.push_back(rows[i].at(index));
    return cells;
  }

  void hand_in(const std::string& student, const std::string& kernel) const {
    save(in / student / kKernel, kernel);
  }

  void hand_in_three() const {
    hand_in("ann", right);
    hand_in("bo", slow);
    hand_in("cy", racy);
  }

  // One of the scripts beside this file, as a program of that name.
  fs::path install(const std::string& script, const std::string& name) const {
    const std::string text =
        fill_template(read_file(scripts / script), {{"clang", find_clang().value_or("").string()}});
    fs::path file = save(scratch.path() / "tools" / name, text);
    fs::permissions(file, fs::perms::owner_all);
    return file;
  }

  size_t results() const {
    size_t count = 0;
    std::error_code error;
    for (const auto& entry :
         fs::recursive_directory_iterator(out / Store::kFolder / "results", error))
      count += entry.is_regular_file() ? 1 : 0;
    return count;
  }

  ScratchFolder scratch;
  fs::path scripts = find_kit().root / "tests/classroom";
  fs::path in = scratch.path() / "Zoë's class";
  fs::path out = scratch.path() / "grades (100%)";
  Lab lab = lab_numbered("2");
  std::string right = solution_of(lab);
  std::string racy = solution_of(lab, "mistakes/missing_barrier.cu");
  std::string slow = read_file(lab.folder / "baseline.cu");
};

TEST_F(Class, GradesRepositoriesAndThenOnlyWhatChanged) {
  hand_in("lab-2-ann-lee", right);
  hand_in("lab-2-lee", slow);
  save(in / "lab-2-lee/labs/02-tree-reduction/lab.toml", "their own rules");
  hand_in("lab-2-cy", "");
  hand_in("lab-2-guest", right);
  const Words roster = {"--roster",
                        save(scratch.path() / "roster.csv",
                             "login;email\nlee;l@x.edu\nann-lee;a@x.edu\ncy;\ndi;d@x.edu\n")};
  Outcome outcome = grade_all(roster);
  ASSERT_EQ(outcome.code, 1) << outcome.output;
  EXPECT_THAT(column("student"), ElementsAre("ann-lee", "cy", "di", "lab-2-guest", "lee"));
  EXPECT_THAT(column("score"), ElementsAre("100", "", "", "100", "20"));
  EXPECT_THAT(column("status"), ElementsAre("graded", "refused", "missing", "graded", "graded"));
  EXPECT_THAT(column(lab.id, "moodle.csv"), ElementsAre("100", "", "20"));
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("not matched to the roster (1):\n  - lab-2-guest\n"),
                                    HasSubstr("no submission (1):\n  - di\n"),
                                    HasSubstr("Of 2 different files, 2 graded")));
  EXPECT_THAT(read_file(out / "feedback/lee.txt"),
              AllOf(HasSubstr("error[rule]"), Not(HasSubstr("ann")), Not(HasSubstr("guest"))));
  const Words seeds = column("seed", "details.csv");

  hand_in("lab-2-lee", right);
  hand_in("lab-2-cy", slow);
  fs::remove_all(in / "lab-2-guest");
  write_file(out / "feedback/lee.txt", "See me.");
  outcome = grade_all(roster);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("Changed scores (2):\n  - cy, 02-tree-reduction: blank -> 20\n"
                              "  - lee, 02-tree-reduction: 20 -> 100\n"),
                    HasSubstr("lab-2-guest, who had 100"), HasSubstr(" 0 graded in this run")));
  EXPECT_THAT(outcome.output, HasSubstr("with no 'Email address' (1):\n  - cy\n"));
  EXPECT_EQ(column("seed", "details.csv")[0], seeds[0]);
  EXPECT_EQ(read_file(out / "edited/1/feedback/lee.txt"), "See me.");
  EXPECT_FALSE(fs::exists(out / "feedback/lab-2-guest.txt"));

  fs::remove_all(in / "lab-2-cy");
  outcome = grade_all({"--schedule", "reverse"});
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("change of the options"), HasSubstr(" 1 graded in")));
  EXPECT_EQ(outcome.code, 0);
  EXPECT_FALSE(fs::exists(out / "moodle.csv"));
}

TEST_F(Class, AnswersDownloadsInThePlatformsOwnFormats) {
  in = save(scratch.path() / "canvas.zip",
            zip_of({{"ngzo_31_5_kernel.cu", right}, {"leeann_LATE_32_6_kernel-1.cu", right}}));
  const fs::path roster = save(
      scratch.path() / "roster.csv",
      "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (77)\n    Points Possible,,,,,100.00\n"
      "\"Ng, Zoë\",31,s1,zng,A,\n\"Lee, Ann\",32,s2,alee,A,\n\"Fox, Bo\",33,s3,bfox,B,\n");
  ASSERT_EQ(grade_all({"--roster", roster, "--assignment", "lab 2"}).code, 1);
  EXPECT_EQ(
      read_file(out / "canvas.csv"),
      "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (77)\n\"Lee, Ann\",32,s2,alee,A,100\n"
      "\"Fox, Bo\",33,s3,bfox,B,\n\"Ng, Zoë\",31,s1,zng,A,100\n");
  EXPECT_THAT(column("late"), ElementsAre("yes", "", "no"));

  constexpr time_t kDue = 1'772'366'400;
  in = save(scratch.path() / "moodle.zip",
            zip_of({{"Ann Lee_7_assignsubmission_file/kernel.cu", right, kDue},
                    {"Bo Fox_8_assignsubmission_file/kernel.cu", right, kDue + 2}}));
  ASSERT_EQ(grade_all({"--due", "2026-03-01T13:00:00+01:00"}).code, 0);
  EXPECT_EQ(read_file(out / "moodle-worksheet.csv"),
            "Identifier,Full name,Grade,Last modified (grade)\n"
            "Participant 7,Ann Lee,100,-\nParticipant 8,Bo Fox,100,-\n");
  EXPECT_THAT(column("late"), ElementsAre("no", "yes"));

  // A zip that stamps everything with the time of its making tells nothing.
  write_file(in, zip_of({{"A_1_assignsubmission_file/kernel.cu", right, kDue + 60},
                         {"B_2_assignsubmission_file/kernel.cu", right, kDue + 60},
                         {"C_3_assignsubmission_file/kernel.cu", right, kDue + 62}}));
  EXPECT_THAT(grade_all({"--due", "2026-03-01T12:00Z"}).output,
              HasSubstr("against the deadline (3)"));
  EXPECT_THAT(column("late"), ElementsAre("", "", ""));
}

TEST_F(Class, NamesAndOutputStayTextAndNothingLeaks) {
  hand_in("=cmd()", "#include \"" + (in / "ann" / kKernel).string() + "\"\n");
  hand_in("<img src=x>\033[2J\n::error::",
          "#include <errno.h>\n#include <stdio.h>\n"
          "int noise = printf(\"\\033[2J%s\\n\", program_invocation_name);\n" +
              right);
  for (const char* twin : {"ann", "Ann"}) hand_in(twin, right);
  const Outcome outcome = grade_all();
  EXPECT_THAT(outcome.output, Not(HasSubstr("\033")));
  EXPECT_THAT(column("student"), ElementsAre(HasSubstr("<img"), "'=cmd()", "Ann", "ann~2"));
  EXPECT_THAT(column("score"), ElementsAre("100", "0", "100", "100"));
  EXPECT_THAT(read_file(out / "overview.html"),
              AllOf(HasSubstr("&lt;img"), Not(HasSubstr("<img"))));
  const Words files = column("feedback");
  EXPECT_THAT(files, ElementsAre("feedback/img_src_x_2J_error_.txt", "feedback/cmd_.txt",
                                 "feedback/Ann.txt", "feedback/ann~2.txt"));
  EXPECT_THAT(read_file(out / files[0]), HasSubstr("[2J.../builds/"));
  for (const std::string& file : files) {
    EXPECT_THAT(read_file(out / file), AllOf(Not(HasSubstr("\033")), Not(HasSubstr(in.string())),
                                             Not(HasSubstr(find_kit().cache.string()))));
  }
}

TEST_F(Class, AFaultOfTheMachineIsBlankAndIsRetried) {
  if (!find_clang()) GTEST_SKIP() << "clang is not installed";
  hand_in("ann", right + "// UNLUCKY\n");
  hand_in("bo", "does not compile");
  const fs::path clang = install("flaky_clang.sh", "clang++");
  const Words environment = {"WARPLAB_CLANG=" + clang.string()};
  Outcome outcome = grade_all({}, environment);
  EXPECT_EQ(outcome.code, 2) << outcome.output;
  EXPECT_THAT(column("score"), ElementsAre("", "0"));
  EXPECT_THAT(column("reason")[0], HasSubstr("killed a compiler"));

  write_file(clang, replace_all(read_file(clang), "UNLUCKY", "NOBODY"));
  fs::permissions(clang, fs::perms::owner_all);
  outcome = grade_all({}, environment);
  EXPECT_THAT(outcome.output, HasSubstr(" 1 graded in this run"));
  EXPECT_THAT(column("score"), ElementsAre("100", "0"));
}

TEST_F(Class, KilledOrPartlyCancelledItEndsWithTheSameGradebook) {
  hand_in_three();
  ASSERT_EQ(grade_all({"--seed", "5"}).code, 1);
  const std::string whole = read_file(out / "gradebook.csv") + read_file(out / "details.csv");

  out = scratch.path() / "killed";
  Process first({.arguments = command({"--seed", "5", "--jobs", "1"})});
  for (int i = 0; i < 30'000 && results() == 0; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  first.stop();
  ASSERT_FALSE(fs::exists(out / "gradebook.csv"));
  const size_t left = 3 - results();
  EXPECT_THAT(grade_all().output, HasSubstr(" " + std::to_string(left) + " graded in this run"));
  EXPECT_EQ(read_file(out / "gradebook.csv") + read_file(out / "details.csv"), whole);

  const std::string path = "PATH=" + install("half_sbatch.sh", "sbatch").parent_path().string() +
                           ":" + std::getenv("PATH");
  EXPECT_EQ(grade_all({"--slurm", "--tasks", "3", "--regrade"}, {path}).code, 2);
  EXPECT_THAT(column("status"), testing::UnorderedElementsAre("graded", "ungraded", "ungraded"));
  EXPECT_THAT(column("score"), Contains("").Times(2));
  EXPECT_THAT(grade_all().output, AllOf(HasSubstr(" 2 graded in"), Not(HasSubstr("Changed"))));
  EXPECT_EQ(read_file(out / "gradebook.csv") + read_file(out / "details.csv"), whole);
}

TEST_F(Class, ARealSlurmGivesTheSameGradebook) {
  for (const char* name : {"sbatch", "slurmctld", "slurmd", "munged", "ip", "unshare"}) {
    if (!find_program(name) && !find_program(std::string("/usr/sbin/") + name))
      GTEST_SKIP() << name << " is not installed (slurmctld slurmd slurm-client munge iproute2)";
  }
  if (geteuid() != 0 ||
      !run({.arguments = {"unshare", "--net", "--pid", "--fork", "--mount-proc", "true"}})
           .succeeded())
    GTEST_SKIP() << "a private Slurm needs root, and namespaces";
  hand_in_three();
  Words words = command({"--seed", "5", "--slurm", "--tasks", "2", "--sbatch=--time=10"});
  words.insert(words.begin(), {scripts / "one_node_slurm.sh", scratch.path() / "cluster"});
  const Outcome outcome = run({.arguments = words});
  ASSERT_EQ(outcome.code, 1) << outcome.output;
  const std::string merged = read_file(out / "gradebook.csv") + read_file(out / "details.csv");

  out = scratch.path() / "local";
  grade_all({"--seed", "5"});
  EXPECT_EQ(read_file(out / "gradebook.csv") + read_file(out / "details.csv"), merged);
}

TEST_F(Class, RefusesToRunUnconfinedUnlessTold) {
  hand_in("ann", "");
  EXPECT_THAT(grade_all({}, {"WARPLAB_READABLE=" + scratch.path().string()}).output,
              HasSubstr("cannot be confined"));
  // The filter binds this thread alone, and what it starts.
  std::jthread([&] {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
    ASSERT_EQ(seccomp_load(filter), 0);
    seccomp_release(filter);
    const Outcome refusal = grade_all();
    EXPECT_EQ(refusal.code, 2);
    EXPECT_THAT(refusal.output, HasSubstr("no Landlock"));
    EXPECT_FALSE(fs::exists(out));
    EXPECT_EQ(grade_all({"--unconfined"}).code, 1);
    EXPECT_THAT(column("options", "details.csv"), ElementsAre(HasSubstr("unconfined")));
  }).join();
}

TEST_F(Class, GuardsItsOutputFolder) {
  hand_in("ann", "");
  const auto refused = [&](const fs::path& folder, const std::string& cause) {
    out = folder;
    const Outcome outcome = grade_all();
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.output, HasSubstr(cause));
  };
  refused(save(scratch.path() / "mine/notes", "mine").parent_path(), "neither an empty folder");
  refused(in / "", "must not be, or hold");
  refused(in / "ann/grades", "inside a student's folder");

  out = in / "grades";
  EXPECT_EQ(grade_all().code, 1);
  EXPECT_THAT(column("student"), ElementsAre("ann"));
  const Store store(out);
  {
    const Descriptor lock = store.claim();
    refused(out, "another `warplab class`");
  }
  store.save(Record{.conditions = Conditions{.gpu = "NVIDIA H100"}});
  refused(out, "was graded with an NVIDIA H100");
  EXPECT_EQ(grade_all({"--regrade"}).code, 1);
  write_file(store.folder() / "class.json", R"({"format": 2})");
  refused(out, "has format 2");
}

TEST_F(Class, TheBenchmarkGradesEverySubmissionAnew) {
  const Outcome outcome = warplab({"bench", "class", "--students", "2", "--lab", "2"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("\n| 1 | 1 | "), HasSubstr("\n| 2 | 1 | ")));
}

}  // namespace
}  // namespace warplab::classroom
