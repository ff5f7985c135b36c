// A student can grade their own code on a machine where a part of the grader's usual way fails.
#include <seccomp.h>
#include <sys/prctl.h>

#include <thread>

#include "base/sandbox/confinement.hpp"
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

TEST(Machine, WhoseLandlockRulesMatchNothing) {
  expect_grades_only_own_code(
      [](scmp_filter_ctx filter) {
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(0), SCMP_SYS(landlock_add_rule), 0);
      },
      "Landlock does not work");
}

TEST(Machine, ThatRefusesSeccompFilters) {
  expect_grades_only_own_code(
      [](scmp_filter_ctx filter) {
        const scmp_arg_cmp option{0, SCMP_CMP_EQ, PR_SET_SECCOMP};
        seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1, &option);
      },
      "seccomp filters do not work");
}

TEST(Machine, WhoseCardIsTooOldForItsNvcc) {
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
