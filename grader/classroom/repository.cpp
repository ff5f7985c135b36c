#include "classroom/repository.hpp"

#include <sstream>

#include "base/sandbox/process.hpp"

namespace warplab::classroom {
namespace {

constexpr ProcessLimits kGitLimits{.cpu_seconds = 10,
                                   .waiting_seconds = 20,
                                   .memory_bytes = uint64_t{4} << 30,
                                   .output_bytes = 4 << 20,
                                   .file_bytes = 1 << 20};

// A repository of our own that borrows the student's history. Git never sees their configuration,
// hooks, attributes or index, so there is nothing that it could be told to run.
void borrow_history(const fs::path& theirs, const fs::path& ours) {
  write_file(ours / "HEAD", read_source_or_empty(theirs / "HEAD"));
  for (const char* name : {"objects", "refs", "packed-refs", "shallow"}) {
    std::error_code error;
    if (fs::exists(theirs / name, error)) fs::create_symlink(theirs / name, ours / name, error);
  }
}

}  // namespace

Repository::Repository(const fs::path& folder) {
  const fs::path theirs = fs::absolute(folder / ".git");
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(theirs, error)) ||
      fs::is_symlink(theirs / "HEAD", error) || !find_program("git"))
    return;
  theirs_ = theirs;
  borrow_history(theirs_, ours_.path());
}

std::optional<std::string> Repository::git(std::vector<std::string> arguments) const {
  if (theirs_.empty()) return std::nullopt;
  arguments.insert(arguments.begin(), {"git", "--bare", "--no-pager", "--no-replace-objects"});
  Outcome outcome =
      run({.arguments = std::move(arguments),
           .folder = ours_.path(),
           .role = Command::kCompiler,
           .limits = kGitLimits,
           .environment = {"GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "LC_ALL=C"},
           .readable = {theirs_}});
  if (!outcome.succeeded()) return std::nullopt;
  return std::move(outcome.output);
}

std::vector<Commit> Repository::commits_of(const std::string& path) const {
  std::istringstream lines(
      git({"log", "-1000", "--format=%H %ct", "HEAD", "--", path}).value_or(""));
  std::vector<Commit> commits;
  for (Commit commit; lines >> commit.id >> commit.time;) {
    if (commit.id.find_first_not_of("0123456789abcdef") != std::string::npos) return {};
    commits.push_back(commit);
  }
  return commits;
}

std::optional<std::string> Repository::file_at(const std::string& commit,
                                               const std::string& path) const {
  return git({"cat-file", "blob", commit + ":" + path});
}

}  // namespace warplab::classroom
