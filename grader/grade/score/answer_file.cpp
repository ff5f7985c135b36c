#include "grade/score/answer_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

struct Hunk {
  size_t line;  // of its header, in the diff
  std::string before = "\n";
  std::string after = "\n";
};

// Whatever comes before the first hunk is a comment.
std::vector<Hunk> hunks_of(const std::string& diff, const fs::path& file) {
  std::vector<Hunk> hunks;
  size_t number = 0;
  for (const std::string_view line : split_lines(diff)) {
    ++number;
    if (line.starts_with("@@")) hunks.push_back({number});
    if (line.starts_with("@@") || line.starts_with('\\') || hunks.empty()) continue;
    // An editor may have trimmed the space that marks an empty line of context.
    const char mark = line.empty() ? ' ' : line[0];
    if (mark != ' ' && mark != '-' && mark != '+')
      throw Fault(fmt::format("{}:{}: a line of a hunk must start with a space, - or +",
                              file.string(), number));
    const std::string text = std::string(line.substr(line.empty() ? 0 : 1)) + '\n';
    if (mark != '+') hunks.back().before += text;
    if (mark != '-') hunks.back().after += text;
  }
  if (hunks.empty()) throw Fault(file.string() + " has no hunk: write it with diff -U2");
  return hunks;
}

fs::path base_of(const std::string& diff, const fs::path& file) {
  constexpr std::string_view kBase = "// base: ";
  std::string_view name = "../kernel.cu";
  for (const std::string_view line : split_lines(diff)) {
    if (line.starts_with(kBase)) name = line.substr(kBase.size());
  }
  return (file.parent_path() / name).lexically_normal();
}

}  // namespace

// A hunk is found by its text and not by its line numbers, so that it survives edits elsewhere.
std::string read_answer(const fs::path& file) {
  std::string text = to_plain_utf8(read_file(file));
  if (file.extension() != ".diff") return text;

  const fs::path model = base_of(text, file);
  std::string source = "\n" + to_plain_utf8(read_file(model));
  if (!source.ends_with('\n')) source += '\n';
  text.erase(text.find_last_not_of('\n') + 1);
  for (const Hunk& hunk : hunks_of(text, file)) {
    const size_t start = source.find(hunk.before);
    if (start == std::string::npos || start != source.rfind(hunk.before)) {
      throw Fault(fmt::format("{}:{}: this hunk matches {} in {}", file.string(), hunk.line,
                              start == std::string::npos ? "nothing" : "more than one place",
                              model.string()));
    }
    source.replace(start, hunk.before.size(), hunk.after);
  }
  return source.substr(1);
}

std::vector<fs::path> answer_files_in(const fs::path& folder) {
  std::vector<fs::path> files = files_with_extension(folder, ".cu");
  for (const fs::path& diff : files_with_extension(folder, ".diff")) files.push_back(diff);
  std::ranges::sort(files);
  return files;
}

}  // namespace warplab
