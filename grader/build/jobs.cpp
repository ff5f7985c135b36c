#include "build/jobs.hpp"

#include <sched.h>

#include <atomic>
#include <future>

#include "system/fault.hpp"

namespace warplab {
namespace {

int count_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// The compiler's own word for it will not do: a student's #error could say the same.
void check_free_space(const fs::path& folder) {
  constexpr uintmax_t kLeastBytes = 8 << 20;
  std::error_code error;
  if (fs::space(folder, error).available < kLeastBytes) {
    throw Fault("the disk that holds " + folder.parent_path().string() + " is full");
  }
}

}  // namespace

// The right to run one compiler.
class JobRunner::Core {
 public:
  explicit Core(JobRunner& runner) : runner_(runner) {
    std::unique_lock lock(runner_.mutex_);
    runner_.core_freed_.wait(lock, [this] { return runner_.free_cores_ > 0; });
    --runner_.free_cores_;
  }
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core() {
    const std::lock_guard lock(runner_.mutex_);
    ++runner_.free_cores_;
    runner_.core_freed_.notify_one();
  }

 private:
  JobRunner& runner_;
};

JobRunner::JobRunner() : free_cores_(count_cores()) {}

std::optional<Outcome> JobRunner::first_failure(const std::vector<Job>& jobs,
                                                const fs::path& folder) {
  std::atomic<bool> failed = false;
  std::vector<std::future<Outcome>> outcomes;
  // Cores are taken in order, so the same job is the first to fail on every run.
  for (const Job& job : jobs) {
    auto core = std::make_unique<Core>(*this);
    if (failed) break;
    outcomes.push_back(std::async(std::launch::async, [&, core = std::move(core)]() mutable {
      const std::unique_ptr<Core> held = std::move(core);
      Outcome outcome = run({.arguments = job,
                             .folder = folder,
                             .limits = kCompilerLimits,
                             .environment = {"LC_ALL=C", "TMPDIR=."}});
      if (!outcome.succeeded()) failed = true;
      return outcome;
    }));
  }

  for (std::future<Outcome>& future : outcomes) {
    Outcome outcome = future.get();
    if (outcome.succeeded()) continue;
    check_free_space(folder);
    return outcome;
  }
  return std::nullopt;
}

}  // namespace warplab
