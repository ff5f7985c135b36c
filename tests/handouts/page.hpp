// The course's Markdown, taken apart as far as the tests need.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace warplab {

using Lines = std::vector<std::string>;

// What lies between two fences.
struct Block {
  std::string place;  // "handouts/01-scalar-product.md:40"
  Lines info;         // the words after the opening fence: "console", or "cpp" and a file
  Lines lines;
};

struct Link {
  bool is_image = false;
  std::string text;
  std::string target;
};

struct Page {
  std::string name;  // from the kit's root
  fs::path folder;
  std::string number;  // of its lab: "03", or "00" for the introduction
  Lines prose;         // the lines outside the blocks
  std::vector<Block> blocks;

  std::string text() const;  // the prose on one line, with single spaces
  Lines headings() const;
  Lines section(std::string_view heading) const;  // up to the next heading; empty if it has none
  Lines code_spans() const;
  std::vector<Link> links() const;
};

// `name` is from the kit's root.
Page read_page(const fs::path& name);

std::vector<Page> handouts();
std::vector<Page> handouts_and_notes();

// The plain files in a folder, in order; none if there is no such folder.
std::vector<fs::path> files_in(const fs::path& folder);

Lines words_of(std::string_view text);
std::string joined(const Lines& words, std::string_view between = " ");

}  // namespace warplab
