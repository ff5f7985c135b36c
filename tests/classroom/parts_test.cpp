// What `class` reads, and how it treats the machine's faults. Nothing here runs a compiler.
#include <sys/stat.h>

#include <atomic>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "classes.hpp"
#include "classroom/answers.hpp"
#include "classroom/csv.hpp"
#include "classroom/grade_files.hpp"
#include "classroom/matching.hpp"
#include "classroom/repository.hpp"
#include "classroom/stored_labs.hpp"
#include "classroom/times.hpp"
#include "course/selection.hpp"
#include "toolchain/cache.hpp"

namespace warplab::classroom {
namespace {

Roster roster_of(const std::string& bytes) {
  const ScratchFolder folder;
  return read_roster(save(folder.path() / "roster.csv", bytes));
}

TEST(Roster, IsTheSameHoweverItIsSaved) {
  const std::vector<Person> people = {{.name = "Zoë O’Šea", .login = "zoe", .id = "007"},
                                      {.name = "Lee, Ann", .login = "ann-lee", .id = "12"}};
  const std::string titled =
      "sep=;\nGPUs, \"autumn\"\n\n;ID ;Name;GitHub\n"
      ";'007;Zoë O’Šea ;@zoe\n;;;\n;12.0;Lee, Ann;ann-lee\n";
  const std::u16string wide =
      u"\ufeffname\tgithub\tid\r\nZoë O’Šea\tzoe\t007\r\nLee, Ann\tann-lee\t12\r\n";
  for (const std::string& bytes :
       Strings{"name,github_username,id\nZoë O’Šea,zoe,007\n\"Lee, Ann\",ann-lee,12",
               "\ufeffNAME;GitHub Username;ID\r\nZoë O’Šea;zoe;007\r\nLee, Ann;ann-lee;12\r\n",
               titled,
               "name,github,id\rZo\xeb O\222\212ea,zoe,007\r\"Lee, Ann\",ann-lee,12\r",
               {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()}}) {
    EXPECT_EQ(roster_of(bytes).people, people) << bytes;
  }
}

TEST(Roster, KnowsEachPlatform) {
  const auto only = [](const std::string& bytes, const Person& person) {
    EXPECT_EQ(roster_of(bytes).people, std::vector{person}) << bytes;
  };
  only("```\nzoe\n```\n", {.login = "zoe"});
  only("Student,ID,Section\nZoë \"Z\" Ng,31,A\n",
       {.name = "Zoë \"Z\" Ng", .id = "31", .section = "A"});
  only("username,first_name,last_name,email,section,github_id\nzoe,Zoë,Ng,z@x.edu,A,55\n",
       {.name = "Zoë Ng", .login = "zoe", .email = "z@x.edu", .section = "A"});
  only("\"identifier\",\"github_username\",\"github_id\",\"name\"\n\"s1\",\"\",\"\",\"\"\n",
       {.id = "s1"});
  only(
      "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (9)\n,,,,,Manual Posting\n"
      "    Points Possible,,,,,100.00\n\"Ng, Zoë\",31,s1,zng,A,\n\"Student, Test\",99,,ab,A,\n",
      {.name = "Ng, Zoë",
       .login = "zng",
       .id = "s1",
       .section = "A",
       .canvas_id = "31",
       .sis_login = "zng"});
  only(
      "Identifier,Full name,Email address,Grade,Last modified (grade)\nParticipant 7,Zoë "
      "Ng,z@x.edu,,-\n",
      {.name = "Zoë Ng", .email = "z@x.edu", .participant = "7", .graded_at = "-"});
  only("First name,Last name,ID number,Email address\nZoë,Ng,s1,z@x.edu\n",
       {.name = "Zoë Ng", .id = "s1", .email = "z@x.edu"});
}

TEST(Roster, NamesTheCauseWhenItCannotBeRead) {
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "lists no students"},
           {"PK\3\4", "save it as CSV"},
           {"Vorname,Nachname\nZoë,Ng\n", "no row is a header"},
           {"name,login\n\nLee, Ann,ann\n", "row 3: it has more cells"},
           {"name,login\nZoë,zoe\n\"Ann,ann\n", "row 3: a quotation mark"},
           {"login,Login\na,b\n", "two columns"},
           {"Student,ID,SIS Login ID\nAnn,1.2E+5,A\n", "not a Canvas ID"}}) {
    EXPECT_THAT(fault_of([&text = bytes] { roster_of(text); }), HasSubstr(cause));
  }
}

// Returns the roster's row for each submitter, or -1.
std::vector<int> rows_for(const std::vector<Submitter>& submitters, const std::string& bytes) {
  const Roster roster = roster_of(bytes);
  std::vector<int> rows;
  for (const Match& found : match(submitters, roster, infer_prefix(submitters, roster, "in")))
    rows.push_back(found.members.empty() ? -1 : static_cast<int>(found.members[0].person));
  return rows;
}

std::vector<Submitter> folders(const Strings& names) {
  std::vector<Submitter> submitters;
  for (const std::string& name : names) submitters.push_back({.name = name});
  return submitters;
}

TEST(Matching, TakesNoLoginForTheEndOfAnother) {
  EXPECT_THAT(rows_for(folders({"gpu-lab-2-Ann-Lee", "gpu-lab-2-lee"}), "lee\nann-lee\n"),
              ElementsAre(1, 0));
  EXPECT_THAT(rows_for(folders({"lab-ann-lee", "lab-bo"}), "lee\nbo\n"), ElementsAre(-1, 1));
  EXPECT_THAT(rows_for(folders({"lab-ann-lee"}), "lee\n"), ElementsAre(-1));
  EXPECT_THAT(rows_for(folders({"ann-lee", "lee"}), "lee\nann-lee\n"), ElementsAre(1, 0));
  EXPECT_THAT(rows_for(folders({"bo", "lab-bo", "lab-cy"}), "bo\ncy\n"), ElementsAre(-1, -1, 1));
  EXPECT_EQ(infer_prefix(folders({"lab-2-ann-lee"}), {}, "x/lab-2-submissions"), "lab-2-");
}

TEST(Matching, TakesANameOnlyIfItIsUniqueAndThereIsNoNumber) {
  const std::vector<Submitter> submitters = {{Submitter::kMoodle, "Zoe\u0308 van Dam", "1"},
                                             {Submitter::kCanvas, "oneilann", "2"},
                                             {Submitter::kMoodle, "Wei Li", "3"},
                                             {Submitter::kMoodle, "王芳", "4"}};
  EXPECT_THAT(
      rows_for(submitters, "name,id\nAnn O'Neil,1\nZoë van Dam,2\nWei Li,3\nLi Wei,4\n李娜,5\n"),
      ElementsAre(1, 0, -1, -1));
  EXPECT_THAT(rows_for({submitters[1]}, "Student,ID,Section,Lab (5)\n\"O'Neil, Ann\",8,A\n"),
              ElementsAre(-1));
}

TEST(Deadline, NeedsItsZone) {
  EXPECT_EQ(utc_text(parse_deadline("2026-03-01T23:59+01:00")), "2026-03-01T22:59:59Z");
  EXPECT_EQ(utc_text(parse_deadline("2026-03-01 20:00:00 -0530")), "2026-03-02T01:30:00Z");
  EXPECT_EQ(utc_text(parse_deadline("2026-03-01T12:00:00Z")), "2026-03-01T12:00:00Z");
  for (const char* text :
       {"2026/03/01 13:00:00 +01:00", "1.3.2026 12:00:00 UTC", "1 March 2026, 12:00:00 GMT",
        "Mar 1, 2026 7:00:00 AM UTC-05", "2026-03-01T12:00:00.000Z"})
    EXPECT_EQ(utc_text(parse_deadline(text)), "2026-03-01T12:00:00Z") << text;
  for (const char* text : {"2026-03-01T23:59", "2026-03-01", "01/03/2026 12:00Z", "26-03-01T12:00Z",
                           "2026-02-30T12:00Z", "2026-03-01 12:00 CET"})
    EXPECT_THAT(fault_of([&] { parse_deadline(text); }), HasSubstr("offset from UTC")) << text;
}

TEST(Csv, CellsStayText) {
  EXPECT_EQ(csv_line({"=1+1", " @a", "\t-2", "a;+b", "x\ny\"", "-", "a-b"}),
            "'=1+1,'@a,'-2,\"a;'+b\",\"x y\"\"\",-,a-b\n");
  EXPECT_EQ(csv_line({"a\033b\x7f\u0085c\u2028d\u200f\r"}), "a\ufffdb\ufffd\ufffdc d\n");
}

// By each student's label: the text that would be graded, or the status and the reason.
std::map<std::string, std::string> taken_from(const fs::path& source,
                                              const Strings& numbers = {"2"}) {
  std::map<std::string, std::string> kept;
  const std::vector<Lab> labs = select_labs(find_kit().root, numbers);
  const Intake intake = collect_submissions(
      {.source = source,
       .labs = labs,
       .all_labs = {"01-scalar-product", "02-tree-reduction"},
       .keep = [&](const std::string& hash, const std::string& text) { kept[hash] = text; }});
  const std::vector<StudentAnswers> answers = choose_answers(intake.submissions, labs);
  std::map<std::string, std::string> taken;
  for (size_t i = 0; i < answers.size(); ++i) {
    const StudentAnswer& answer = answers[i].back();
    taken[intake.submissions[i].submitter.label()] =
        answer.sha256.empty() ? std::string(name_of(answer.status)) + ": " + answer.reason
                              : kept.at(answer.sha256);
  }
  return taken;
}

auto gives(const std::string& student, const std::string& part) {
  return testing::Pair(student, HasSubstr(part));
}

TEST(Intake, GivesEveryBadRepositoryItsReason) {
  const ScratchFolder scratch;
  const fs::path& in = scratch.path();
  const fs::path good = save(in / "a" / kKernel, "good");
  save(in / "a/labs/02-tree-reduction/kernel_old.cu", "old");
  save(in / "b" / kKernel, "\ufeff \r\n");
  fs::resize_file(save(in / "c" / kKernel, "x"), uint64_t{1} << 33);
  for (const char* name : {"d", "e", "f"}) make_folders((in / name / kKernel).parent_path());
  fs::create_symlink(good, in / "d" / kKernel);
  mkfifo((in / "e" / kKernel).c_str(), 0600);
  save(in / "g/labs/02-tree-reduction/Kernel.cu.txt", "x");
  make_folders(in / "h");
  fs::create_symlink(in / "a/labs", in / "h/labs");
  make_folders(in / "i/labs");
  fs::create_symlink(good.parent_path(), in / "i/labs/02-tree-reduction");
  fs::create_symlink(in / "a", in / "j");
  save(in / "k/kernel.cu", "loose");
  EXPECT_THAT(
      taken_from(in),
      ElementsAre(gives("a", "good"), gives("b", "is empty"), gives("c", "larger than 1 MiB"),
                  gives("d", "kernel.cu is a symbolic link"), gives("e", "not a plain file"),
                  gives("f", "missing: there is no labs/"),
                  gives("g", "Kernel.cu.txt has another name"),
                  gives("h", "labs is a symbolic link"), gives("i", "is a symbolic link"),
                  gives("j", "folder is a symbolic link"), gives("k", "loose")));
  EXPECT_THAT(fault_of([&] { taken_from(in / "a"); }), HasSubstr("is one repository"));
}

TEST(Intake, ReadsDownloadsZippedOrNot) {
  const std::vector<Entry> entries = {
      {"aa_1_10_kernel.cu", "plain"},
      {"__MACOSX/._aa_1_10_kernel.cu", "litter"},
      {"bb_LATE_2_20_kernel-3.cu", "again"},
      {"cc_3_30_kernel.cu", "one"},
      {"cc_3_31_kernel-1.cu", "other"},
      {"dd_4_40_my_lab_2.cu", "x"},
      {"ee_5_50_work.zip", zip_of({{std::string("w/") + kKernel, "zipped"},
                                   {"w/labs/01-scalar-product/kernel.cu", "another lab"},
                                   {"__MACOSX/w/kernel.cu", "litter"}})},
      {"ff_6_60_work.zip", "no zip"},
      {"LATE_anon_x7Qz_70_kernel.cu", "anonymous"},
      {"Gil Ito_8_assignsubmission_file/kernel.cu", "in a folder"},
      {"Hal Ito_9_assignsubmission_file_kernel.cu", "flat"},
      {"Ida Ito_10_assignsubmission_file_/src/kernel.cu", "older"},
      {"Jo Ito_11_assignsubmission_onlinetext/onlinetext.html", "x"}};
  const ScratchFolder scratch;
  const fs::path zip = save(scratch.path() / "all.zip", zip_of(entries));
  for (const Entry& entry : entries) save(scratch.path() / "all" / entry.name, entry.bytes);
  EXPECT_THAT(taken_from(zip),
              testing::UnorderedElementsAre(
                  gives("aa_1", "plain"), gives("bb_2", "again"), gives("cc_3", "different files"),
                  gives("dd_4", "my_lab_2.cu has another name"), gives("ee_5", "zipped"),
                  gives("ff_6", "work.zip cannot be read"), gives("anon_x7Qz", "anonymous"),
                  gives("Gil Ito_8", "in a folder"), gives("Hal Ito_9", "flat"),
                  gives("Ida Ito_10", "older"), gives("Jo Ito_11", "there is no kernel.cu")));
  EXPECT_EQ(taken_from(scratch.path() / "all"), taken_from(zip));
  EXPECT_THAT(fault_of([&] { taken_from(zip, {"1", "2"}); }), HasSubstr("--labs"));

  fs::resize_file(zip, fs::file_size(zip) / 2);
  EXPECT_THAT(fault_of([&] { taken_from(zip); }), HasSubstr("cannot be read as a zip"));
}

TEST(Intake, AnArchiveWritesNothingAndKeepsToItsLimits) {
  const ScratchFolder scratch;
  const std::string escape = scratch.path() / "kernel.cu";
  const std::string bomb(40 << 20, ' ');
  const std::vector<Entry> entries = {
      {escape, "absolute"},
      {"A_1_assignsubmission_file/../../../../../.." + escape, "climbs"},
      {"B_2_assignsubmission_file/kernel.cu", escape, 0, true},
      {"C_3_assignsubmission_file/kernel.cu", bomb},
      {"D_4_assignsubmission_file/a.zip", bomb},
      {"E_5_assignsubmission_file/a.zip", zip_of(std::vector<Entry>(33, {"kernel.cu", "x"}))},
      {"F_6_assignsubmission_file/a.zip", zip_of(std::vector<Entry>(10'001, {"x", "", 0, true}))},
      {"Zo\x89_7_assignsubmission_file/kernel.cu", "code page 437"}};
  EXPECT_THAT(
      taken_from(save(scratch.path() / "all.zip", zip_of(entries))),
      ElementsAre(gives("A_1", "climbs"), gives("B_2", "symbolic link"),
                  gives("C_3", "larger than 1 MiB"), gives("D_4", "larger than 32 MiB"),
                  gives("E_5", "more than 32 files"), gives("F_6", "more than 10000 entries"),
                  gives("Zoë_7", "code page 437")));
  EXPECT_FALSE(fs::exists(escape));
}

TEST(History, GivesTheFilesCommitWhateverTheRepositoryConfigures) {
  if (!find_program("git")) GTEST_SKIP() << "git is not installed";
  const ScratchFolder repository;
  const auto commit = [&](const std::string& file, const std::string& time) {
    save(repository.path() / file, "text\r\n");
    for (Strings words : {Strings{"init"}, {"add", "."}, {"commit", "-m", "x"}, {"gc"}}) {
      words.insert(words.begin(), {"git", "-c", "user.name=A", "-c", "user.email=a@example.org"});
      ASSERT_TRUE(
          run({.arguments = words,
               .folder = repository.path(),
               .environment = {"GIT_COMMITTER_DATE=" + time, "GIT_CONFIG_GLOBAL=/dev/null"}})
              .succeeded());
    }
  };
  commit(kKernel, "2026-03-01T12:00:00+01:00");
  commit("README.md", "2026-04-01T12:00:00Z");
  // Git stops at a configuration that it cannot parse, so an answer proves that it read none.
  const fs::path trace = repository.path() / "ran";
  write_file(repository.path() / ".git/config",
             "[core]\nfsmonitor = touch " + trace.string() + "\n[broken\n");

  const Repository history(repository.path());
  const Commit found = history.commits_of(kKernel).at(0);
  EXPECT_EQ(utc_text(found.time), "2026-03-01T11:00:00Z");
  EXPECT_EQ(found.id.size(), 40);
  EXPECT_EQ(history.file_at(found.id, kKernel), "text\r\n");
  EXPECT_EQ(history.file_at(found.id, "README.md"), std::nullopt);
  EXPECT_FALSE(fs::exists(trace));
}

// Grades files with a stand-in for the grader.
class GradingFiles : public testing::Test {
 protected:
  using GradeKernel = std::function<LabReport(const std::string& kernel)>;

  static LabReport right() { return {.results = {20, 20}, .cases_passed = 1, .cases = 1}; }
  static LabReport failing(Kind kind) {
    return {.findings = {{.kind = kind, .message = "failed"}}};
  }

  GradingOutcome grade(const Strings& kernels, const GradeKernel& grade_kernel) {
    std::vector<FileToGrade> work;
    for (const std::string& kernel : kernels) {
      work.push_back({lab.id, sha256(kernel)});
      store.keep_file(sha256(kernel), kernel);
    }
    return grade_files(
        work,
        {.labs = {lab},
         .jobs = 2,
         .grade = [&](const Lab&, const std::string& text) { return grade_kernel(text); },
         .progress = [](size_t, size_t) {}},
        store);
  }

  // Returns -1 if no result is stored.
  int score_of(const std::string& kernel) const {
    const std::optional<Result> result = store.result(digest_environment(lab, {}), sha256(kernel));
    return result ? result->mark.score() : -1;
  }

  ScratchFolder scratch;
  Store store{scratch.path()};
  Lab lab = lab_numbered("2");
};

TEST_F(GradingFiles, WhatLoadCouldCauseIsGradedAgainAlone) {
  for (const Kind kind : {Kind::kTimeout, Kind::kBuild, Kind::kCrash}) {
    const std::string name(name_of(kind));
    std::atomic<int> tries = 0;
    std::atomic<int> others = 0;
    grade({name, name + "1", name + "2", name + " always"}, [&](const std::string& kernel) {
      if (kernel == name + "1" || kernel == name + "2") ++others;
      if (kernel == name && ++tries == 1) return failing(kind);
      EXPECT_TRUE(kernel != name || others == 2);
      return kernel == name + " always" ? failing(kind) : right();
    });
    EXPECT_EQ(score_of(name), 20);
    EXPECT_EQ(score_of(name + " always"), 0);
  }
}

TEST_F(GradingFiles, AMachineThatBreaksRecordsNoZero) {
  for (const bool throws : {true, false}) {
    std::atomic<int> calls = 0;
    const GradingOutcome outcome = grade({"a", "b", "c"}, [&](const std::string&) {
      if (calls++ == 0) return right();
      if (throws) throw Fault("disk full");
      return failing(Kind::kBuild);
    });
    EXPECT_THAT(outcome.stop_reason, HasSubstr(throws ? "disk full" : "baseline.cu fails here"));
    for (const char* kernel : {"a", "b", "c"}) EXPECT_EQ(score_of(kernel), -1);
  }
}

TEST_F(GradingFiles, OnlyAChangedLabOrADamagedResultIsGradedAgain) {
  fs::copy(lab.folder, scratch.path() / "lab");
  lab.folder = scratch.path() / "lab";
  const auto graded = [&] { return grade({"a", "b"}, [](const auto&) { return right(); }).graded; };
  EXPECT_EQ(graded(), 2);
  EXPECT_EQ(graded(), 0);
  write_file(store.folder() / "results" / digest_environment(lab, {}) / (sha256("a") + ".json"),
             "");
  EXPECT_EQ(graded(), 1);
  write_file(lab.folder / "cases.cpp", "// other cases");
  EXPECT_EQ(graded(), 2);
  lab.target += 1;
  EXPECT_EQ(graded(), 0);
  lab.rules.pop_back();
  EXPECT_EQ(graded(), 2);
}

TEST(StoredLabs, KeepTheKeysOfFormat2) {
  const ScratchFolder scratch;
  const Store store(scratch.path());
  const fs::path file = save(store.folder() / "labs/02-a.json", R"({"format": 2,
      "lab": {"id": "02-a", "edition": "02-a-1", "conditions": {"seed": 5}},
      "entries": [{"answer": {"rival": "old.cu", "sender": {"name": "ann"}}}]})");
  const StoredLab stored = load_stored_labs(store).at("02-a");
  EXPECT_EQ(stored.lab.environment_digest, "02-a-1");
  EXPECT_EQ(stored.lab.environment.seed, 5);
  EXPECT_EQ(stored.lab.target, 1);
  EXPECT_EQ(stored.entries.at(0).answer.other_candidate, "old.cu");
  EXPECT_EQ(stored.entries.at(0).answer.submitter.value().name, "ann");

  save_stored_lab(store, stored);
  EXPECT_THAT(read_file(file), AllOf(HasSubstr("\"edition\""), HasSubstr("\"conditions\""),
                                     HasSubstr("\"rival\""), HasSubstr("\"sender\"")));
}

TEST(BuildCache, IsTrimmedDuringALongRun) {
  const ScratchFolder folder;
  Cache cache(folder.path(), 1000);
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    CacheKey key;
    key.add(std::string(1000, letter));
    fs::last_write_time(cache.store(key, {}),
                        fs::file_time_type::clock::now() - std::chrono::minutes(5));
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path() / "builds"), {}), 4);
}

}  // namespace
}  // namespace warplab::classroom
