#include "page.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "base/text.hpp"
#include "course/kit.hpp"
#include "course/lab.hpp"
#include "course/selection.hpp"

namespace warplab {
namespace {

constexpr size_t kNowhere = std::string::npos;

std::string heading_in(const std::string& line) {
  return line.starts_with('#') ? line.substr(line.find(' ') + 1) : "";
}

}  // namespace

std::string Page::text() const { return joined(words_of(joined(prose))); }

Lines Page::headings() const {
  Lines found;
  for (const std::string& line : prose) {
    if (line.starts_with('#')) found.push_back(heading_in(line));
  }
  return found;
}

Lines Page::section(std::string_view heading) const {
  Lines found;
  bool inside = false;
  for (const std::string& line : prose) {
    if (line.starts_with('#')) {
      inside = heading_in(line) == heading;
    } else if (inside && !line.empty()) {
      found.push_back(line);
    }
  }
  return found;
}

Lines Page::code_spans() const {
  Lines spans;
  std::istringstream pieces(text());
  for (std::string outside, inside;
       std::getline(pieces, outside, '`') && std::getline(pieces, inside, '`');) {
    spans.push_back(inside);
  }
  return spans;
}

std::vector<Link> Page::links() const {
  const std::string all = text();
  std::vector<Link> found;
  for (size_t middle = all.find("]("); middle != kNowhere; middle = all.find("](", middle + 1)) {
    const size_t start = all.rfind('[', middle);
    const size_t end = all.find(')', middle);
    if (start == kNowhere || end == kNowhere) throw std::runtime_error(name + ": a broken link");
    found.push_back({.is_image = start > 0 && all[start - 1] == '!',
                     .text = all.substr(start + 1, middle - start - 1),
                     .target = all.substr(middle + 2, end - middle - 2)});
  }
  return found;
}

Page read_page(const fs::path& name) {
  const fs::path path = find_kit().root / name;
  const fs::path numbered = name.filename() == "notes.md" ? name.parent_path() : name;
  Page page{.name = name.string(),
            .folder = path.parent_path(),
            .number = numbered.filename().string().substr(0, 2)};

  const std::string text = read_file(path);
  bool in_block = false;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const size_t indent = std::min(line.find_first_not_of(' '), line.size());
    if (!line.substr(indent).starts_with("```")) {
      (in_block ? page.blocks.back().lines : page.prose).emplace_back(line);
      continue;
    }
    in_block = !in_block;
    if (in_block) {
      page.blocks.push_back({.place = page.name + ":" + std::to_string(number),
                             .info = words_of(line.substr(indent + 3))});
    }
  }
  if (in_block) throw std::runtime_error(page.blocks.back().place + ": this block never ends");
  return page;
}

std::vector<Page> handouts() {
  std::vector<Page> pages;
  for (const fs::path& file : files_in(find_kit().root / "handouts")) {
    if (file.extension() == ".md") pages.push_back(read_page("handouts" / file.filename()));
  }
  if (pages.empty()) throw std::runtime_error("there are no handouts");
  return pages;
}

std::vector<Page> handouts_and_notes() {
  std::vector<Page> pages = handouts();
  for (const Lab& lab : all_labs(find_kit().root))
    pages.push_back(read_page("solutions/" + lab.id + "/notes.md"));
  return pages;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

Lines words_of(std::string_view text) {
  Lines words;
  std::istringstream stream{std::string(text)};
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string joined(const Lines& words, std::string_view between) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) text.append(i > 0 ? between : "").append(words[i]);
  return text;
}

}  // namespace warplab
