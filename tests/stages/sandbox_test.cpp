// Child processes: their limits, their confinement, and their end when the grader ends.
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include <csignal>
#include <future>

#include "base/sandbox/confinement.hpp"
#include "base/sandbox/file_rules.hpp"
#include "base/sandbox/process.hpp"
#include "support.hpp"

namespace warplab {
namespace {

Command probe(const std::string& job, const ProcessLimits& limits = {}) {
  return {
      .arguments = {test_double("probe"), job}, .role = Command::kSimulatorHost, .limits = limits};
}

Command talking_probe(const std::string& job, const ProcessLimits& limits = {}) {
  Command command = probe(job, limits);
  command.has_channel = true;
  return command;
}

std::string receive_text(Process& process, size_t size) {
  std::string text(size, '\0');
  return process.receive(std::as_writable_bytes(std::span(text))) ? text : "nothing";
}

Finding early_end_of(const Command& command) {
  return explain_early_end(run(command), command.limits);
}

TEST(Sandbox, CapturesOutputAndStatus) {
  const Outcome outcome =
      run({.arguments = {"sh", "-c", "echo $WORD; echo b >&2; exit 3"}, .environment = {"WORD=a"}});
  EXPECT_EQ(outcome.end, Outcome::kExited);
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(outcome.output, "a\nb\n");
}

TEST(Sandbox, FailingToStartIsAFault) {
  const ScratchFolder folder;
  const fs::path rubbish = folder.path() / "rubbish";
  write_file(rubbish, "not a program");
  fs::permissions(rubbish, fs::perms::owner_all);
  EXPECT_THAT(fault_from([&] { run({.arguments = {rubbish}}); }), HasSubstr("cannot run"));
  EXPECT_THAT(fault_from([] { run({.arguments = {"no-such-tool"}}); }), HasSubstr("no-such-tool"));
}

TEST(Sandbox, ChannelCarriesBuffersBothWays) {
  Process process(talking_probe("echo"));
  for (const size_t size : {1, 100, 50000}) {
    const std::string text(size, static_cast<char>('a' + size % 26));
    ASSERT_TRUE(process.send(std::as_bytes(std::span(text))));
    EXPECT_EQ(receive_text(process, size), text);
  }
  EXPECT_TRUE(process.wait().succeeded());
}

TEST(Sandbox, ChildOutlivesTheThreadThatStartedIt) {
  const auto start = [] { return std::make_unique<Process>(talking_probe("echo")); };
  const std::unique_ptr<Process> process = std::async(std::launch::async, start).get();
  ASSERT_TRUE(process->send(std::as_bytes(std::span("x", 1))));
  EXPECT_EQ(receive_text(*process, 1), "x");
  EXPECT_EQ(process->stop().end, Outcome::kStopped);
}

TEST(Sandbox, StoppingKeepsTheOutcomeOfAChildThatHasEnded) {
  Process process(talking_probe("crash"));
  EXPECT_EQ(receive_text(process, 1), "nothing");
  const Outcome outcome = process.stop();
  EXPECT_EQ(outcome.end, Outcome::kSignalled);
  EXPECT_THAT(explain_early_end(outcome, {}).message, HasSubstr("segmentation fault"));
}

TEST(Sandbox, EndlessLoopRunsOutOfProcessorTime) {
  const Finding finding = early_end_of(probe("spin", {.cpu_seconds = 1}));
  EXPECT_EQ(finding.kind, Kind::kTimeout);
  EXPECT_THAT(finding.message, HasSubstr("1 s of processor time"));
}

TEST(Sandbox, SilentChildRunsOutOfWaitingTime) {
  Process process(talking_probe("sleep", {.waiting_seconds = 1}));
  EXPECT_EQ(receive_text(process, 1), "nothing");
  EXPECT_EQ(process.stop().end, Outcome::kOutOfTime);
}

// The handler keeps this thread busy in the middle of its wait, as a lack of cores would.
TEST(Sandbox, AChildDoesNotPayForTheGradersOwnDelay) {
  Process process(talking_probe("echo", {.waiting_seconds = 1}));
  static int channel = 0;
  channel = process.channel();
  const auto usual = std::signal(SIGALRM, [](int) {
    const std::clock_t start = std::clock();
    while (std::clock() - start < 2 * CLOCKS_PER_SEC) {
    }
    send(channel, "x", 1, MSG_NOSIGNAL);
  });
  ualarm(10'000, 0);
  EXPECT_EQ(receive_text(process, 1), "x");
  std::signal(SIGALRM, usual);
}

TEST(Sandbox, FloodIsCutOff) {
  const ProcessLimits limits{.output_bytes = 1 << 16};
  const Outcome outcome = run(probe("flood", limits));
  EXPECT_EQ(outcome.output.size(), limits.output_bytes);
  const Finding finding = explain_early_end(outcome, limits);
  EXPECT_THAT(finding.message, HasSubstr("64 KiB"));
  EXPECT_LT(finding.output.size(), 200);
}

TEST(Sandbox, HugeAllocationMeetsTheLimitInBothRoles) {
  for (const Command::Role role : {Command::kSimulatorHost, Command::kGpuHost}) {
    Command command = probe("hoard", {.memory_bytes = 256 << 20});
    command.role = role;
    EXPECT_THAT(early_end_of(command).message, HasSubstr("out of memory (its limit is 256 MiB)"));
  }
}

TEST(Sandbox, LoopThatAllocatesRunsOutOfMemoryAndNotOfTime) {
  const Finding finding =
      early_end_of(probe("leak", {.memory_bytes = 256 << 20, .resident_bytes = 32 << 20}));
  EXPECT_EQ(finding.kind, Kind::kCrash);
  EXPECT_THAT(finding.message, HasSubstr("out of memory (its limit is 32 MiB)"));
}

TEST(Sandbox, SharedTimeCountsDescendantsAndLaterProcesses) {
  if (!fs::exists("/proc/thread-self/children")) GTEST_SKIP() << "this kernel lists no children";
  TimeBudget time(1);
  const ProcessLimits limits{.shared_time = &time};
  const Finding finding = early_end_of(
      {.arguments = {"sh", "-c", "\"$0\" spin; true", test_double("probe")}, .limits = limits});
  EXPECT_THAT(finding.message, HasSubstr("1 s of processor time, for its compilers and its host"));
  EXPECT_EQ(run({.arguments = {"true"}, .limits = limits}).end, Outcome::kOutOfSharedTime);
}

TEST(Sandbox, AStalledProcessIsTheMachinesFault) {
  const ProcessLimits limits{.waiting_seconds = 1, .resident_bytes = 1 << 30};
  EXPECT_EQ(run(probe("stop-self", {.waiting_seconds = 60})).output, "refused");
  const Outcome stalled = run({.arguments = {test_double("probe"), "stop-self"}, .limits = limits});
  EXPECT_THAT(fault_from([&] { explain_early_end(stalled, limits); }), HasSubstr("overloaded"));
}

TEST(Sandbox, StudentCodeIsConfinedAndToolsAreNot) {
  for (const char* job :
       {"fork", "leave-group", "outlive", "signal-parent", "socket", "environment"}) {
    Command command = probe(job);
    EXPECT_EQ(run(command).output, "refused") << job;
    command.role = Command::kGpuHost;
    EXPECT_EQ(run(command).output, "refused") << job;
    command.role = Command::kTool;
    EXPECT_EQ(run(command).output, "allowed") << job;
  }
}

TEST(Sandbox, StudentCodeMayStartThreadsAndSignalItself) {
  EXPECT_EQ(run(probe("thread")).output, "allowed");
  EXPECT_EQ(run(probe("signal-self")).output, "allowed");
}

TEST(Sandbox, NoDescriptorIsInherited) {
  const Descriptor inheritable(open("/dev/null", O_RDONLY));
  EXPECT_EQ(run(probe("descriptors")).output, "refused");
}

TEST(Sandbox, StudentCodeWritesOnlyInItsFolder) {
  if (!FileRules::available()) GTEST_SKIP() << "this kernel has no Landlock";
  const ScratchFolder own;
  const ScratchFolder other;
  const fs::path source = other.path() / "kernel.cu";
  write_file(source, "work");
  const auto attempt = [&](const char* job, const fs::path& path) {
    Command command = probe(job);
    command.arguments.push_back(path);
    command.folder = own.path();
    return run(command).output;
  };
  EXPECT_EQ(attempt("write", "notes"), "allowed");
  EXPECT_EQ(attempt("write", "/dev/null"), "allowed");
  EXPECT_EQ(attempt("write", source), "refused");
  EXPECT_EQ(attempt("remove", source), "refused");
  EXPECT_EQ(read_file(source), "work");
}

TEST(Sandbox, ConfinedRolesReadOnlySoftwareAndWhatTheyAreGiven) {
  if (!FileRules::available()) GTEST_SKIP() << "this kernel has no Landlock";
  const ScratchFolder own;
  const ScratchFolder other;
  write_file(other.path() / "secret", "x");
  write_file(other.path() / "given", "x");
  fs::create_symlink(other.path() / "secret", own.path() / "link");
  for (const Command::Role role :
       {Command::kCompiler, Command::kSimulatorHost, Command::kGpuHost}) {
    const auto attempt = [&](const char* job, const fs::path& path) {
      return run({.arguments = {test_double("probe"), job, path},
                  .folder = own.path(),
                  .role = role,
                  .readable = {other.path() / "given"}})
          .output;
    };
    EXPECT_EQ(attempt("read", "/usr/bin/env"), "allowed") << role;
    EXPECT_EQ(attempt("read", other.path() / "given"), "allowed") << role;
    for (const fs::path& path : {other.path(), other.path() / "secret", own.path() / "link",
                                 fs::path("/proc/" + std::to_string(getpid()) + "/environ")})
      EXPECT_EQ(attempt("read", path), "refused") << role << path;
    for (const char* job : {"write", "touch", "truncate"})
      EXPECT_EQ(attempt(job, other.path() / "given"), "refused") << role << job;
  }
}

TEST(Sandbox, ConfinedRolesReachNoSecretSocketOrProcess) {
  const ScratchFolder folder;
  const fs::path agent = folder.path() / "agent";
  const Descriptor listener(socket(AF_UNIX, SOCK_STREAM, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  agent.string().copy(address.sun_path, sizeof address.sun_path - 1);
  ASSERT_EQ(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  ASSERT_EQ(listen(listener.get(), 4), 0);
  setenv("TOKEN_OF_THE_TEST", "secret", 1);

  for (const char* job :
       {"connect", "datagram", "socket", "token", "signal-parent", "limit-parent"}) {
    for (const Command::Role role :
         {Command::kTool, Command::kCompiler, Command::kSimulatorHost, Command::kGpuHost}) {
      EXPECT_EQ(run({.arguments = {test_double("probe"), job, agent}, .role = role}).output,
                role == Command::kTool ? "allowed" : "refused")
          << job << role;
    }
  }
}

TEST(Sandbox, RootsPrivilegesAreNotPassedOn) {
  if (run({.arguments = {test_double("probe"), "privileges"}}).output != "allowed")
    GTEST_SKIP() << "only root has any";
  EXPECT_EQ(run(probe("privileges")).output, "refused");
}

TEST(Sandbox, AKillFromOutsideIsTheMachinesFault) {
  EXPECT_EQ(run(probe("kill-self")).output, "refused");
  const ProcessLimits limits{.memory_bytes = 1 << 30};
  const Outcome killed = run({.arguments = {test_double("probe"), "kill-self"}, .limits = limits});
  EXPECT_THAT(fault_from([&] { explain_early_end(killed, limits); }), HasSubstr("short of memory"));
}

TEST(Sandbox, ASecretAmongTheSoftwareIsAGap) {
  if (!FileRules::available()) GTEST_SKIP() << "this kernel has no Landlock";
  const ScratchFolder folder;
  EXPECT_EQ(confinement_gap({folder.path()}), std::nullopt);
  setenv("WARPLAB_READABLE", folder.path().c_str(), 1);
  EXPECT_THAT(confinement_gap({folder.path() / "solutions"}).value_or(""),
              HasSubstr("solutions lies inside"));
  unsetenv("WARPLAB_READABLE");
}

class GraderEnds : public testing::TestWithParam<int> {};

TEST_P(GraderEnds, AndTakesItsToolsChildrenWithIt) {
  const ScratchFolder temporary;
  Process grader({.arguments = {test_double("probe"), "grader"},
                  .has_channel = true,
                  .environment = {"TMPDIR=" + temporary.path().string()}});
  const int grader_id = std::stoi(receive_text(grader, 10));
  const int grandchild_id = std::stoi(receive_text(grader, 10));
  const Descriptor grandchild(static_cast<int>(syscall(SYS_pidfd_open, grandchild_id, 0)));
  if (grandchild.get() < 0) GTEST_SKIP() << "this kernel has no pidfd_open";
  ASSERT_FALSE(fs::is_empty(temporary.path()));

  kill(grader_id, GetParam());
  EXPECT_EQ(grader.wait().code, GetParam());
  constexpr int kTimeoutMilliseconds = 60000;
  pollfd death{grandchild.get(), POLLIN, 0};
  EXPECT_EQ(poll(&death, 1, kTimeoutMilliseconds), 1);
  EXPECT_EQ(fs::is_empty(temporary.path()), GetParam() != SIGKILL);
}

INSTANTIATE_TEST_SUITE_P(Sandbox, GraderEnds, testing::Values(SIGINT, SIGTERM, SIGHUP, SIGKILL));

}  // namespace
}  // namespace warplab
