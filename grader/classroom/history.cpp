#include "classroom/history.hpp"

#include <sstream>

#include "sandbox/process.hpp"
#include "system/text.hpp"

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
  write_file(ours / "HEAD", text_to_quote(theirs / "HEAD"));
  for (const char* name : {"objects", "refs", "packed-refs", "shallow"}) {
    std::error_code error;
    if (fs::exists(theirs / name, error)) fs::create_symlink(theirs / name, ours / name, error);
  }
}

}  // namespace

std::optional<Commit> last_commit(const fs::path& repository, const std::string& path,
                                  const std::string& text) {
  const fs::path theirs = fs::absolute(repository / ".git");
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(theirs, error)) ||
      fs::is_symlink(theirs / "HEAD", error) || !find_program("git"))
    return std::nullopt;

  const ScratchFolder ours;
  borrow_history(theirs, ours.path());
  const auto git = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"git", "--bare", "--no-pager", "--no-replace-objects"});
    const Outcome outcome = run(
        {.arguments = std::move(arguments),
         .folder = ours.path(),
         .role = Command::kCompiler,
         .limits = kGitLimits,
         .environment = {"GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "LC_ALL=C"},
         .readable = {theirs}});
    return outcome.succeeded() ? outcome.output : "";
  };

  Commit commit;
  std::istringstream line(git({"log", "-1", "--format=%H %ct", "HEAD", "--", path}));
  if (!(line >> commit.id >> commit.time) ||
      commit.id.find_first_not_of("0123456789abcdef") != std::string::npos ||
      to_plain_utf8(git({"cat-file", "blob", commit.id + ":" + path})) != text)
    return std::nullopt;
  return commit;
}

}  // namespace warplab::classroom
