#include "classroom/intake/repository.hpp"

#include <sstream>

#include "base/sandbox/process.hpp"
#include "base/text.hpp"

namespace warplab::classroom {
namespace {

constexpr ProcessLimits kGitLimits{.cpu_seconds = 10,
                                   .waiting_seconds = 20,
                                   .memory_bytes = uint64_t{4} << 30,
                                   .output_bytes = 64 << 20,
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

// Returns what the script prints, or "" if it fails.
std::string run_git(const char* script, std::vector<std::string> arguments, const fs::path& theirs,
                    const fs::path& ours) {
  arguments.insert(arguments.begin(), {"sh", "-c", script, "sh"});
  Outcome outcome = run({.arguments = std::move(arguments),
                         .folder = ours,
                         .role = Command::kCompiler,
                         .limits = kGitLimits,
                         .environment = {"GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C",
                                         "GIT_ATTR_NOSYSTEM=1", "GIT_NO_REPLACE_OBJECTS=1"},
                         .readable = {theirs}});
  return outcome.succeeded() ? std::move(outcome.output) : "";
}

// Takes one object from what `git cat-file --batch` prints: "ID TYPE SIZE", and then the bytes.
std::string take_blob(std::string_view& batch) {
  const std::string_view header = batch.substr(0, batch.find('\n'));
  batch.remove_prefix(std::min(batch.size(), header.size() + 1));
  const std::vector<std::string> words = split_at(header, ' ');
  if (words.size() != 3 || !is_digits(words[2])) return "";
  const std::string_view bytes = batch.substr(0, std::strtoull(words[2].c_str(), nullptr, 10));
  batch.remove_prefix(std::min(batch.size(), bytes.size() + 1));
  return words[1] == "blob" ? std::string(bytes) : "";
}

}  // namespace

std::vector<Commit> commits_of(const fs::path& repository, const std::string& path) {
  const fs::path theirs = fs::absolute(repository / ".git");
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(theirs, error)) ||
      fs::is_symlink(theirs / "HEAD", error) || !find_program("git"))
    return {};
  const ScratchFolder ours;
  borrow_history(theirs, ours.path());

  const std::string shallow = read_source_or_empty(theirs / "shallow");
  std::istringstream log(
      run_git(R"(exec git --bare --literal-pathspecs log -1000 --format='%H %ct' HEAD -- "$1")",
              {path}, theirs, ours.path()));
  std::vector<Commit> commits;
  std::vector<std::string> objects;
  for (Commit commit; log >> commit.id >> commit.time;) {
    if (commit.id.find_first_not_of("0123456789abcdef") != std::string::npos) return {};
    commit.is_oldest_fetched = shallow.find(commit.id) != std::string::npos;
    commits.push_back(commit);
    objects.push_back(commit.id + ":" + path);
  }
  if (commits.empty()) return {};
  const std::string output =
      run_git(R"(printf '%s\n' "$@" | git --bare cat-file --batch)", objects, theirs, ours.path());
  std::string_view batch = output;
  for (Commit& commit : commits) commit.bytes = take_blob(batch);
  return commits;
}

}  // namespace warplab::classroom
