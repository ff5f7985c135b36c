// `warplab class`, run as an instructor would.
#include <seccomp.h>

#include <thread>

#include "class_fixture.hpp"
#include "classroom/stored_labs.hpp"
#include "course/questions.hpp"

namespace warplab::classroom {
namespace {

TEST_F(SlowClass, GradesRepositoriesAndThenOnlyWhatChanged) {
  hand_in("lab-2-ann-lee", right);
  hand_in("lab-2-lee", slow);
  save(in / "lab-2-lee/labs/02-tree-reduction/lab.toml", "their own rules");
  hand_in("lab-2-cy", "");
  hand_in("lab-2-guest", right);
  const Strings roster = {"--roster",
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
  const Strings seeds = column("seed", "details.csv");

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

TEST_F(SlowClass, AnswersDownloadsInThePlatformsOwnFormats) {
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

TEST_F(SlowClass, GivesEveryMemberOfATeamItsMark) {
  for (const auto& [folder, kernel] : {std::pair{"Ann Lee_1", right},
                                       {"Team Blue_2", right},
                                       {"Team Red_77", slow},
                                       {"Team Grey_7", right}})
    save(in / (std::string(folder) + "_assignsubmission_file/kernel.cu"), kernel);
  const fs::path worksheet =
      save(scratch.path() / "moodle.csv",
           "Identifier,Full name,Group,Grade,Maximum Grade\n"
           "Participant 1,Ann Lee,,,50.00\nParticipant 2,Bo Fox,,,50.00\n"
           "Participant 3,Cy Ito,Team Blue,,50.00\nParticipant 4,Di Ng,Team Blue,,50.00\n"
           "Participant 5,Ed Orr,Team Red,,50.00\nParticipant 7,Flo Poe,,,50.00\n");
  EXPECT_THAT(
      grade_all({"--roster", worksheet}).output,
      AllOf(
          HasSubstr("Team Grey_7: on the roster, number 7 is Flo Poe"),
          HasSubstr("Team Blue_2: Cy Ito, Di Ng"),
          HasSubstr("byte for byte (1):\n  - 02-tree-reduction: Ann Lee, Cy Ito, Team Grey_7\n")));
  EXPECT_THAT(column("Grade", "moodle-worksheet.csv"), ElementsAre("50", "", "50", "50", "10", ""));

  in = save(scratch.path() / "canvas.zip",
            zip_of({{"blue_31_5_kernel-3f2b8c1e-7a4d-4e9b-9c55-0d1e2f3a4b5c.cu", right},
                    {"itocy_33_6_kernel (1).cu", slow},
                    {"ngdi_34_9_kernel.cu", slow},
                    {"ngdi_34_7_02-tree-reduction.cu", right},
                    {"roe_36_8_kernel.cu", right}}));
  const fs::path roster =
      save(scratch.path() / "canvas.csv",
           "Student,ID,SIS Login ID,Group,Lab 2 (77)\n    Points Possible,,,,\"12,5\"\n"
           "\"Lee, Ann\",31,a,Blue,\n\"Fox, Bo\",32,b,Blue,\n\"Ito, Cy\",33,c,Red,\n"
           "\"Ng, Di\",34,d,Red,\n\"Orr, Ed\",35,e,Red,\n\"Poe, Flo\",36,f,,\n");
  EXPECT_THAT(
      grade_all({"--roster", roster, "--assignment", "Lab 2"}).output,
      AllOf(HasSubstr("worth a look (1):\n  - roe_36: on the roster, number 36 is Poe, Flo\n"),
            HasSubstr("02-tree-reduction.cu is graded, and not kernel.cu")));
  EXPECT_THAT(column("Lab 2 (77)", "canvas.csv"),
              ElementsAre("12.5", "12.5", "2.5", "12.5", "", "12.5"));
}

TEST_F(SlowClass, KeepsEarlierLabsWhoseDownloadsNumberedEverybodyOtherwise) {
  const auto worksheet = [&](const std::string& ann, const std::string& bo) {
    return save(scratch.path() / "moodle.csv",
                "Identifier,Full name,Email address,Grade\nParticipant " + ann +
                    ",Ann Lee,a@x.edu,\nParticipant " + bo + ",Bo Fox,b@x.edu,\n");
  };
  in = save(scratch.path() / "2.zip", zip_of({{"Ann Lee_1_assignsubmission_file/kernel.cu", right},
                                              {"Bo Fox_2_assignsubmission_file/kernel.cu", slow}}));
  grade_all({"--roster", worksheet("1", "2")});
  const fs::path lab_2 = in;

  labs = {"3"};
  in = save(scratch.path() / "3.zip",
            zip_of({{"Bo Fox_1_assignsubmission_file/kernel.cu", solution_of(lab_numbered("3"))}}));
  EXPECT_THAT(grade_all({"--roster", worksheet("2", "1"), "--regrade"}).output,
              HasSubstr("Changed scores (1)"));
  EXPECT_THAT(column(lab.id), ElementsAre("100", "20"));
  EXPECT_THAT(column("score"), ElementsAre("100", "120"));
  EXPECT_THAT(column("Grade", "moodle-worksheet.csv"), ElementsAre("", "100"));
  EXPECT_THAT(read_file(out / "feedback/b_x_edu.txt"), HasSubstr("error[rule]"));

  labs = {"2"};
  in = lab_2;
  EXPECT_THAT(grade_all().output, AllOf(HasSubstr(" 0 graded in"), Not(HasSubstr("Changed"))));
  EXPECT_THAT(column("score"), ElementsAre("100", "120"));
}

TEST_F(SlowClass, OpensAFolderOfTheFirstReleaseAndWaitsToRegradeIt) {
  ASSERT_TRUE(
      run({.arguments = {"tar", "xf", find_kit().root / "tests/releases/0.1.0-class.tar.gz"},
           .folder = scratch.path()})
          .succeeded());
  in = scratch.path() / "in";
  out = scratch.path() / "out";
  const Strings roster = {"--roster", scratch.path() / "roster.csv"};
  const Strings hashes = column("sha256", "details.csv");
  const Strings scores = column(lab.id);
  ASSERT_THAT(scores, ElementsAre("100", "20", "9", ""));

  Outcome outcome = grade_all(roster);
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("is newer than"), HasSubstr("--regrade"),
                                    HasSubstr("Seed 4242"), Not(HasSubstr("Changed"))));
  EXPECT_EQ(column(lab.id), scores);
  EXPECT_THAT(column("03-subgroup-reduction"),
              ElementsAre("100", "", "", ""));  // of a run before that
  EXPECT_THAT(column("sha256", "details.csv"), testing::IsSupersetOf(hashes));
  EXPECT_THAT(read_file(out / "feedback/cy.html"),
              AllOf(HasSubstr("shared-race"), HasSubstr("__global__")));
  EXPECT_FALSE(fs::exists(out / "edited"));

  hand_in("bo", right);
  hand_in("di", right);
  fs::remove_all(in / "ann");
  outcome = grade_all(roster);
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.output, HasSubstr("wait for --regrade (2)"));
  EXPECT_EQ(column(lab.id), scores);

  EXPECT_THAT(grade_all({roster[0], roster[1], "--regrade"}).output,
              AllOf(HasSubstr("bo, 02-tree-reduction: 20 -> 100"), HasSubstr("Seed 4242")));
  EXPECT_THAT(column("score"), ElementsAre("100", "100", testing::_, "100"));
}

TEST_F(SlowClass, GathersWrittenAnswersAndListsTheSameDeviceCode) {
  const std::string blank = blank_answers(questions_of(find_kit().root, lab.id));
  const fs::path answers = fs::path(kKernel).replace_filename("answers.md");
  hand_in("ann", right);
  save(in / "ann" / answers,
       edited(blank, "## Question 2", "1. <b>Disjoint</b> halves.\n## Question 2") + "No.\n");
  hand_in("bo", "// My own work.\n__device__ int unused() { return 1; }\n" +
                    replace_all(right, "distance", "stride"));
  ASSERT_THAT(right, HasSubstr("distance"));
  save(in / "bo" / answers, blank);
  save(in / "cy/kernel.cu", solution_of(lab, "alternatives/mirror.cu"));
  save(in / "cy/answers.txt", "Dear all,\r\n1) They differ.\r\n5: Yes.\r\n");
  hand_in("di", read_file(lab.folder / "kernel.cu"));
  hand_in("ed", edited(right, "    }\n    __syncthreads();", "    __syncthreads();\n    }"));

  EXPECT_THAT(grade_all().output,
              HasSubstr("too (1):\n  - 02-tree-reduction, 2 of 4 answers: ann, bo\n"));
  EXPECT_THAT(column("score"), ElementsAre("100", "100", "100", "0", "20"));
  EXPECT_EQ(read_file(out / "copying" / lab.id / "answers/ann/kernel.cu"), right);
  EXPECT_EQ(read_file(out / "copying" / lab.id / "base/kernel.cu"),
            read_file(lab.folder / "kernel.cu"));
  EXPECT_FALSE(fs::exists(out / "copying" / lab.id / "answers/di"));
  EXPECT_THAT(
      read_file(out / "written" / (lab.id + ".html")),
      AllOf(testing::ContainsRegex(
                "1\\. At each level.*1\\. &lt;b&gt;Disjoint.*They differ.*2\\. Work out.*Nobody has"
                ".*5\\. Is a barrier.*<pre>No\\.<.*<pre>Yes\\.<.*no question.*Dear all"),
            Not(HasSubstr("bo.html"))));
}

TEST_F(SlowClass, CallsAFullDiskThat) {
  if (!run({.arguments = {"unshare", "--mount", "true"}}).succeeded())
    GTEST_SKIP() << "a private disk needs root";
  hand_in_three();
  make_folders(out);
  for (const std::string full : {"WARPLAB_UNUSED", "WARPLAB_CACHE"}) {
    const fs::path disk = full == "WARPLAB_CACHE" ? scratch.path() / "cache" : out;
    make_folders(disk);
    Strings words = command({});
    words.insert(words.begin(), {"unshare", "--mount", "sh", "-c",
                                 R"(mount -t tmpfs -o size=64k none "$0" && exec "$@")", disk});
    const Outcome outcome = run({.arguments = words, .environment = {full + "=" + disk.string()}});
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.output, HasSubstr("the disk is full"));
  }
}

TEST_F(SlowClass, NamesAndOutputStayTextAndNothingLeaks) {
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
  const Strings files = column("feedback");
  EXPECT_THAT(files, ElementsAre("feedback/img_src_x_2J_error_.txt", "feedback/cmd_.txt",
                                 "feedback/Ann.txt", "feedback/ann~2.txt"));
  EXPECT_THAT(read_file(out / files[0]), HasSubstr("[2J.../builds/"));
  for (const std::string& file : files) {
    EXPECT_THAT(read_file(out / file), AllOf(Not(HasSubstr("\033")), Not(HasSubstr(in.string())),
                                             Not(HasSubstr(find_kit().cache.string()))));
  }
}

TEST_F(SlowClass, AFaultOfTheMachineIsBlankAndIsRetried) {
  if (!find_clang()) GTEST_SKIP() << "clang is not installed";
  hand_in("ann", right + "// UNLUCKY\n");
  hand_in("bo", "does not compile");
  const fs::path clang = install("flaky_clang.sh", "clang++");
  const Strings environment = {"WARPLAB_CLANG=" + clang.string()};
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

TEST_F(SlowClass, KilledOrPartlyCancelledItEndsWithTheSameGradebook) {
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

TEST_F(SlowClass, ARealSlurmGivesTheSameGradebook) {
  for (const char* name : {"sbatch", "slurmctld", "slurmd", "munged", "ip", "unshare"}) {
    if (!find_program(name) && !find_program(std::string("/usr/sbin/") + name))
      GTEST_SKIP() << name << " is not installed (slurmctld slurmd slurm-client munge iproute2)";
  }
  if (geteuid() != 0 ||
      !run({.arguments = {"unshare", "--net", "--pid", "--fork", "--mount-proc", "true"}})
           .succeeded())
    GTEST_SKIP() << "a private Slurm needs root, and namespaces";
  hand_in_three();
  Strings words = command({"--seed", "5", "--slurm", "--tasks", "2", "--sbatch=--time=10"});
  words.insert(words.begin(), {scripts / "one_node_slurm.sh", scratch.path() / "cluster"});
  const Outcome outcome = run({.arguments = words});
  ASSERT_EQ(outcome.code, 1) << outcome.output;
  const std::string merged = read_file(out / "gradebook.csv") + read_file(out / "details.csv");

  out = scratch.path() / "local";
  grade_all({"--seed", "5"});
  EXPECT_EQ(read_file(out / "gradebook.csv") + read_file(out / "details.csv"), merged);
}

TEST_F(SlowClass, RefusesToRunUnconfinedUnlessTold) {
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

TEST_F(SlowClass, GuardsItsOutputFolder) {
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
    const Descriptor lock = store.lock();
    refused(out, "another `warplab class`");
  }
  save_stored_lab(store, {{.id = lab.id, .environment = {.kit = "any", .gpu = "NVIDIA H100"}}});
  refused(out, "was graded with an NVIDIA H100");
  EXPECT_EQ(grade_all({"--regrade"}).code, 1);
  write_file(store.folder() / "class.json", R"({"format": 3})");
  refused(out, "has format 3");
}

TEST_F(SlowClass, TheBenchmarkGradesEverySubmissionAnew) {
  const Outcome outcome = warplab_bench({"class", "--students", "2", "--lab", "2"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("\n| 1 | 1 | "), HasSubstr("\n| 2 | 1 | ")));
}

}  // namespace
}  // namespace warplab::classroom
