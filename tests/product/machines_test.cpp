// A student can grade their own code on a machine where a part of the grader's usual way fails.
#include <seccomp.h>
#include <sys/prctl.h>

#include <thread>

#include "base/archives.hpp"
#include "base/fault.hpp"
#include "base/sandbox/confinement.hpp"
#include "grade/score/trial.hpp"
#include "grading.hpp"
#include "toolchain/compilers.hpp"

namespace warplab {
namespace {

Outcome grader(std::vector<std::string> arguments, std::vector<std::string> environment = {}) {
  const ScratchFolder cache;
  environment.push_back("WARPLAB_CACHE=" + cache.path().string());
  return warplab(std::move(arguments), std::move(environment));
}

// The filter binds one thread alone, and what it starts.
void expect_grades_only_own_code(void (*add_rule)(scmp_filter_ctx), const char* reason) {
  if (confinement_gap({})) GTEST_SKIP() << "this machine has no confinement to take away";
  std::jthread([&] {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    add_rule(filter);
    ASSERT_EQ(seccomp_load(filter), 0);
    seccomp_release(filter);

    const Outcome own = grader({"grade", "2", "--solutions", "--quick", "--backend", "sim"});
    EXPECT_EQ(own.code, 0) << own.output;
    EXPECT_THAT(grader({"doctor"}).output,
                testing::AllOf(HasSubstr(reason), HasSubstr("can grade the labs")));

    const ScratchFolder folder;
    make_folders(folder.path() / "in/ann/labs/02-tree-reduction");
    write_file(folder.path() / "in/ann/labs/02-tree-reduction/kernel.cu", "");
    const Outcome others = grader({"class", folder.path() / "in", "--out", folder.path() / "out"});
    EXPECT_EQ(others.code, 2);
    EXPECT_THAT(others.output, HasSubstr(reason));
  }).join();
}

TEST(SlowMachine, WhoseLandlockRulesMatchNothing) {
  expect_grades_only_own_code(
      [](scmp_filter_ctx filter) {
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(0), SCMP_SYS(landlock_add_rule), 0);
      },
      "Landlock does not work");
}

TEST(SlowMachine, ThatRefusesSeccompFilters) {
  expect_grades_only_own_code(
      [](scmp_filter_ctx filter) {
        const scmp_arg_cmp option{0, SCMP_CMP_EQ, PR_SET_SECCOMP};
        seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1, &option);
      },
      "seccomp filters do not work");
}

TEST(Machine, WithAnotherCompilerGivesAProvisionalGradeAndRecordsNone) {
  const ScratchFolder folder;
  const fs::path other = folder.path() / "clang";
  write_file(other, "#!/bin/sh\necho clang version 33.0.0\n");
  fs::permissions(other, fs::perms::owner_all);
  // With no kernel.cu there, nothing is compiled.
  const auto with_other = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--from", folder.path(), "--backend", "sim"});
    return warplab(arguments, {"WARPLAB_CLANG=" + other.string()}).output;
  };
  EXPECT_THAT(with_other({"grade", "2"}), HasSubstr("provisional: it is from clang 33.0.0"));
  with_other({"grade", "2", "--json", folder.path() / "grade.json"});
  EXPECT_THAT(read_file(folder.path() / "grade.json"), HasSubstr("\"provisional\": true"));
  EXPECT_THAT(with_other({"autograde", "gradescope", "--out", folder.path()}),
              HasSubstr("only with the course's compiler"));
  EXPECT_FALSE(fs::exists(folder.path() / "results.json"));
}

TEST(Machine, WhoseAptLacksTheCoursesCompilerTakesCondasOnce) {
  const ScratchFolder folder;
  const fs::path& root = folder.path();
  const auto script = [](const std::string& text) { return "#!/bin/sh\n" + text + "\n"; };
  for (const char* name : {"bin", "grader", "common/include"}) make_folders(root / name);
  for (const auto& [name, text] :
       std::map<std::string, std::string>{{"apt-get", "exit 100"},
                                          {"sudo", "exit 1"},
                                          {"micromamba", R"sh([ "$1" = create ] || exit 0
                               echo "$*" >>"${0%/*}/calls"
                               mkdir -p "$5/bin" && cp /bin/true "$5/bin/clang++-33")sh"}}) {
    write_file(root / "bin" / name, script(text));
    fs::permissions(root / "bin" / name, fs::perms::owner_all);
  }
  write_file(root / "warplab", read_file(find_kit().root / "warplab"));
  write_file(root / "course.toml", "format = 1\ncompiler = \"clang-33\"  # a comment\n");
  write_file(root / "grader/source.tar.gz",
             to_tar_gz({{"grader/cli/warplab", {script("command -v clang++-33 || true"), true}}}));

  for (const char* command : {"grade", "doctor"}) {
    const Outcome outcome =
        run({.arguments = {"bash", root / "warplab", command},
             .environment = {"PATH=" + (root / "bin:/usr/bin:/bin").string(),
                             "WARPLAB_CLANG=", "XDG_DATA_HOME=" + (root / "data").string()}});
    EXPECT_THAT(outcome.output, testing::EndsWith("/warplab/clang-33/bin/clang++-33\n"));
  }
  EXPECT_THAT(split_lines(read_file(root / "bin/calls")),
              ElementsAre(HasSubstr("conda-forge gxx=14 binutils clangxx=33")));
}

// Plays a machine on which each grading of the answer has the next of the given results. An empty
// one is a Fault. Returns the score that is recorded, and how often the answer was graded.
std::string recorded(const std::vector<std::optional<LabReport>>& results, bool baseline_works) {
  size_t gradings = 0;
  const GradeText grade = [&](const Lab&, const std::string&, bool is_trial) {
    if (is_trial) return LabReport{.cases_passed = baseline_works ? 1 : 0, .cases = 1};
    const std::optional<LabReport>& result = results.at(gradings++);
    if (!result) throw Fault("stalled");
    return *result;
  };
  try {
    const int score = grade_for_record(lab_numbered("2"), "answer", grade).score();
    return std::to_string(score) + " after " + std::to_string(gradings);
  } catch (const Fault&) {
    return "nothing";
  }
}

TEST(Machine, IsNeverRecordedAsTheStudentsFailure) {
  const auto failed = [](const Finding& finding) {
    return LabReport{.results = {20}, .findings = {finding}};
  };
  const LabReport right{.results = {100}};
  const LabReport waited = failed({.kind = Kind::kTimeout});
  const LabReport misspelt = failed({.kind = Kind::kBuild, .sites = {{"kernel.cu", 2}}});

  EXPECT_EQ(recorded({right}, false), "100 after 1");
  EXPECT_EQ(recorded({failed({.kind = Kind::kSharedRace})}, false), "20 after 1");
  EXPECT_EQ(recorded({waited, right}, true), "100 after 2");
  EXPECT_EQ(recorded({waited, waited}, true), "20 after 2");
  EXPECT_EQ(recorded({waited}, false), "nothing");
  EXPECT_EQ(recorded({std::nullopt, right}, true), "100 after 2");
  EXPECT_EQ(recorded({std::nullopt, std::nullopt}, true), "nothing");
  EXPECT_EQ(recorded({misspelt}, true), "20 after 1");
  EXPECT_EQ(recorded({misspelt}, false), "nothing");
  EXPECT_EQ(recorded({failed({.facts = {{kExceededFact, "memory"}}})}, true), "20 after 1");
}

TEST(LongMachine, WhoseCardIsTooOldForItsNvcc) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  const ScratchFolder driver;
  write_file(driver.path() / "driver.cpp", R"(#include <cstring>
    extern "C" {
    int cuInit(unsigned) { return 0; }
    int cuDeviceGet(int*, int) { return 0; }
    int cuDeviceGetName(char* name, int, int) { return !std::strcpy(name, "NVIDIA GTX 480"); }
    int cuDeviceGetPCIBusId(char*, int, int) { return 0; }
    int cuDeviceGetAttribute(int* value, int which, int) { *value = which == 75 ? 2 : 0; return 0; }
    })");
  ASSERT_TRUE(run({.arguments = {"g++", "-shared", "-fPIC", "driver.cpp", "-o", "libcuda.so.1"},
                   .folder = driver.path()})
                  .succeeded());

  const Outcome outcome =
      grader({"grade", "2", "--solutions"}, {"LD_LIBRARY_PATH=" + driver.path().string()});
  EXPECT_EQ(outcome.code, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("cannot build for the NVIDIA GTX 480 (sm_20)"));
}

}  // namespace
}  // namespace warplab
