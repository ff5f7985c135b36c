// What `class` reads: rosters, times, terms, downloads and repositories.
#include <sys/stat.h>

#include "base/hash.hpp"
#include "classes.hpp"
#include "classroom/intake/adjustments.hpp"
#include "classroom/intake/answers.hpp"
#include "classroom/intake/repository.hpp"
#include "classroom/intake/term.hpp"
#include "classroom/intake/written_text.hpp"
#include "classroom/times.hpp"
#include "toolchain/cache.hpp"

namespace warplab::classroom {
namespace {

std::vector<Identity> people_in(const std::string& bytes, const std::string& encoding = "UTF-8") {
  const ScratchFolder folder;
  std::vector<Identity> people;
  for (const RosterEntry& entry :
       read_roster(save(folder.path() / "roster.csv", bytes), encoding).entries)
    people.push_back(entry.who);
  return people;
}

TEST(Roster, IsTheSameHoweverItIsSaved) {
  const std::vector<Identity> people = {{.name = "Zoë O’Šea", .login = "zoe", .id = "007"},
                                        {.name = "Lee, Ann", .login = "ann-lee", .id = "12"}};
  const std::string titled =
      "sep=;\nGPUs, \"autumn\"\n\n;ID ;Name;GitHub\n"
      ";'007;Zoë O’Šea ;@zoe\n;;;\n;12.0;Lee, Ann;ann-lee.\n";
  const std::u16string wide =
      u"\ufeffname\tgithub\tid\r\nZoë O’Šea\tzoe\t007\r\nLee, Ann\tann-lee\t12\r\n";
  for (const std::string& bytes :
       Strings{"name,github_username,id\nZoë O’Šea,zoe,007\n\"Lee, Ann\",ann-lee,12",
               "\ufeffNAME;GitHub Username;ID\r\nZoë O’Šea;zoe;007\r\nLee, Ann;ann-lee;12\r\n",
               titled,
               {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()}}) {
    EXPECT_EQ(people_in(bytes), people) << bytes;
  }
}

TEST(Roster, NeverGarblesAName) {
  const std::string bytes = "login,name\rld,\xa3ukasz Dvo\xf8\xe1k\r";
  EXPECT_THAT(fault_of([&] { people_in(bytes); }), HasSubstr("--encoding"));
  EXPECT_EQ(people_in(bytes, "windows-1250").at(0).name, "Łukasz Dvořák");
  EXPECT_THAT(fault_of([] { people_in({"l\0d\0", 4}); }), HasSubstr("--encoding"));
}

TEST(Roster, KnowsEachPlatform) {
  const auto only = [](const std::string& bytes, const Identity& person) {
    EXPECT_EQ(people_in(bytes), std::vector{person}) << bytes;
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
      {.name = "Zoë Ng", .email = "z@x.edu"});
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
    EXPECT_THAT(fault_of([&text = bytes] { people_in(text); }), HasSubstr(cause));
  }
}

std::string deadline(const std::string& text, const std::string& zone = "") {
  return utc_text(parse_time(text, Instant::kLast, zone));
}

TEST(Deadline, NeedsItsOffsetOrItsZone) {
  EXPECT_EQ(deadline("2026-03-01T23:59+01:00"), "2026-03-01T22:59:59Z");
  EXPECT_EQ(deadline("2026-03-01 20:00:00 -0530"), "2026-03-02T01:30:00Z");
  for (const char* text :
       {"2026/03/01 13:00:00 +01:00", "1.3.2026 12:00:00 UTC", "1 March 2026, 12:00:00 GMT",
        "Mar 1, 2026 7:00:00 AM UTC-05", "2026-03-01T12:00:00.000Z"})
    EXPECT_EQ(deadline(text), "2026-03-01T12:00:00Z") << text;
  for (const char* text : {"2026-03-01T23:59", "2026-03-01", "01/03/2026 12:00Z", "26-03-01T12:00Z",
                           "2026-02-30T12:00Z", "2026-03-01 12:00 CET"})
    EXPECT_THAT(fault_of([&] { deadline(text); }), HasSubstr("offset from UTC")) << text;
}

TEST(Deadline, FollowsItsZonesClocks) {
  if (!fs::exists("/usr/share/zoneinfo/Europe")) GTEST_SKIP() << "tzdata is not installed";
  EXPECT_EQ(deadline("2026-03-28 23:59 Europe/Berlin", "Asia/Tokyo"), "2026-03-28T22:59:59Z");
  EXPECT_EQ(deadline("2026-03-29T23:59", "Europe/Berlin"), "2026-03-29T21:59:59Z");
  EXPECT_EQ(deadline("2026-10-25T02:30:00", "Europe/Berlin"), "2026-10-25T01:30:00Z");
  EXPECT_THAT(fault_of([] { deadline("2026-03-29T02:30 Europe/Berlin"); }), HasSubstr("skip"));
  EXPECT_THAT(fault_of([] { deadline("2026-03-01T12:00 Europe/Berlim"); }),
              HasSubstr("no time zone"));
}

TEST(TermFile, NamesTheLineAndTheCause) {
  const ScratchFolder folder;
  const auto term_with = [&](const std::string& from, const std::string& to) {
    const std::string text =
        "format = 1\n[late]\npercent_per_day = 10\n[labs.02-tree-reduction]\n"
        "due = 2026-03-01T12:00:00Z\n[labs]\n3 = {column = \"é\", due = 2026-03-15T23:59+01:00}\n";
    return read_term(save(folder.path() / "term.toml", edited(text, from, to)), find_kit().root);
  };
  EXPECT_EQ(term_with("format = 1\n", "\ufeffformat = 1\r\n").labs["03-subgroup-reduction"].due,
            parse_time("2026-03-15T22:59:59Z", Instant::kLast));
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {"12:00:00Z", "12:00:00", "term.toml:5: 'due' must be a deadline"},
           {"T12:00:00Z", "", "has no time of day"},
           {"\n3 =", "\n33 =", "term.toml:7:"},
           {"\n3 =", "\n2 =", "a second table"},
           {"column", "colunm", "did you mean 'column'"},
           {"per_day = 10", "per_day = 110", "at most 100"},
           {"per_day = 10", "by_day = [10, 5]", "not fall"},
           {"[late]", "[late]\npercent_by_day = [5]", "not be given together"}}) {
    EXPECT_THAT(fault_of([&, &a = from, &b = to] { term_with(a, b); }), HasSubstr(cause));
  }
}

TEST(Adjustments, AreTheSameHoweverTheyAreSaved) {
  const ScratchFolder folder;
  const auto rows_of = [&](const std::string& bytes) {
    return read_adjustments(save(folder.path() / "a.csv", bytes), {"02-tree-reduction", "02-other"},
                            "UTF-8", "");
  };
  for (const char* bytes :
       {"student,lab,due,score,reason\n007,02-tree-reduction,2026-03-01T12:00:00Z,62.5,\"Oral, "
        "passed\"",
        "\ufeffAppeals;;;;\r\n\r\nReason;Score;Due;Lab;Student;Asked on\r\n"
        "Oral, passed;62,5;01.03.2026 13:00:00 +01:00;Lab 2;'007;May\r\n;;;;\r\n",
        "student\tlab\tdue\tscore\treason\r007\t2,0\tMarch 1, 2026 12:00:00 PM UTC\t62.50\tOral, "
        "passed\r"}) {
    const AdjustmentRow row = rows_of(bytes).at(0);
    EXPECT_EQ(row.student + row.lab + utc_text(row.due.value_or(0)) + row.reason,
              "00702-tree-reduction2026-03-01T12:00:00ZOral, passed");
    EXPECT_EQ(row.score, 62.5);
  }
  EXPECT_THAT(fault_of([&] { rows_of("student,lab,due,socre,reason\n"); }),
              HasSubstr("no column 'score'"));
  EXPECT_THAT(fault_of([&] { rows_of("ann,2,,50,\n"); }), HasSubstr("no line is the header"));
}

TEST(WrittenText, StaysUnderItsQuestionOrIsLeftWhole) {
  using testing::Pair;
  const auto answers = [](const std::string& text) {
    return answers_by_question(text, {"One?", "Two?", "Three?", "Four?"});
  };
  EXPECT_THAT(answers("# 02-a\n## Question 2\n> Two?\n### 4 warps\n3. Then\n## 4.\n"),
              ElementsAre(Pair(0, "# 02-a"), Pair(2, "### 4 warps\n3. Then\n## 4.")));
  EXPECT_THAT(answers("Dear all,\n1) Yes.\n2.5 times.\n4: No.\n"),
              ElementsAre(Pair(0, "Dear all,"), Pair(1, "1) Yes.\n2.5 times."), Pair(4, "4: No.")));
  EXPECT_THAT(answers("1. Steps:\n1. Load\n2. Add\n2. No."),
              ElementsAre(Pair(0, "1. Steps:\n1. Load\n2. Add\n2. No.")));
  EXPECT_THAT(answers("## Question 1\nYes.\n## Question 2: warps\nNo."),
              ElementsAre(Pair(1, "Yes."), Pair(2, "## Question 2: warps\nNo.")));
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
  const IntakeRequest request{.source = source,
                              .labs = labs,
                              .all_labs = {"01-scalar-product", "02-tree-reduction"},
                              .keep = [&](const std::string& text) {
                                return kept.emplace(sha256(text), text).first->first;
                              }};
  const Download download = read_download(request);
  const std::vector<std::vector<Answer>> answers = find_answers(download, request, 1);
  std::map<std::string, std::string> taken;
  for (size_t i = 0; i < answers.size(); ++i) {
    const Version& file = answers[i].back().present;
    taken[download.deliveries[i].sender.label()] =
        file.receipt == Receipt::kAccepted
            ? kept.at(file.sha256)
            : (file.receipt == Receipt::kMissing ? "missing: " : "") + file.problem;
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
  save(in / "g/labs/02-tree-reduction/Kernel.cu.txt", "the only source");
  save(in / "g/labs/02-tree-reduction/baseline.cu", "the lab's own");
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
                  gives("f", "missing: there is no labs/"), gives("g", "the only source"),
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
      {"dd_4_40_my_lab_2.cu", "the only source"},
      {"gg_7_41_work.zip", zip_of({{"lab2.cu", "the only source"}, {"Makefile", "x"}})},
      {"hh_8_42_work.zip", zip_of({{"a.cu", "one"}, {"b.cu", "other"}})},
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
                  gives("dd_4", "the only source"), gives("gg_7", "the only source"),
                  gives("hh_8", "different files"), gives("ee_5", "zipped"),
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
      {"Zoë_7_assignsubmission_file/kernel.cu", "UTF-8"}};
  EXPECT_THAT(taken_from(save(scratch.path() / "all.zip", zip_of(entries))),
              ElementsAre(gives("A_1", "climbs"), gives("B_2", "symbolic link"),
                          gives("C_3", "larger than 1 MiB"), gives("D_4", "larger than 32 MiB"),
                          gives("E_5", "more than 32 files"),
                          gives("F_6", "more than 10000 entries"), gives("Zoë_7", "UTF-8")));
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

  const Commit found = commits_of(repository.path(), kKernel).at(0);
  EXPECT_EQ(utc_text(found.time), "2026-03-01T11:00:00Z");
  EXPECT_EQ(found.id.size(), 40);
  EXPECT_EQ(found.bytes, "text\r\n");
  EXPECT_FALSE(fs::exists(trace));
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
