#include "toolchain/jobs.hpp"

#include <atomic>
#include <future>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "toolchain/compilers.hpp"

namespace warplab {
namespace {

// This asks the file system, and not the compiler's output, which a student's #error could fake.
void check_free_space(const fs::path& folder) {
  constexpr uintmax_t kLeastBytes = 8 << 20;
  std::error_code error;
  if (fs::space(folder, error).available < kLeastBytes) {
    throw Fault("the disk that holds " + folder.parent_path().string() + " is full");
  }
}

// Whether something outside killed the compiler. Its driver reports the death of a child on a line
// that starts with the driver's name.
bool was_killed(const Outcome& outcome) {
  for (const std::string_view line : split_lines(outcome.output)) {
    const auto says = [&](std::string_view tool, std::string_view words) {
      return line.starts_with(tool) && line.find(words) != std::string_view::npos;
    };
    if (says("clang", "unable to execute command: Killed") ||
        says("nvcc error", "due to signal 9") || says("collect2", "terminated with signal 9") ||
        says("gcc", "Killed signal") || says("g++", "Killed signal"))
      return true;
  }
  // A confined wrapper script cannot raise the signal again, so it exits with 128 plus its number.
  const Outcome in_script{Outcome::kSignalled, outcome.code - 128};
  return outcome.was_ended_from_outside() || in_script.was_ended_from_outside();
}

}  // namespace

JobRunner::JobRunner() : cores_(usable_cores()) {}

std::optional<Outcome> JobRunner::first_failure(const std::vector<Job>& jobs,
                                                const JobFolder& place) {
  std::vector<std::string> environment = compiler_environment();
  environment.emplace_back("TMPDIR=.");
  std::atomic<bool> failed = false;
  std::vector<std::future<Outcome>> outcomes;
  // Cores are taken in order, so the same job is the first to fail on every run.
  for (const Job& job : jobs) {
    std::pair<Slots::Lease, Slots::Lease> leases;
    if (place.budget != nullptr) leases.first = place.budget->admit_compiler();
    leases.second = cores_.take();
    if (failed) break;
    outcomes.push_back(std::async(std::launch::async, [&, leases = std::move(leases)]() mutable {
      const auto held = std::move(leases);
      Outcome outcome = run({.arguments = job,
                             .folder = place.folder,
                             .role = place.confined ? Command::kCompiler : Command::kTool,
                             .limits = place.limits(),
                             .environment = environment,
                             .readable = place.readable});
      if (!outcome.succeeded()) failed = true;
      return outcome;
    }));
  }

  for (std::future<Outcome>& future : outcomes) {
    Outcome outcome = future.get();
    if (outcome.succeeded()) continue;
    check_free_space(place.folder);
    if (outcome.end == Outcome::kStalled)
      throw Fault("this machine did not let a compiler run; is it overloaded?");
    if (was_killed(outcome))
      throw Fault("something on this machine killed a compiler; is it short of memory?");
    return outcome;
  }
  return std::nullopt;
}

}  // namespace warplab
