// Markdown as GitHub reads it, turned into HTML.
#pragma once

#include <functional>
#include <string>

namespace warplab {

struct MarkdownPage {
  std::string title;  // the text of its first heading
  std::string body;   // HTML
};

// Headings get the anchors that GitHub gives them. Each link's target goes through `relink`.
MarkdownPage render_markdown(std::string_view text,
                             const std::function<std::string(const std::string&)>& relink);

}  // namespace warplab
