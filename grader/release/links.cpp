#include "release/links.hpp"

#include "base/text.hpp"

namespace warplab {
namespace {

constexpr size_t kNotFound = std::string::npos;

bool is_dead(const FileTree& files, const fs::path& page, std::string_view target) {
  target = target.substr(0, target.find_first_of("# "));
  if (target.empty() || target.find(':') != kNotFound) return false;
  fs::path path = (page.parent_path() / replace_all(std::string(target), "%20", " "));
  path = (path / "").lexically_normal().parent_path();
  if (path.empty()) return false;
  const auto next = files.lower_bound(path);  // the file itself, or the first in that folder
  return next == files.end() || !is_inside(next->first, path);
}

// Code spans are copied unchanged, since `table[i](x)` is not a link.
std::string with_live_links(const FileTree& files, const fs::path& page, std::string_view text) {
  std::string result;
  std::vector<size_t> brackets;  // the offsets in `result` of those that are still open
  for (size_t at = 0; at < text.size();) {
    size_t end = at + 1;
    if (text[at] == '`') {
      const std::string_view ticks = text.substr(at, text.find_first_not_of('`', at) - at);
      const size_t close = text.find(ticks, at + ticks.size());
      end = (close == kNotFound ? at : close) + ticks.size();
    } else if (text[at] == '[') {
      brackets.push_back(result.size());
    } else if (text[at] == ']' && !brackets.empty()) {
      const size_t open = brackets.back();
      brackets.pop_back();
      const size_t close = text.substr(at).starts_with("](") ? text.find(')', at) : kNotFound;
      if (close != kNotFound && is_dead(files, page, text.substr(at + 2, close - at - 2))) {
        const size_t mark = open > 0 && result[open - 1] == '!' ? 1 : 0;
        result.erase(open - mark, 1 + mark);
        at = close + 1;
        continue;
      }
    }
    result += text.substr(at, end - at);
    at = end;
  }
  return result;
}

}  // namespace

void remove_dead_links(FileTree& files) {
  for (auto& [path, file] : files) {
    if (path.extension() == ".md") file.bytes = with_live_links(files, path, file.bytes);
  }
}

}  // namespace warplab
